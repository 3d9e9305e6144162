//! Puts a pseudonym in place of a player's id.
//!
//! Each step leaves what a repeated call needs to find the rest: a game's entry leaves the player's
//! index after the game is renamed, and the pseudonym is forgotten last.
//!
//! A game is renamed in the store only once its result is published and it is no longer held, and the
//! archive comes after the store. So any copy with the old id that is still on its way to the
//! archive finds its row there already, and changes nothing.
//!
//! Published results cannot be changed, so the erasure is noted beside them and applied at each delivery.

mod one_game;
mod queued_listings;

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::sync::Semaphore;
use uuid::Uuid;

use self::one_game::{Renamer, load_ended};
use super::archive::Archiver;
use super::{Failure, Shared};
use crate::store::{Listing, Owner, Scope, Span, Store};
use crate::table::PlayerId;

/// An erasure can wait long for the archive, and must leave room for the calls of play.
const ERASURES_AT_ONCE: usize = 32;
const GAMES_AT_ONCE: usize = 32;

pub(crate) struct Eraser {
    shared: Arc<Shared>,
    archiver: Option<Arc<Archiver>>,
    room: Semaphore,
}

impl Eraser {
    pub(super) fn new(shared: Arc<Shared>, archiver: Option<Arc<Archiver>>) -> Eraser {
        let room = Semaphore::new(ERASURES_AT_ONCE);
        Eraser {
            shared,
            archiver,
            room,
        }
    }

    /// Gives the number of games that it changed.
    pub async fn erase(&self, player: &PlayerId) -> Result<u64, Failure> {
        let (store, archiver) = (&*self.shared.store, self.archiver.as_deref());
        let _permit = self
            .room
            .try_acquire()
            .or(Err(Failure::TooMany("erasures on this replica")))?;
        if is_in_maintenance(store).await? {
            return Err(Failure::Maintenance);
        }
        // Before the index: a listing leaves that queue only once its entries are there.
        let unindexed = queued_listings::unindexed(store, player).await?;
        refuse_if_playing(store, player, &unindexed).await?;
        self.shared.attachment.check().await?;
        // Results that an earlier erasure covers keep the pseudonym that their games have.
        let proposed = match store.erasures(&[player]).await?.pop().flatten() {
            Some(earlier) => earlier.pseudonym,
            None => PlayerId::pseudonym(rand::random()),
        };
        let pseudonym = &store.pseudonym_for(player, &proposed).await?;

        let renamer = Renamer {
            store,
            archiver,
            player,
            pseudonym,
        };
        let mut changed = erase_from_store(&renamer, unindexed).await?;
        while let Some(Archiver { archive, .. }) = archiver
            && let batch = archive.rename(player, pseudonym).await?
            && !batch.is_empty()
        {
            changed.extend(batch);
        }
        // Another replica may have attached an archive meanwhile.
        self.shared.attachment.check().await?;
        store.note_erasure(player, pseudonym).await?;
        if !store.finish_erasure(player).await? {
            let summary = "a game has joined the player's list meanwhile";
            return Err(Failure::Unavailable { summary });
        }
        if is_in_maintenance(store).await? {
            // A copy of the store may have been taken since, which lacks some of this.
            let summary = "maintenance has begun meanwhile";
            return Err(Failure::Unavailable { summary });
        }
        Ok(changed.len() as u64)
    }
}

/// Once maintenance has been turned on, any partition shows it.
async fn is_in_maintenance(store: &dyn Store) -> Result<bool, Failure> {
    Ok(store.maintenance(0).await?.maintenance.is_some())
}

/// Before anything is changed.
async fn refuse_if_playing(
    store: &dyn Store,
    player: &PlayerId,
    unindexed: &[Listing],
) -> Result<(), Failure> {
    for listing in unindexed {
        load_ended(store, &listing.entry).await?;
    }
    let (owner, mut before) = (Owner::Player(player.clone()), None);
    loop {
        let span = Span::Before(before.as_ref());
        let mut entries = store
            .entries(&owner, Scope::Running, span, GAMES_AT_ONCE)
            .await?;
        try_join_all(entries.iter().map(|entry| load_ended(store, entry))).await?;
        before = entries.pop();
        if before.is_none() {
            return Ok(());
        }
    }
}

/// Gives the uids of the games that it changed.
async fn erase_from_store(
    renamer: &Renamer<'_>,
    unindexed: Vec<Listing>,
) -> Result<HashSet<Uuid>, Failure> {
    let (store, owner) = (renamer.store, &Owner::Player(renamer.player.clone()));
    let mut changed = HashSet::new();
    for scope in Scope::BOTH {
        let newest = || store.entries(owner, scope, Span::Before(None), GAMES_AT_ONCE);
        while let entries = newest().await?
            && !entries.is_empty()
        {
            let erasures = entries.iter().map(|entry| renamer.erase_entry(entry));
            changed.extend(try_join_all(erasures).await?.into_iter().flatten());
        }
    }
    let expiring = queued_listings::expiring(store, renamer.player).await?;
    for listing in unindexed.into_iter().chain(expiring) {
        changed.extend(renamer.erase_entry(&listing.entry).await?);
        // If its game was there, the listing has just been replaced. If not, it is spent.
        if load_ended(store, &listing.entry).await?.is_none() {
            queued_listings::remove(store, &listing).await?;
        }
    }
    Ok(changed)
}
