//! An ended game's way out of the store. It expires once it is retired, and not held for the archive.

use std::time::Duration;

use async_trait::async_trait;

use super::{Entry, Listing, Records, StoreResult};
use crate::table::{GameId, Head, Time};
use crate::vocabulary::Format;

/// An archived game that nobody has removed by this long after its time expires by itself.
pub(super) const REMOVAL_GRACE: Duration = Duration::from_secs(24 * 3600);

/// An ended game, as it was read. A step does nothing if the game has another head by now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ended<'a> {
    pub listing: &'a Listing,
    pub format: Format,
    pub head: Head,
}

/// A held game that the archive now has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Archived<'a> {
    pub listing: &'a Listing,
    pub records: &'a Records,
    /// When it is due to be removed, once it is retired too.
    pub expiry: Time,
    pub id_taken_until: Option<Time>,
}

/// All of it works on a full store, since that is how room is made.
#[async_trait]
pub(crate) trait Retention {
    /// Takes the game out of the outbox. It and its listing go at `expiry`, unless it is held.
    async fn retire(&self, game: Ended<'_>, expiry: Time) -> StoreResult<()>;

    /// Queues the game for the archive, unless it has been retired or archived.
    async fn hold(&self, game: Ended<'_>) -> StoreResult<()>;

    /// Holds the game of that listing, if it was retired without being archived. That stops its expiry.
    /// It takes a listing's text, since even a game of a later format must not be lost.
    async fn hold_expiring(&self, entry: &Entry, listing: &str) -> StoreResult<bool>;

    /// Ends the hold. Does nothing unless the game still has those records.
    async fn mark_archived(&self, game: Archived<'_>) -> StoreResult<()>;

    /// Deletes an archived game that is queued for removal, and has its listing removed. Given its format, it
    /// holds the game again instead, as if it had never been archived.
    async fn settle_removal(&self, entry: &Entry, hold_in: Option<Format>) -> StoreResult<()>;

    /// Whether the id of an archived game is still taken. The game may have been removed.
    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool>;
}
