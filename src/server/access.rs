//! The flags that say who may call: tokens, TLS and browsers' origins.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use http::HeaderValue;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use super::parse_duration;
use crate::grpc::{Auth, FlagSettings, Issuer, parse_origin, read_issuers};
use crate::renewable::Renewable;
use crate::tls::{self, Identity};

#[derive(clap::Args)]
pub(crate) struct IssuerFlags {
    /// A TOML file that lists the issuers of tokens and their roles, in place of the next four flags
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["jwt_secret_file", "jwks", "jwt_audience", "jwt_issuer"])]
    auth_config: Option<PathBuf>,
    /// A file with a secret of at least 32 bytes, which signs tokens with HS256
    #[arg(long, value_name = "FILE")]
    jwt_secret_file: Option<PathBuf>,
    /// A JSON Web Key Set with RSA, P-256, P-384 or Ed25519 keys, for players' tokens. It grants no role
    #[arg(long, value_name = "FILE_OR_URL")]
    jwks: Option<String>,
    /// The `aud` that tokens must have
    #[arg(long, value_name = "AUDIENCE", default_value = "meydan")]
    jwt_audience: String,
    /// The `iss` that tokens must have
    #[arg(long, value_name = "ISSUER")]
    jwt_issuer: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct AccessFlags {
    #[command(flatten)]
    issuers: IssuerFlags,
    /// How often token keys and TLS certificates are read again
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = parse_duration)]
    pub key_refresh: Duration,
    /// Listen beyond loopback without a key, which makes every caller a backend
    #[arg(long)]
    insecure_no_auth: bool,
    /// A PEM certificate chain, which turns TLS on
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Require client certificates, signed by these PEM certificates
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// An origin whose pages may call with gRPC-Web or JSON and open WebSockets, or *. May be repeated
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = parse_origin)]
    pub cors_origin: Vec<HeaderValue>,
}

impl IssuerFlags {
    /// Empty if no key is set.
    pub fn read(&self) -> anyhow::Result<Vec<Issuer>> {
        if let Some(path) = &self.auth_config {
            return read_issuers(path);
        }
        if self.jwt_secret_file.is_none() && self.jwks.is_none() {
            ensure!(
                self.jwt_issuer.is_none(),
                "--jwt-issuer needs --jwt-secret-file or --jwks"
            );
            return Ok(Vec::new());
        }
        Ok(Issuer::from_flags(FlagSettings {
            secret_file: self.jwt_secret_file.clone(),
            jwks: self.jwks.clone(),
            audience: self.jwt_audience.clone(),
            issuer: self.jwt_issuer.clone(),
        }))
    }
}

impl AccessFlags {
    pub async fn auth(&self, listen: SocketAddr) -> anyhow::Result<Option<Arc<Auth>>> {
        let issuers = self.issuers.read()?;
        if !issuers.is_empty() {
            return Ok(Some(Arc::new(Auth::new(issuers).await?)));
        }
        ensure!(
            listen.ip().to_canonical().is_loopback() || self.insecure_no_auth,
            "refusing to listen on {listen} without a key: give --auth-config, --jwt-secret-file \
             or --jwks, or --insecure-no-auth to let every caller do everything"
        );
        Ok(None)
    }

    pub fn tls(&self) -> anyhow::Result<Option<Arc<Renewable<TlsAcceptor>>>> {
        let Some((chain, key)) = self.tls_cert.clone().zip(self.tls_key.clone()) else {
            return Ok(None);
        };
        let client_ca = self.tls_client_ca.clone();
        let make = move || {
            let identity = Identity::read((&chain, "--tls-cert"), (&key, "--tls-key"))?;
            acceptor(identity, client_ca.as_ref())
        };
        let paths = [&self.tls_cert, &self.tls_key, &self.tls_client_ca];
        let acceptor = Renewable::new("TLS certificates", paths.into_iter().flatten(), make)?;
        Ok(Some(Arc::new(acceptor)))
    }
}

fn acceptor(identity: Identity, client_ca: Option<&PathBuf>) -> anyhow::Result<TlsAcceptor> {
    let builder = ServerConfig::builder_with_provider(tls::provider())
        .with_safe_default_protocol_versions()?;
    let builder = match client_ca {
        None => builder.with_no_client_auth(),
        Some(path) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(tls::certificates(path).context("--tls-client-ca")?);
            let verifier =
                WebPkiClientVerifier::builder_with_provider(roots.into(), tls::provider())
                    .build()
                    .context("--tls-client-ca")?;
            builder.with_client_cert_verifier(verifier)
        }
    };
    let mut config = builder.with_cert_resolver(identity.0);
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}
