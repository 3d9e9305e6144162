use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::codec::api;
use crate::runtime::Failure;
use crate::table::SIGNAL_INTERVAL;
use crate::v1::{self, ErrorReason};
use crate::vocabulary::Refusal;
use crate::vocabulary::api::InvalidField;
use crate::vocabulary::stored::Unreadable;

const PREFIX: &str = "ERROR_REASON_";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Invalid(#[from] InvalidField),
    #[error(transparent)]
    Failed(#[from] Failure),
    #[error("{0}")]
    BadToken(&'static str),
    #[error("the token has expired")]
    TokenExpired,
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("too many {what}")]
    LimitReached {
        what: &'static str,
        retry_after: Duration,
    },
}

impl Error {
    pub const SHUTTING_DOWN: Error = Error::Failed(Failure::Stopping);

    pub fn too_many(what: &'static str) -> Error {
        Error::LimitReached {
            what,
            retry_after: Duration::from_secs(1),
        }
    }

    fn classify(
        &self,
        details: &mut ErrorDetails,
        metadata: &mut HashMap<String, String>,
    ) -> (Code, ErrorReason) {
        use {Code::*, ErrorReason as Reason};
        match self {
            Error::Invalid(InvalidField { field, problem }) => {
                details.add_bad_request_violation(field, problem);
                (InvalidArgument, Reason::InvalidField)
            }
            Error::BadToken(_) => (Unauthenticated, Reason::BadToken),
            Error::TokenExpired => (Unauthenticated, Reason::TokenExpired),
            Error::Forbidden(_) => (PermissionDenied, Reason::Forbidden),
            Error::LimitReached { retry_after, .. } => {
                details.set_retry_info(Some(*retry_after));
                (ResourceExhausted, Reason::LimitReached)
            }
            Error::Failed(failure) => match failure {
                Failure::GameNotFound => (NotFound, Reason::GameNotFound),
                Failure::GameExists => (AlreadyExists, Reason::GameExists),
                Failure::NotSeated | Failure::Refused(Refusal::NotSeated) => {
                    (PermissionDenied, Reason::NotSeated)
                }
                Failure::RequestIdReused => (InvalidArgument, Reason::RequestIdReused),
                Failure::HistoryChanged => (OutOfRange, Reason::HistoryChanged),
                Failure::SubscriptionNotFound => (NotFound, Reason::SubscriptionNotFound),
                Failure::GameRunning(id) | Failure::NotYetEnded(id) => {
                    metadata.insert("game_id".into(), id.to_string());
                    (FailedPrecondition, Reason::GameRunning)
                }
                Failure::ArchiveUnavailable => (Unavailable, Reason::ArchiveUnavailable),
                Failure::Maintenance => {
                    // However long it is meant to last, it may be lifted at any time.
                    details.set_retry_info(Some(Duration::from_secs(1)));
                    (Unavailable, Reason::Maintenance)
                }
                Failure::Stopping => (Unavailable, Reason::ShuttingDown),
                Failure::SearchBusy | Failure::TooMany(_) => {
                    details.set_retry_info(Some(Duration::from_secs(1)));
                    (ResourceExhausted, Reason::LimitReached)
                }
                Failure::TooManySignals => {
                    details.set_retry_info(Some(SIGNAL_INTERVAL));
                    (ResourceExhausted, Reason::LimitReached)
                }
                Failure::TooManySubscriptions | Failure::ListTooLong => {
                    details.set_retry_info(Some(Duration::from_secs(60)));
                    (ResourceExhausted, Reason::LimitReached)
                }
                Failure::Unavailable { .. } | Failure::Unreadable(Unreadable::NewerFormat(_)) => {
                    (Unavailable, Reason::StoreUnavailable)
                }
                Failure::Unreadable(Unreadable::Corrupt(_)) => (DataLoss, Reason::GameUnreadable),
                Failure::Refused(Refusal::VersionMismatch { version }) => {
                    metadata.insert("version".into(), version.to_string());
                    (Aborted, Reason::VersionMismatch)
                }
                Failure::Refused(Refusal::IllegalMove { rule, .. }) => {
                    metadata.insert("rule".into(), rule.to_string());
                    (FailedPrecondition, Reason::IllegalMove)
                }
                Failure::Refused(Refusal::WrongGameKind) => {
                    (InvalidArgument, Reason::WrongGameKind)
                }
                Failure::Refused(Refusal::Unfit { field, problem }) => {
                    details.add_bad_request_violation(*field, problem);
                    (InvalidArgument, Reason::InvalidField)
                }
                Failure::Refused(Refusal::AbortNotAllowed | Refusal::TooLateToAbort) => {
                    (PermissionDenied, Reason::Forbidden)
                }
                Failure::Refused(Refusal::GamePaused) => (FailedPrecondition, Reason::GamePaused),
                Failure::Refused(Refusal::GameOver) => (FailedPrecondition, Reason::GameOver),
                Failure::Refused(Refusal::NotYourTurn { .. }) => {
                    (FailedPrecondition, Reason::NotYourTurn)
                }
                Failure::Refused(Refusal::MustThrow) => (FailedPrecondition, Reason::MustThrow),
                Failure::Refused(Refusal::MustMove) => (FailedPrecondition, Reason::MustMove),
                Failure::Refused(
                    Refusal::NoOffer | Refusal::AlreadyOffered | Refusal::NoRoomForOffer,
                ) => (FailedPrecondition, Reason::DrawNotPossible),
            },
        }
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Status {
        let (mut details, mut metadata) = (ErrorDetails::new(), HashMap::new());
        let (code, reason) = error.classify(&mut details, &mut metadata);
        details.set_error_info(
            reason.as_str_name().trim_start_matches(PREFIX),
            "meydan",
            metadata,
        );
        Status::with_error_details(code, error.to_string(), details)
    }
}

impl From<InvalidField> for Status {
    fn from(invalid: InvalidField) -> Status {
        Error::from(invalid).into()
    }
}

impl From<Failure> for Status {
    fn from(failure: Failure) -> Status {
        Error::from(failure).into()
    }
}

/// The status as a message, for a request on a stream.
pub(super) fn failure_of(status: &Status) -> v1::Failure {
    let details = status.get_error_details();
    let info = details.error_info();
    let reason = info.and_then(|it| ErrorReason::from_str_name(&format!("{PREFIX}{}", it.reason)));
    let mut metadata = BTreeMap::from_iter(info.into_iter().flat_map(|it| it.metadata.clone()));
    let violations = details
        .bad_request()
        .into_iter()
        .flat_map(|it| &it.field_violations);
    metadata.extend(violations.map(|it| ("field".into(), it.field.clone())));
    let retry_delay = details.retry_info().and_then(|it| it.retry_delay);
    v1::Failure {
        code: status.code() as u32,
        reason: reason.unwrap_or_default().into(),
        message: status.message().into(),
        metadata,
        retry_delay: retry_delay.and_then(api::duration),
    }
}

/// Like the one that a client makes for itself, it has no details.
pub(super) fn deadline_exceeded() -> Status {
    Status::deadline_exceeded("the call's deadline has passed")
}
