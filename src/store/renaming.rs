use std::time::Duration;

use async_trait::async_trait;

use super::{Listing, Records, StoreResult};
use crate::table::PlayerId;

/// How long the pseudonym of an unfinished erasure waits for the call to be repeated.
pub(super) const PSEUDONYM_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// Gives an ended game other players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rename<'a> {
    pub old_records: &'a Records,
    pub old_listing: &'a Listing,
    pub game: &'a [u8],
    pub state: &'a [u8],
    pub listing: &'a Listing,
}

/// Unless it is `Done`, nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Renamed {
    Done,
    /// The game has other records by now, or has gone.
    Conflict,
    /// Some replica may be publishing its result under the old names.
    Unpublished,
    /// Some replica may be archiving it under the old names.
    Unarchived,
    /// Some replica may be adding it to the old names' indexes.
    Unindexed,
}

/// What erasing a player takes.
#[async_trait]
pub(crate) trait Renaming {
    /// The pseudonym of this player's unfinished erasure, or else `proposed`, which becomes that.
    async fn pseudonym_for(&self, player: &PlayerId, proposed: &PlayerId) -> StoreResult<PlayerId>;

    /// Forgets the pseudonym, and whatever else of the store's own has the id, as safely as a commit is
    /// kept. False if the player's indexes are not empty, as when a failover has brought an entry back.
    async fn finish_erasure(&self, player: &PlayerId) -> StoreResult<bool>;

    /// Replaces the game's records and its queued listing together. The new ones may be the same as the old.
    async fn rename(&self, rename: Rename<'_>) -> StoreResult<Renamed>;
}
