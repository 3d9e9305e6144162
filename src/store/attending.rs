//! Games' attendance, and the leases of the replicas that it names. A replica has one lease in each
//! partition, however many streams it holds there, so presence needs no shard but the game's own.

use std::time::Duration;

use async_trait::async_trait;

use super::{Entry, Records, StoreResult};
use crate::table::{GameId, Head, LeaseId, NotificationChanges, Time};
use crate::vocabulary::Format;

/// How long after its last renewal a lease lapses.
pub(crate) const PRESENCE_LEASE: Duration = Duration::from_secs(12);

/// A game and its attendance, as they were at one instant.
#[derive(Debug)]
pub(crate) struct Attended {
    pub now: Time,
    pub records: Option<Records>,
    /// Empty until it is first written.
    pub attendance: Vec<u8>,
}

/// One change to a game's attendance, with all that follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewrite<'a> {
    pub entry: &'a Entry,
    pub format: Format,
    pub head: Head,
    pub old: &'a [u8],
    /// It may be the same as `old`.
    pub new: &'a [u8],
    /// For the game's channel. Empty for none.
    pub notice: &'a [u8],
    /// `None` takes the game out of the queue of checks.
    pub next_check: Option<Time>,
    pub guest: Option<(LeaseId, Guest)>,
    pub mail: &'a NotificationChanges,
}

/// What a rewrite makes of the game for one host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guest {
    /// The host says that it has streams on the game.
    Staying,
    /// The host says that it has none.
    Leaving,
    /// The host's lease has lapsed, and another speaks for it.
    Released,
}

/// Unless it is `Done`, nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noted {
    Done,
    /// The game or its attendance has changed since it was read.
    Conflict,
    /// The host that speaks has no lease.
    Lapsed,
}

#[async_trait]
pub(crate) trait Attending {
    async fn load_attended(&self, id: &GameId) -> StoreResult<Attended>;

    async fn rewrite_attendance(&self, rewrite: Rewrite<'_>) -> StoreResult<Noted>;

    async fn open_lease(&self, partition: usize, host: LeaseId) -> StoreResult<()>;

    /// Gives how many rewrites the host has made, which shows whether a failover has lost any.
    /// `None` if the lease has lapsed.
    async fn renew_lease(&self, partition: usize, host: LeaseId) -> StoreResult<Option<u64>>;

    /// Some of the games in which the host has streams.
    async fn guests(&self, partition: usize, host: LeaseId, most: usize)
    -> StoreResult<Vec<Entry>>;

    async fn is_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<bool>;

    /// For a game that has gone, or cannot be read.
    async fn forget_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<()>;

    /// For a lapsed host without guests.
    async fn forget_host(&self, partition: usize, host: LeaseId) -> StoreResult<()>;
}
