//! How the client commands reach a server.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use http::Uri;
use rustls::ClientConfig;

use super::dialer::{CALL_TIMEOUT, Dialer};
use super::outage::{self, LONGEST_OUTAGE};
use crate::client::{Builder, Client};
use crate::tls::{self, Check, Identity};

const DEFAULT_TARGET: &str = "127.0.0.1:50051";
/// Enough to reach another replica when one is stopping.
const BRIEF_OUTAGE: Duration = Duration::from_secs(2);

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

    /// For a command that asks and leaves.
    pub async fn client(&self) -> anyhow::Result<Client> {
        Ok(self.builder().await?.patience(BRIEF_OUTAGE).build()?)
    }

    /// For a command that stays through the server's restarts.
    pub async fn lasting_client(&self) -> anyhow::Result<Client> {
        let builder = self.builder().await?.patience(LONGEST_OUTAGE);
        Ok(builder.on_retry(outage::announcer()).build()?)
    }

    async fn builder(&self) -> anyhow::Result<Builder> {
        let dialer = self.dialer()?;
        // A wrong address is told at once, and not waited out.
        let probe = dialer.socket().await;
        probe.map_err(|error| dialer.unreachable(error.into()))?;
        let builder =
            Client::builder_with_channels(move || dialer.channel()).call_timeout(CALL_TIMEOUT);
        Ok(match &self.token {
            Some(token) => builder.token(token),
            None => builder,
        })
    }
}
