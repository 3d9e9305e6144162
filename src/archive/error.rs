use std::error::Error as _;
use std::io;

use rustls::CertificateError;

/// Classes of SQLSTATE: connection, transaction state, rollback, resources, object state, operator
/// intervention and system.
const OUTAGES: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
/// Authorisation, database, schema, and privileges or missing objects.
const MISCONFIGURATIONS: [&str; 4] = ["28", "3D", "3F", "42"];
/// PgBouncer gives every error the code of a protocol violation, so only its words tell them apart.
const POOLER_CODE: &str = "08P01";
const POOLER_MISCONFIGURATIONS: [&str; 7] = [
    "authentication failed",
    "login rejected",
    "no such user",
    "no such database",
    "does not exist",
    "unsupported startup parameter",
    "SSL required",
];

/// The text is for the log. It quotes no password and no row.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ArchiveError {
    /// It may pass by itself. A write that fails this way may still have happened.
    #[error("{0}")]
    Away(String),
    /// It lasts until an operator acts.
    #[error("{0}")]
    Misconfigured(String),
    /// PostgreSQL refused something in the statement's data.
    #[error("{0}")]
    Rejected(String),
}

pub(crate) type ArchiveResult<T> = Result<T, ArchiveError>;

impl ArchiveError {
    pub fn too_slow() -> ArchiveError {
        ArchiveError::Away("PostgreSQL did not answer in time".into())
    }

    /// No data has been sent yet, so an unknown code, as a pooler may give, means an outage.
    pub(super) fn of_connecting(error: tokio_postgres::Error) -> ArchiveError {
        match error.into() {
            ArchiveError::Rejected(text) => ArchiveError::Away(text),
            other => other,
        }
    }
}

impl From<tokio_postgres::Error> for ArchiveError {
    fn from(error: tokio_postgres::Error) -> ArchiveError {
        if let Some(answer) = error.as_db_error() {
            let code = answer.code().code();
            let is_among = |classes: &[&str]| classes.iter().any(|class| code.starts_with(class));
            // Not its detail, which can quote a row.
            let text = format!("PostgreSQL says: {} ({code})", answer.message());
            let is_said = |words: &&str| answer.message().contains(words);
            return if code == POOLER_CODE && POOLER_MISCONFIGURATIONS.iter().any(is_said) {
                ArchiveError::Misconfigured(text)
            } else if is_among(&OUTAGES) {
                ArchiveError::Away(text)
            } else if is_among(&MISCONFIGURATIONS) {
                ArchiveError::Misconfigured(text)
            } else {
                ArchiveError::Rejected(text)
            };
        }
        let Some(cause) = error.source() else {
            return ArchiveError::Away(error.to_string());
        };
        let text = format!("{error}: {cause}");
        let Some(io) = cause.downcast_ref::<io::Error>() else {
            return ArchiveError::Misconfigured(match text.ends_with("does not support TLS") {
                true => format!("{text}. Turn it on, or on a trusted network add sslmode=disable"),
                false => text,
            });
        };
        match io.get_ref().and_then(|cause| cause.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(flaw)) => {
                ArchiveError::Misconfigured(text + mend_of(flaw))
            }
            // The verifier's own, which has its mend.
            Some(rustls::Error::Other(_)) => ArchiveError::Misconfigured(text),
            _ => ArchiveError::Away(text),
        }
    }
}

fn mend_of(flaw: &CertificateError) -> &'static str {
    match flaw {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            ". Give its authority as --archive-ca"
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            ". Use a host that its subjectAltName lists, or sslmode=verify-ca with --archive-ca"
        }
        _ => "",
    }
}
