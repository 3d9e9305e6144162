use std::time::Duration;

use async_trait::async_trait;

use super::{Entry, Listing, Records, StoreResult};
use crate::table::{GameId, Head, Time};
use crate::vocabulary::Format;

/// How long a claimed game is left to its replica. It outlasts one write to the archive.
pub(super) const HOLD_LEASE: Duration = Duration::from_secs(15);

/// An archived game that nobody has let go by this long after its time expires by itself.
pub(super) const DEPARTURE_GRACE: Duration = Duration::from_secs(24 * 3600);

/// An ended game that waits for the archive. Each format has its own queue of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    pub id: GameId,
    pub format: Format,
}

/// A held game that the archive now has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Release<'a> {
    pub listing: &'a Listing,
    pub records: &'a Records,
    /// When it is due to leave, once it is retired too.
    pub expiry: Time,
    pub id_taken_until: Option<Time>,
}

/// What a search of one partition for unarchived games came to.
#[derive(Debug)]
pub(crate) struct Rescued {
    /// How many games the partition holds by now.
    pub backlog: u64,
    /// Another search might find more at once.
    pub has_more: bool,
}

/// Keeps ended games from expiring until they are archived. All of it works on a full store,
/// since that is how room is made.
#[async_trait]
pub(crate) trait Holding {
    /// Does nothing unless the game is at `head`, not yet retired and not yet archived.
    async fn hold(&self, game: &Held, head: Head) -> StoreResult<()>;

    /// Holds some of the games that were retired without being archived, which stops their expiry.
    async fn rescue(&self, partition: usize) -> StoreResult<Rescued>;

    /// Up to `most` games of each format, whether or not they are due or leased.
    async fn held(&self, partition: usize, most: usize) -> StoreResult<Vec<Held>>;

    /// Leases up to `most` games of each format.
    async fn claim_held(&self, partition: usize, most: usize) -> StoreResult<Vec<Held>>;

    async fn postpone_held(&self, game: &Held, until: Time) -> StoreResult<()>;

    /// Drops an entry whose game has gone. `found` is the head of whatever game has its id now, and
    /// nothing happens if that has changed.
    async fn drop_held(&self, game: &Held, found: Option<Head>) -> StoreResult<()>;

    /// Marks a held game as archived. Does nothing unless it still has those records.
    async fn release(&self, release: Release<'_>) -> StoreResult<()>;

    /// Up to `most` archived games that are due to leave.
    async fn leaving(&self, partition: usize, most: usize) -> StoreResult<Vec<Entry>>;

    /// Deletes a game that is due to leave, and has its listing removed.
    async fn let_go(&self, entry: &Entry) -> StoreResult<()>;

    /// Holds a game that is due to leave, as if it had never been archived.
    async fn hold_again(&self, entry: &Entry, format: Format) -> StoreResult<()>;

    /// Whether a release has kept the id taken. Its game may have left.
    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool>;
}
