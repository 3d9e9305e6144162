use std::collections::HashMap;
use std::error::Error as StdError;
use std::fmt;
use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::v1::{ErrorReason, Failure};

const DOMAIN: &str = "meydan";
/// A limit that lasts longer is reported rather than waited out.
const LONGEST_LIMIT: Duration = Duration::from_secs(10);

/// Every failure of the client.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    status: Status,
    pub(super) is_outcome_unknown: bool,
}

/// What kind of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The service said no. The reason is `Unspecified` if this library doesn't know it.
    Refused(ErrorReason),
    /// No answer came.
    Unreachable,
    /// The token callback failed, or took too long.
    NoToken,
    /// A throw or move came too soon after the last one, and was not sent.
    DoubleTap,
    /// The builder's URL cannot be used.
    BadUrl,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, code: Code, message: impl Into<String>) -> Error {
        Error {
            kind,
            status: Status::new(code, message),
            is_outcome_unknown: false,
        }
    }

    pub(super) fn timeout(limit: Duration) -> Error {
        let message = format!("no answer in {limit:?}");
        Error::new(ErrorKind::Unreachable, Code::DeadlineExceeded, message)
    }

    /// What to match on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The gRPC status, with its code and message.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Such as `rule` for `IllegalMove`.
    pub fn metadata(&self, key: &str) -> Option<String> {
        self.status.get_details_error_info()?.metadata.remove(key)
    }

    /// For `InvalidField`.
    pub fn field(&self) -> Option<String> {
        let mut violations = self.status.get_details_bad_request()?.field_violations;
        Some(violations.pop()?.field)
    }

    /// For `LimitReached`.
    pub fn retry_after(&self) -> Option<Duration> {
        self.status.get_details_retry_info()?.retry_delay
    }

    /// Whether the call may have taken effect all the same.
    pub fn is_outcome_unknown(&self) -> bool {
        self.is_outcome_unknown
    }

    pub(super) fn is(&self, reason: ErrorReason) -> bool {
        self.kind == ErrorKind::Refused(reason)
    }

    pub(super) fn leaves_outcome_unknown(&self) -> bool {
        let is_unavailable = self.status.code() == Code::Unavailable;
        self.kind == ErrorKind::Unreachable
            || (is_unavailable && !self.is(ErrorReason::Maintenance))
    }

    /// Only these refusals come after the service has looked for a repeat. A proxy can send their codes too.
    pub(super) fn rules_out_earlier_tries(&self) -> bool {
        self.kind != ErrorKind::Unreachable
            && matches!(self.status.code(), Code::FailedPrecondition | Code::Aborted)
    }

    /// Whether the same request could succeed later.
    pub(super) fn may_pass(&self) -> bool {
        match self.retry_after() {
            Some(delay) => delay <= LONGEST_LIMIT,
            None => self.leaves_outcome_unknown() || self.kind == ErrorKind::NoToken,
        }
    }
}

pub(super) fn is_from_service(status: &Status) -> bool {
    let info = status.get_details_error_info();
    info.is_some_and(|info| info.domain == DOMAIN)
}

/// As the same request would have failed in a call.
pub(super) fn status_of(mut failure: Failure) -> Status {
    let (code, reason) = (Code::from_i32(failure.code as i32), failure.reason());
    if code == Code::DeadlineExceeded {
        return Status::new(code, failure.message);
    }
    let mut details = ErrorDetails::new();
    if let Some(field) = failure.metadata.remove("field") {
        details.add_bad_request_violation(field, &failure.message);
    }
    if let Some(delay) = failure.retry_delay {
        details.set_retry_info(delay.try_into().ok());
    }
    let reason = reason.as_str_name().trim_start_matches("ERROR_REASON_");
    details.set_error_info(reason, DOMAIN, HashMap::from_iter(failure.metadata));
    Status::with_error_details(code, failure.message, details)
}

impl From<Status> for Error {
    fn from(status: Status) -> Error {
        let info = status.get_details_error_info();
        let kind = match (info.filter(|info| info.domain == DOMAIN), status.code()) {
            (Some(info), _) => {
                let reason = ErrorReason::from_str_name(&format!("ERROR_REASON_{}", info.reason));
                ErrorKind::Refused(reason.unwrap_or_default())
            }
            // These come from a proxy or another service, which would only say so again.
            (None, Code::Unimplemented | Code::Unauthenticated | Code::PermissionDenied) => {
                ErrorKind::Refused(ErrorReason::Unspecified)
            }
            (None, _) => ErrorKind::Unreachable,
        };
        Error {
            kind,
            status,
            is_outcome_unknown: false,
        }
    }
}

/// The message, with the contract's reason if there is one, or else the code. For a connection's
/// failure the message is its first cause, since tonic's says only that the transport failed.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self.status.get_details_error_info().map(|info| info.reason);
        let reason = reason.unwrap_or_else(|| format!("{:?}", self.status.code()));
        let causes = std::iter::successors(self.status.source(), |&cause| cause.source());
        match causes.last() {
            Some(first_cause) => write!(f, "{first_cause} ({reason})"),
            None => write!(f, "{} ({reason})", self.status.message()),
        }
    }
}

impl StdError for Error {}
