//! How the client commands reach a server.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use http::Uri;
use rustls::ClientConfig;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};
use tonic_types::StatusExt;

use super::dialer::Dialer;
use crate::tls::{self, Check, Identity};
use crate::v1::analysis_service_client::AnalysisServiceClient;
use crate::v1::arbiter_service_client::ArbiterServiceClient;
use crate::v1::game_service_client::GameServiceClient;

const DEFAULT_TARGET: &str = "127.0.0.1:50051";

pub(super) type Analysis = AnalysisServiceClient<InterceptedService<Channel, Bearer>>;
pub(super) type Arbiter = ArbiterServiceClient<InterceptedService<Channel, Bearer>>;
pub(super) type Games = GameServiceClient<InterceptedService<Channel, Bearer>>;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Server")]
pub(super) struct Target {
    /// The server, as HOST:PORT, or as https://HOST:PORT for TLS
    #[arg(long = "target", value_name = "HOST:PORT", value_delimiter = ',')]
    pub addresses: Vec<String>,
    /// A bearer token
    #[arg(long, value_name = "JWT")]
    pub token: Option<String>,
    /// PEM certificates to trust in place of the system's. Turns TLS on
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// A PEM client certificate
    #[arg(long, value_name = "FILE", requires = "client_key")]
    client_cert: Option<PathBuf>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", requires = "client_cert")]
    client_key: Option<PathBuf>,
}

impl Target {
    fn origin(&self, target: &str) -> anyhow::Result<Uri> {
        let wants_tls = self.tls_ca.is_some() || self.client_cert.is_some();
        let scheme = if wants_tls { "https://" } else { "http://" };
        let url = if target.contains("://") {
            target.into()
        } else {
            format!("{scheme}{target}")
        };
        let origin: Uri = url
            .parse()
            .ok()
            .context("--target must read like HOST:PORT")?;
        match origin.scheme_str() {
            Some("https") => Ok(origin),
            Some("http") if !wants_tls => Ok(origin),
            _ => Err(anyhow!(
                "--target must begin with https://, or have no scheme"
            )),
        }
    }

    fn tls(&self, origin: &Uri) -> anyhow::Result<Option<ClientConfig>> {
        if origin.scheme_str() != Some("https") {
            return Ok(None);
        }
        let authorities = self.tls_ca.as_deref().map(tls::certificates);
        let authorities = authorities.transpose().context("--tls-ca")?;
        let paths = self.client_cert.as_deref().zip(self.client_key.as_deref());
        let read = |(chain, key)| Identity::read((chain, "--client-cert"), (key, "--client-key"));
        let mut config = tls::client(Check::FULL, authorities, paths.map(read).transpose()?)?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Some(config))
    }

    fn dialer_to(&self, address: &str) -> anyhow::Result<Dialer> {
        let origin = self.origin(address)?;
        let tls = self.tls(&origin)?.map(Arc::new);
        Ok(Dialer { origin, tls })
    }

    pub fn dialer(&self) -> anyhow::Result<Dialer> {
        match self.addresses.as_slice() {
            [] => self.dialer_to(DEFAULT_TARGET),
            [address] => self.dialer_to(address),
            _ => Err(anyhow!("only `meydan bench` takes several of --target")),
        }
    }

    /// At least one.
    pub fn dialers(&self) -> anyhow::Result<Vec<Dialer>> {
        if self.addresses.is_empty() {
            return Ok(vec![self.dialer()?]);
        }
        let dialer = |address: &String| self.dialer_to(address);
        self.addresses.iter().map(dialer).collect()
    }

    async fn connect(&self) -> anyhow::Result<InterceptedService<Channel, Bearer>> {
        let channel = self.dialer()?.channel().await?;
        Ok(InterceptedService::new(
            channel,
            Bearer::new(self.token.as_deref())?,
        ))
    }

    pub async fn analysis(&self) -> anyhow::Result<Analysis> {
        Ok(AnalysisServiceClient::new(self.connect().await?))
    }

    pub async fn arbiter(&self) -> anyhow::Result<Arbiter> {
        Ok(ArbiterServiceClient::new(self.connect().await?))
    }

    pub async fn games(&self) -> anyhow::Result<Games> {
        Ok(GameServiceClient::new(self.connect().await?))
    }
}

#[derive(Clone)]
pub(super) struct Bearer(Option<AsciiMetadataValue>);

impl Bearer {
    pub fn new(token: Option<&str>) -> anyhow::Result<Bearer> {
        let header = token.map(|token| {
            format!("Bearer {}", token.trim())
                .parse()
                .ok()
                .context("--token is no JWT")
        });
        Ok(Bearer(header.transpose()?))
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request
                .metadata_mut()
                .insert("authorization", header.clone());
        }
        Ok(request)
    }
}

/// The message, with the contract's reason if there is one, or else the code. For a connection's
/// failure the message is its first cause, since tonic's says only that the transport failed.
pub(super) fn explain(status: Status) -> anyhow::Error {
    let reason = status.get_details_error_info().map(|info| info.reason);
    let reason = reason.unwrap_or_else(|| format!("{:?}", status.code()));
    let first_cause = std::iter::successors(status.source(), |&cause| cause.source()).last();
    let message = first_cause.map_or(status.message().into(), ToString::to_string);
    anyhow!("{message} ({reason})")
}
