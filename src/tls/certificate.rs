//! Reads certificates that the web's rules leave out, but that OpenSSL makes and takes.

use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error};
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_CE_SUBJECT_ALT_NAME};
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, TbsCertificate, Version};

/// It may be of any version of X.509.
pub(super) fn public_key(
    certificate: &CertificateDer<'_>,
) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    if let Ok(parsed) = ParsedCertificate::try_from(certificate) {
        return Ok(parsed.subject_public_key_info());
    }
    let key = contents(certificate)?.subject_public_key_info.to_der();
    Ok(key.map_err(|_| CertificateError::BadEncoding)?.into())
}

pub(super) fn is_version_1(certificate: &CertificateDer<'_>) -> bool {
    contents(certificate).is_ok_and(|contents| contents.version == Version::V1)
}

pub(super) fn check_dates(certificate: &CertificateDer<'_>, now: UnixTime) -> Result<(), Error> {
    let validity = contents(certificate)?.validity;
    if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    Ok(())
}

/// As in libpq, the common name counts only if there is no subjectAltName.
pub(super) fn check_name(
    certificate: &CertificateDer<'_>,
    host: &ServerName<'_>,
) -> Result<(), Error> {
    let contents = contents(certificate)?;
    let mut extensions = contents.extensions.iter().flatten();
    if extensions.any(|extension| extension.extn_id == ID_CE_SUBJECT_ALT_NAME) {
        return rustls::client::verify_server_name(&certificate.try_into()?, host);
    }
    let attributes = contents.subject.0.iter().flat_map(|part| part.0.iter());
    let mut common_names = attributes.filter(|attribute| attribute.oid == COMMON_NAME);
    let host = host.to_str();
    match common_names.any(|name| name.value.value().eq_ignore_ascii_case(host.as_bytes())) {
        true => Ok(()),
        false => Err(CertificateError::NotValidForName.into()),
    }
}

fn contents(certificate: &CertificateDer<'_>) -> Result<TbsCertificate, Error> {
    let decoded = Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?;
    Ok(decoded.tbs_certificate)
}
