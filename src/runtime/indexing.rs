//! Keeps players' indexes in step with the games, where the call that changed a game could not.

use async_trait::async_trait;

use super::jobs::{Assignment, Handler, Policy, Work};
use super::{Failure, Shared, Snapshot};
use crate::store::{INDEX_CHECK_DELAY, Job, Listing, Scope};

/// A partition's listings need every shard. So one that fails is put off alone, and the others go on.
const POLICY: Policy = Policy {
    most_running: 16_384,
    delays_stop: true,
    ..Policy::USUAL
};

/// The job of a listing whose game has expired or never came.
pub(super) struct Unlister;

#[async_trait]
impl Handler for Unlister {
    fn policy(&self) -> Policy {
        POLICY
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        if let Some(listing) = assignment.item::<Listing>().await? {
            assignment.waiting_since = Some(listing.entry.create_time);
            let store = &assignment.shared.store;
            store.remove_entries(&listing, Scope::All).await?;
            store.ack(&assignment.job, None).await?;
        }
        Ok(())
    }
}

/// The job of a listing whose entries may be missing.
pub(super) struct Indexer;

#[async_trait]
impl Handler for Indexer {
    fn policy(&self) -> Policy {
        let shown_as = Some(Work::Index);
        Policy { shown_as, ..POLICY }
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(Listing { entry, .. }) = assignment.item().await? else {
            return Ok(());
        };
        let (shared, job) = (&assignment.shared, &assignment.job);
        let Some(game) = shared.reader.load_entry(&entry).await? else {
            return Ok(shared.store.ack(job, None).await?);
        };
        let replaced = game.state.replacements.last().map(|last| last.time);
        assignment.waiting_since = replaced.or(Some(entry.create_time));
        complete(shared, job, &game).await
    }
}

/// The job stays until the entries have outlasted any failover that could lose them.
pub(super) async fn complete(shared: &Shared, job: &Job, game: &Snapshot) -> Result<(), Failure> {
    let (store, listing) = (&shared.store, &game.listing());
    let scopes: &[Scope] = match game.state.has_ended() {
        true => &[Scope::All],
        false => &Scope::BOTH,
    };
    let replaced = game.state.replacements.last().map(|last| last.time);
    let are_new = store.restore_entries(listing, scopes, replaced).await;
    if are_new == Ok(false) {
        return Ok(store.ack(job, None).await?);
    }
    undo_what_is_outdated(shared, listing).await?;
    are_new?;
    let _ = store.announce(listing).await;
    let next_look = store.now() + INDEX_CHECK_DELAY;
    Ok(store.postpone(job, next_look, None).await?)
}

/// The game may have ended, expired or lost a player to erasure while its entries were written.
async fn undo_what_is_outdated(shared: &Shared, restored: &Listing) -> Result<(), Failure> {
    let store = &shared.store;
    let Some(game) = shared.reader.load_entry(&restored.entry).await? else {
        return Ok(store.remove_entries(restored, Scope::All).await?);
    };
    let is_erased = |player: &&_| !game.lineup().names(player);
    for erased in restored.players.iter().filter(is_erased) {
        let listing = Listing::for_one(&restored.entry, erased);
        store.remove_entries(&listing, Scope::All).await?;
    }
    if game.state.has_ended() {
        store.remove_entries(restored, Scope::Running).await?;
    }
    Ok(())
}
