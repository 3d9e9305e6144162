//! What Meydan's servers and clients share of TLS.

mod certificate;
mod verifier;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, RootCertStore};

pub(crate) use self::verifier::Check;
use self::verifier::Verifier;
use crate::files;

pub(crate) type Certificates = Vec<CertificateDer<'static>>;

/// A certificate chain with its key.
pub(crate) struct Identity(pub Arc<SingleCertAndKey>);

impl Identity {
    /// Each path comes with its flag.
    pub fn read(
        chain: (&Path, &'static str),
        key: (&Path, &'static str),
    ) -> anyhow::Result<Identity> {
        let ((chain_path, chain_flag), (key_path, key_flag)) = (chain, key);
        let key = private_key(key_path).context(key_flag)?;
        let key = provider()
            .key_provider
            .load_private_key(key)
            .context(key_flag)?;
        let chain = certificates(chain_path).context(chain_flag)?;
        let certified = certificate::public_key(&chain[0]).context(chain_flag)?;
        ensure!(
            key.public_key() == Some(certified),
            "{chain_flag} and {key_flag} do not go together"
        );
        Ok(Identity(Arc::new(CertifiedKey::new(chain, key).into())))
    }
}

/// The HTTP clients need process-wide providers. Any that the host has set stay.
pub(crate) fn install_crypto() {
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let _ = jsonwebtoken::crypto::aws_lc::DEFAULT_PROVIDER.install_default();
}

/// `authorities` are trusted in place of the system's.
pub(crate) fn client(
    check: Check,
    authorities: Option<Certificates>,
    identity: Option<Identity>,
) -> anyhow::Result<ClientConfig> {
    let pinned = authorities.clone().unwrap_or_default();
    let mut roots = RootCertStore::empty();
    if check != Check::Nothing {
        let of_system = || rustls_native_certs::load_native_certs().certs;
        roots.add_parsable_certificates(authorities.unwrap_or_else(of_system));
    }
    let verifier = Verifier {
        check,
        roots,
        pinned,
        algorithms: provider().signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    Ok(match identity {
        Some(Identity(identity)) => builder.with_client_cert_resolver(identity),
        None => builder.with_no_client_auth(),
    })
}

pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}

fn private_key(path: &Path) -> anyhow::Result<PrivateKeyDer<'static>> {
    let key = PrivateKeyDer::from_pem_slice(&files::read(path, files::SMALL)?);
    key.ok()
        .with_context(|| format!("{path:?} holds no PEM private key"))
}

pub(crate) fn certificates(path: &Path) -> anyhow::Result<Certificates> {
    let pem = files::read(path, files::SMALL)?;
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(&pem)
        .collect::<Result<_, _>>()
        .unwrap_or_default();
    ensure!(
        !certificates.is_empty(),
        "{path:?} holds no PEM certificates"
    );
    Ok(certificates)
}
