use crate::archive::ArchiveError;
use crate::logs::Throttle;
use crate::metrics::Metrics;
use crate::store::{MOST_SUBSCRIPTIONS, StoreError};
use crate::table::GameId;
use crate::vocabulary::Refusal;
use crate::vocabulary::stored::Unreadable;

/// Running games in one list that can be followed.
pub(super) const MOST_FOLLOWED: usize = 5000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no such game")]
    GameNotFound,
    #[error("that game_id belongs to a game created with other contents")]
    GameExists,
    #[error("the player holds no seat in this game")]
    NotSeated,
    #[error("that request_id was used for a different request")]
    RequestIdReused,
    #[error(
        "the game has no such event; drop what you hold of it, and start from the current state"
    )]
    HistoryChanged,
    #[error("there is no such subscription")]
    SubscriptionNotFound,
    #[error("there are {MOST_SUBSCRIPTIONS} subscriptions already")]
    TooManySubscriptions,
    #[error("a seat may send three signals at once, and then one every two seconds")]
    TooManySignals,
    #[error("too many {0}")]
    TooMany(&'static str),
    #[error("the list has more than {MOST_FOLLOWED} running games, which is too many to follow")]
    ListTooLong,
    #[error("this replica is stopping, or closing this connection; try again")]
    Stopping,
    #[error("every search thread of this replica is busy")]
    SearchBusy,
    #[error("{summary}; try again")]
    Unavailable { summary: &'static str },
    #[error("the service is in maintenance, so nothing can be created or changed; try again")]
    Maintenance,
    #[error("the archive is away; try again")]
    ArchiveUnavailable,
    #[error("the player has a seat in game {0}, which is still running")]
    GameRunning(GameId),
    #[error("the game is still running")]
    NotYetEnded(GameId),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl Failure {
    pub const CONTENDED: Failure = Failure::Unavailable {
        summary: "the game is contended",
    };
    pub(super) const CUT_OFF: Failure = Failure::Unavailable {
        summary: "this replica cannot reach the game",
    };
    pub(super) const SLOW_QUEUES: Failure = Failure::Unavailable {
        summary: "the notifications could not be read in time",
    };
    pub(super) const UNVOUCHED: Failure = Failure::Unavailable {
        summary: "this replica cannot record who is present",
    };
}

pub(super) fn report_unreadable(metrics: &Metrics, id: &GameId, error: Unreadable) {
    tracing::error!(game_id = id.as_str(), "{error}");
    metrics.unreadable_games.inc();
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Failure {
        match error {
            StoreError::Unavailable { summary, detail } => {
                static WARNING: Throttle = Throttle::new();
                match WARNING.is_due() {
                    true => tracing::warn!(detail, "{summary}"),
                    false => tracing::debug!(detail, "{summary}"),
                }
                Failure::Unavailable { summary }
            }
            StoreError::Corrupt(what) => Unreadable::Corrupt(what).into(),
        }
    }
}

impl From<ArchiveError> for Failure {
    fn from(error: ArchiveError) -> Failure {
        static WARNING: Throttle = Throttle::new();
        match WARNING.is_due() {
            true => tracing::warn!(%error, "the archive is away"),
            false => tracing::debug!(%error, "the archive is away"),
        }
        Failure::ArchiveUnavailable
    }
}

/// Why a game stays held. Unlike a [`Failure`], it has the cause in full, for the log.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum ArchivingError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl From<ArchivingError> for Failure {
    fn from(error: ArchivingError) -> Failure {
        match error {
            ArchivingError::Store(error) => error.into(),
            ArchivingError::Archive(error) => error.into(),
            ArchivingError::Unreadable(error) => error.into(),
        }
    }
}
