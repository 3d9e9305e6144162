use std::time::Duration;

use async_trait::async_trait;

use super::{Listing, Stored};
use crate::table::{GameId, Head, Outage, Time};

/// How long claimed work is left to its replica before another may take it.
pub(crate) const LEASE: Duration = Duration::from_secs(2);

pub(super) const HEARTBEAT: Duration = Duration::from_secs(1);
pub(super) const SHORTEST_OUTAGE: Duration = Duration::from_secs(5);
pub(super) const OUTAGES_KEPT: usize = 64;

/// A game that has not been retired waits in exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Queue {
    /// Deadlines, idle limits and results to publish.
    Due,
    /// Apart, so that timeouts never wait behind bots.
    Bots,
}

/// The most to claim of each kind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub due: usize,
    pub bots: usize,
    pub listings: usize,
    /// Games of a newer format are left alone.
    pub format: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Claims {
    pub due: Vec<GameId>,
    pub bots: Vec<GameId>,
    /// Listings whose game has expired or never came.
    pub listings: Vec<Listing>,
    /// The partition's latest outages. Given only along with something in `due`.
    pub outages: Vec<Outage>,
}

#[async_trait]
pub(crate) trait Schedule {
    fn partitions(&self) -> usize;

    /// Leaves a heartbeat, records any outage since the last one, and leases what is due.
    async fn claim(&self, partition: usize, quota: Quota) -> Stored<Claims>;

    /// Moves a game's entry later, or drops it if there is no such game.
    async fn postpone(&self, id: &GameId, queue: Queue, until: Time) -> Stored<()>;

    /// Takes an ended game off the schedule, and has it and its listing go at `expiry`.
    /// Does nothing unless the game is at `head` and still scheduled.
    async fn retire(&self, listing: &Listing, head: Head, expiry: Time) -> Stored<()>;
}
