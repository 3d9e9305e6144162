//! Games' attendance, and the presence leases that it names. A replica has one lease in each
//! partition, however many streams it holds there, so presence needs no shard but the game's own.

use std::time::Duration;

use async_trait::async_trait;

use super::{Entry, QueueEdit, StoreResult};
use crate::table::{Head, LeaseId};

/// How long after its last renewal a presence lease lapses.
pub(crate) const PRESENCE_LEASE: Duration = Duration::from_secs(12);

/// One change to a game's attendance, with all that follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AttendanceWrite<'a> {
    pub entry: &'a Entry,
    pub head: Head,
    pub old: &'a [u8],
    /// It may be the same as `old`.
    pub new: &'a [u8],
    /// For the game's channel.
    pub notice: Option<&'a [u8]>,
    /// For the game's next check, and its notifications.
    pub edits: &'a [QueueEdit],
    pub lease: Option<(LeaseId, LeaseUse)>,
    /// Entries for the game's trail, if any.
    pub trail: &'a [u8],
}

/// What a write says of one lease's streams on the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeaseUse {
    HasStreams,
    HasNoStreams,
    /// Another replica writes on its behalf.
    Lapsed,
}

/// Unless it is `Done`, nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttendanceWritten {
    Done,
    /// The game or its attendance has changed since it was read.
    Conflict,
    /// The writer's own lease has lapsed.
    Lapsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeaseChange {
    Open,
    Renew,
    /// Ends it for good, unless it has been renewed since a sweep claimed it.
    Revoke,
}

#[async_trait]
pub(crate) trait Presence {
    async fn write_attendance(&self, write: AttendanceWrite<'_>) -> StoreResult<AttendanceWritten>;

    /// Gives how many writes have been made under the lease, which shows whether a failover has lost
    /// any. `None` once it has been revoked.
    async fn change_lease(
        &self,
        partition: usize,
        lease: LeaseId,
        change: LeaseChange,
    ) -> StoreResult<Option<u64>>;

    /// Up to `limit` of the games in which the lease has streams, from that entry on.
    async fn games_under(
        &self,
        partition: usize,
        lease: LeaseId,
        from: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>>;

    /// For a game that has gone, or cannot be read.
    async fn forget_game_under(&self, lease: LeaseId, entry: &Entry) -> StoreResult<()>;
}
