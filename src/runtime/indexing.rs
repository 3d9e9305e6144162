//! Keeps players' indexes in step with the games, where the call that changed a game could not.

use std::sync::Arc;

use async_trait::async_trait;

use super::jobs::{Assignment, Handler, Policy, Work};
use super::reader::Reader;
use super::{Failure, Snapshot};
use crate::store::{INDEX_CHECK_DELAY, Job, Listing, Scope, Store};

/// A partition's listings need every shard. So one that fails is put off alone, and the others go on.
const POLICY: Policy = Policy {
    most_running: 16_384,
    delays_stop: true,
    ..Policy::USUAL
};

/// The job of a listing whose game has expired or never came.
pub(super) struct Unlister(pub Arc<dyn Store>);

#[async_trait]
impl Handler for Unlister {
    fn policy(&self) -> Policy {
        POLICY
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        if let Some(listing) = assignment.item::<Listing>().await? {
            assignment.waiting_since = Some(listing.entry.create_time);
            self.0.remove_entries(&listing, Scope::All).await?;
            self.0.ack(&assignment.job, None).await?;
        }
        Ok(())
    }
}

/// The job of a listing whose entries may be missing.
pub(super) struct Indexer {
    pub store: Arc<dyn Store>,
    pub reader: Reader,
}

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
        let Some(game) = self.reader.load_entry(&entry).await? else {
            return Ok(self.store.ack(&assignment.job, None).await?);
        };
        let replaced = game.state.replacements.last().map(|last| last.time);
        assignment.waiting_since = replaced.or(Some(entry.create_time));
        self.complete(&assignment.job, &game).await
    }
}

impl Indexer {
    /// The job stays until the entries have outlasted any failover that could lose them.
    pub async fn complete(&self, job: &Job, game: &Snapshot) -> Result<(), Failure> {
        let listing = game.listing();
        let scopes: &[Scope] = if game.state.has_ended() {
            &[Scope::All]
        } else {
            &Scope::BOTH
        };
        let replaced = game.state.replacements.last().map(|last| last.time);
        let are_new = self.store.restore_entries(&listing, scopes, replaced).await;
        if are_new == Ok(false) {
            return Ok(self.store.ack(job, None).await?);
        }
        self.undo_what_is_outdated(&listing, scopes).await?;
        are_new?;
        let _ = self.store.announce(&listing).await;
        let next_look = self.store.now() + INDEX_CHECK_DELAY;
        Ok(self.store.postpone(job, next_look, None).await?)
    }

    /// The game may have ended, expired or lost a player to erasure while its entries were written.
    async fn undo_what_is_outdated(
        &self,
        restored: &Listing,
        scopes: &[Scope],
    ) -> Result<(), Failure> {
        let Some(Snapshot { game, state, .. }) = self.reader.load_entry(&restored.entry).await?
        else {
            return Ok(self.store.remove_entries(restored, Scope::All).await?);
        };
        let is_erased = |player: &&_| !state.lineup(&game).names(player);
        for erased in restored.players.iter().filter(is_erased) {
            let listing = Listing::for_one(&restored.entry, erased);
            self.store.remove_entries(&listing, Scope::All).await?;
        }
        if state.has_ended() && scopes.contains(&Scope::Running) {
            self.store.remove_entries(restored, Scope::Running).await?;
        }
        Ok(())
    }
}
