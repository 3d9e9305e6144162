//! Keeps players' indexes in step with the games, where the call that changed a game could not.

use std::sync::Arc;
use std::time::Duration;

use super::reader::Reader;
use super::stuck_work::{StuckWork, Work};
use super::window::Window;
use super::{Failure, Snapshot};
use crate::store::{Listing, Scope, Store, StoreError};
use crate::table::Time;

pub(super) struct Indexer {
    pub store: Arc<dyn Store>,
    pub reader: Reader,
    pub stuck_work: Arc<StuckWork>,
    /// One for each partition.
    pub windows: Vec<Window>,
}

impl Indexer {
    pub fn window(&self, partition: usize) -> &Window {
        &self.windows[partition]
    }

    fn window_of(&self, listing: &Listing) -> &Window {
        self.window(self.store.partition_of(&listing.entry.id))
    }

    /// For a listing whose game has expired or never came.
    pub fn remove_soon(&self, listing: Listing) {
        let store = self.store.clone();
        self.window_of(&listing).spawn(async move {
            let removed = store.remove_listing(&listing).await;
            !matches!(removed, Err(StoreError::Unavailable { .. }))
        });
    }

    /// For a listing that is marked as unindexed.
    pub fn complete_soon(self: &Arc<Self>, marked: Listing) {
        let indexer = self.clone();
        self.window_of(&marked).spawn(async move {
            let Indexer {
                store, stuck_work, ..
            } = &*indexer;
            let (completed, marked_at) = match indexer.reader.load_entry(&marked.entry).await {
                Ok(game) => (
                    indexer.complete(&marked, game.as_ref()).await,
                    game.as_ref().map(time_of_mark),
                ),
                Err(failure) => (Err(failure), None),
            };
            let age = marked_at.map_or(Duration::ZERO, |time| store.now().since(time));
            stuck_work.note(Work::Index, age, &completed);
            match completed {
                Err(Failure::Unavailable { .. }) => false,
                Err(_) => store.check_again_later(&marked).await.is_ok(),
                Ok(()) => true,
            }
        });
    }

    pub async fn complete(&self, marked: &Listing, game: Option<&Snapshot>) -> Result<(), Failure> {
        let Some(game) = game else {
            return Ok(self.store.mark_indexed(marked).await?);
        };
        let listing = game.listing();
        let scopes: &[Scope] = if game.state.has_ended() {
            &[Scope::All]
        } else {
            &Scope::BOTH
        };
        let replaced = game.state.replacements.last().map(|last| last.time);
        let are_new = self.store.restore_entries(&listing, scopes, replaced).await;
        if are_new == Ok(false) {
            return Ok(self.store.mark_indexed(marked).await?);
        }
        self.undo_what_is_outdated(&listing, scopes).await?;
        are_new?;
        let _ = self.store.announce(&listing).await;
        Ok(self.store.check_again_later(marked).await?)
    }

    /// The game may have ended, expired or lost a player to erasure while its entries were written.
    async fn undo_what_is_outdated(
        &self,
        restored: &Listing,
        scopes: &[Scope],
    ) -> Result<(), Failure> {
        let Some(Snapshot { game, state, .. }) = self.reader.load_entry(&restored.entry).await?
        else {
            return Ok(self.store.remove_listing(restored).await?);
        };
        let is_erased = |player: &&_| !state.lineup(&game).names(player);
        for erased in restored.players.iter().filter(is_erased) {
            let listing = Listing::for_one(&restored.entry, erased);
            self.store.remove_listing(&listing).await?;
        }
        if state.has_ended() && scopes.contains(&Scope::Running) {
            self.store.remove_from_running(restored).await?;
        }
        Ok(())
    }
}

fn time_of_mark(Snapshot { game, state, .. }: &Snapshot) -> Time {
    state
        .replacements
        .last()
        .map_or(game.create_time, |last| last.time)
}
