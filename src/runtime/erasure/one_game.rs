//! Renames a player in one game of the store, and moves its entry to the pseudonym's index.

use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use crate::retry;
use crate::runtime::archive::{Archiver, Haste};
use crate::runtime::{Failure, Snapshot};
use crate::store::{
    Entry, JobKind, LONGEST_CREATE, Listing, Owner, Records, Rename, Renamed, Scope, Store,
};
use crate::table::PlayerId;

/// For a game that has only just ended, or that may be just being created.
const LONGEST_WAIT: Duration = LONGEST_CREATE.saturating_add(Duration::from_secs(1));
const RETRY_PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Renamer<'a> {
    pub store: &'a dyn Store,
    pub archiver: Option<&'a Archiver>,
    pub player: &'a PlayerId,
    pub pseudonym: &'a PlayerId,
}

/// What one try at a game came to.
enum Step {
    Renamed,
    /// The game does not name the player, or there is none.
    NothingToRename,
    /// It says why, in words for the caller.
    TryAgain(&'static str),
}

impl Renamer<'_> {
    /// Gives the game's uid if it changed the game.
    pub async fn erase_entry(&self, entry: &Entry) -> Result<Option<Uuid>, Failure> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let changed = loop {
            match self.try_rename(entry).await? {
                Step::Renamed => break Some(entry.uid),
                Step::NothingToRename => break None,
                Step::TryAgain(_) if Instant::now() < deadline => retry::pause(RETRY_PAUSE).await,
                Step::TryAgain(summary) => return Err(Failure::Unavailable { summary }),
            }
        };
        let own = Listing::for_one(entry, self.player);
        self.store.remove_entries(&own, Scope::All).await?;
        Ok(changed)
    }

    async fn try_rename(&self, entry: &Entry) -> Result<Step, Failure> {
        let may_yet_be_created = self.store.now() <= entry.create_time + LONGEST_CREATE;
        let Some((records, ended)) = load_ended(self.store, entry).await? else {
            if may_yet_be_created {
                return Ok(Step::TryAgain("a game of the player's is being created"));
            }
            return Ok(Step::NothingToRename);
        };
        // An earlier call may have renamed it, and failed while that could still be lost. It is then written again.
        let has_id = ended.lineup().names(self.player);
        if !has_id && !ended.lineup().names(self.pseudonym) {
            return Ok(Step::NothingToRename);
        }
        let (game, state) = ended.lineup().with_players(|_, player| {
            let is_erased = player == self.player;
            if is_erased { self.pseudonym } else { player }.clone()
        });
        let rename = Rename {
            old_records: &records,
            old_listing: &ended.listing(),
            game: &ended.storage.rewrite_game(&game),
            state: &ended.storage.rewrite_state(&state),
            listing: &Listing::of(state.lineup(&game)),
        };
        Ok(match self.store.rename(rename).await? {
            Renamed::Done => {
                self.list_under_pseudonym(entry).await?;
                if has_id {
                    Step::Renamed
                } else {
                    Step::NothingToRename
                }
            }
            Renamed::Conflict => Step::TryAgain("the game is contended"),
            Renamed::Unpublished => Step::TryAgain("a result of the player's is not yet published"),
            Renamed::Unindexed => Step::TryAgain("a game of the player's is not yet listed"),
            Renamed::Unarchived => {
                let archiver = self.archiver.ok_or(Failure::ArchiveUnavailable)?;
                let queue = JobKind::Archiving.queue_in(records.format);
                let job = self.store.job(queue, &entry.id, &entry.id);
                archiver.archive(&job, &entry.id, Haste::AtOnce).await?;
                Step::TryAgain("a game of the player's is being archived")
            }
        })
    }

    async fn list_under_pseudonym(&self, entry: &Entry) -> Result<(), Failure> {
        let owner = Owner::Player(self.pseudonym.clone());
        self.store
            .secure_entry(&owner, Scope::All, entry, true)
            .await?;
        // If the game has just expired, the sweep may have been past already.
        if load_ended(self.store, entry).await?.is_none() {
            let listing = Listing::for_one(entry, self.pseudonym);
            self.store.remove_entries(&listing, Scope::All).await?;
        }
        Ok(())
    }
}

/// `None` if the entry has no game. It fails if the game is running.
pub(super) async fn load_ended(
    store: &dyn Store,
    entry: &Entry,
) -> Result<Option<(Records, Snapshot)>, Failure> {
    let loaded = store.load(&entry.id, None).await?;
    match Snapshot::read(loaded.records.clone(), loaded.now) {
        Err(Failure::GameNotFound) => Ok(None),
        Ok(found) if found.game.uid != entry.uid => Ok(None),
        Ok(found) if !found.state.has_ended() => Err(Failure::GameRunning(entry.id.clone())),
        found => Ok(loaded.records.zip(Some(found?))),
    }
}
