//! How the client commands reach a server.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Request, Status};
use tonic_types::StatusExt;

use crate::files;
use crate::proto::game_service_client::GameServiceClient;

pub(super) const DEFAULT_TARGET: &str = "127.0.0.1:50051";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) type Games = GameServiceClient<InterceptedService<Channel, Bearer>>;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Server")]
pub(super) struct Target {
    /// The server, as HOST:PORT, or as https://HOST:PORT for TLS
    #[arg(long, value_name = "HOST:PORT")]
    pub target: Option<String>,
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
    pub fn endpoint(&self) -> anyhow::Result<Endpoint> {
        let target = self.target.as_deref().unwrap_or(DEFAULT_TARGET);
        let wants_tls = self.tls_ca.is_some() || self.client_cert.is_some();
        let scheme = if wants_tls { "https://" } else { "http://" };
        let url = if target.contains("://") { target.into() } else { format!("{scheme}{target}") };
        let endpoint = Endpoint::from_shared(url).ok().context("--target must read like HOST:PORT")?;
        let endpoint = endpoint.connect_timeout(CONNECT_TIMEOUT).timeout(CALL_TIMEOUT);
        if endpoint.uri().scheme_str() != Some("https") {
            anyhow::ensure!(!wants_tls, "--target must be https:// to go with certificates");
            return Ok(endpoint);
        }
        let read = |flag, path| files::read(path, files::SMALL).context(flag);
        let mut tls = match &self.tls_ca {
            Some(path) => {
                ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read("--tls-ca", path)?))
            }
            None => ClientTlsConfig::new().with_native_roots(),
        };
        if let (Some(certificate), Some(key)) = (&self.client_cert, &self.client_key) {
            tls = tls.identity(Identity::from_pem(
                read("--client-cert", certificate)?,
                read("--client-key", key)?,
            ));
        }
        Ok(endpoint.tls_config(tls)?)
    }

    pub async fn games(&self) -> anyhow::Result<Games> {
        let bearer = Bearer::new(self.token.as_deref())?;
        Ok(GameServiceClient::with_interceptor(connect(&self.endpoint()?).await?, bearer))
    }
}

pub(super) async fn connect(endpoint: &Endpoint) -> anyhow::Result<Channel> {
    endpoint.connect().await.map_err(|error| {
        let address = endpoint.uri().authority().map_or("", |authority| authority.as_str());
        anyhow!("cannot reach {address}: {}", anyhow::Error::from(error).root_cause())
    })
}

#[derive(Clone)]
pub(super) struct Bearer(pub Option<AsciiMetadataValue>);

impl Bearer {
    pub fn new(token: Option<&str>) -> anyhow::Result<Bearer> {
        let header =
            token.map(|token| format!("Bearer {}", token.trim()).parse().ok().context("--token is no JWT"));
        Ok(Bearer(header.transpose()?))
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

/// The contract's reason for a failure, if it has one.
pub(super) fn reason(status: &Status) -> Option<String> {
    status.get_details_error_info().map(|info| info.reason)
}

pub(super) fn explain(status: Status) -> anyhow::Error {
    anyhow!("{} ({})", status.message(), reason(&status).unwrap_or_else(|| format!("{:?}", status.code())))
}
