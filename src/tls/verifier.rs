//! Checks a server's certificate as far as its client asks.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, DigitallySignedStruct, Error, OtherError, PeerMisbehaved, RootCertStore,
    SignatureScheme,
};
use webpki::RawPublicKeyEntity;

use super::Certificates;
use super::certificate::{check_dates, check_name, is_version_1, public_key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    /// For a client that would go on without TLS too, and so has nothing to gain from a check.
    Nothing,
    /// For hosted services whose certificates don't name their address.
    Issuer,
    /// It must name the host that was dialled, or one of these.
    IssuerAndHost { aliases: Vec<ServerName<'static>> },
}

impl Check {
    pub const FULL: Check = Check::IssuerAndHost {
        aliases: Vec::new(),
    };
}

/// A certificate that is refused for its form, with what to do about it.
#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error(
        "the server's certificate is of X.509 version 1, so it cannot be traced to an authority. \
         Issue it again with a subjectAltName, or give that very certificate as the authority"
    )]
    Version1,
    #[error(
        "the server's certificate is an authority's, as a self-signed one is. To trust it, give \
         that very certificate as the authority"
    )]
    Authority,
}

impl From<Unfit> for Error {
    fn from(unfit: Unfit) -> Error {
        Error::Other(OtherError(Arc::new(unfit)))
    }
}

#[derive(Debug)]
pub(super) struct Verifier {
    pub check: Check,
    pub roots: RootCertStore,
    /// The authorities that the operator gave. A server that shows one of these needs no chain.
    pub pinned: Certificates,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn check_chain(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<(), Error> {
        if is_version_1(certificate) {
            return Err(Unfit::Version1.into());
        }
        let parsed = ParsedCertificate::try_from(certificate)?;
        let (roots, algorithms) = (&self.roots, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            roots,
            intermediates,
            now,
            algorithms,
        ) {
            Err(Error::InvalidCertificate(CertificateError::Other(OtherError(cause))))
                if cause.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity) =>
            {
                Err(Unfit::Authority.into())
            }
            other => other,
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let is_pinned = self.pinned.contains(certificate);
        match self.check {
            Check::Nothing => {}
            _ if is_pinned => check_dates(certificate, now)?,
            _ => self.check_chain(certificate, intermediates, now)?,
        }
        let check_name = |name| match is_pinned {
            true => check_name(certificate, name),
            false => verify_server_name(&certificate.try_into()?, name),
        };
        if let Check::IssuerAndHost { aliases } = &self.check
            && !aliases.iter().any(|alias| check_name(alias).is_ok())
        {
            check_name(host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    /// rustls has this only for certificates of version 3.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let mut offered = self.algorithms.mapping.iter();
        let (_, algorithms) = offered
            .find(|(scheme, _)| *scheme == signed.scheme)
            .ok_or(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme)?;
        let key = public_key(certificate)?;
        let key = RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        let verifies = |&algorithm| {
            key.verify_signature(algorithm, message, signed.signature())
                .is_ok()
        };
        match algorithms.iter().any(verifies) {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(certificate)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
