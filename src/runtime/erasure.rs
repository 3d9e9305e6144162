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

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use uuid::Uuid;

use super::archive::{Archiver, ArchivingError, Attachment};
use super::{Failure, Snapshot};
use crate::retry;
use crate::store::{
    Entry, Item, Job, JobKind, LEASE, LONGEST_BACKOFF, LONGEST_CREATE, Listing, ORPHAN_AGE, Owner,
    Peek, QueueChange, Records, Rename, Renamed, Scope, Span, Store,
};
use crate::table::{PlayerId, Time};

/// An erasure can wait long for the archive, and must leave room for the calls of play.
const ERASURES_AT_ONCE: usize = 32;
const GAMES_AT_ONCE: usize = 32;
const LISTINGS_A_READ: usize = 128;
/// For a game that has only just ended, or that may be just being created.
const LONGEST_WAIT: Duration = LONGEST_CREATE.saturating_add(Duration::from_secs(1));
const RETRY_PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Eraser {
    store: Arc<dyn Store>,
    archiver: Option<Arc<Archiver>>,
    attachment: Arc<Attachment>,
    room: Semaphore,
}

struct Names<'a> {
    player: &'a PlayerId,
    pseudonym: PlayerId,
}

/// What one try at a game came to.
enum Step {
    Renamed,
    /// The game does not name the player, or there is none.
    NothingToRename,
    /// It says why, in words for the caller.
    TryAgain(&'static str),
}

impl Eraser {
    pub(super) fn new(
        store: Arc<dyn Store>,
        archiver: Option<Arc<Archiver>>,
        attachment: Arc<Attachment>,
    ) -> Eraser {
        let room = Semaphore::new(ERASURES_AT_ONCE);
        Eraser {
            store,
            archiver,
            attachment,
            room,
        }
    }

    /// Gives the number of games that it changed.
    pub async fn erase(&self, player: &PlayerId) -> Result<u64, Failure> {
        let _permit = self
            .room
            .try_acquire()
            .map_err(|_| Failure::TooManyErasures)?;
        // Before the index: a listing leaves that queue only once its entries are there.
        let unindexed = self
            .listings_naming(player, &[JobKind::Indexing], Time::NEVER)
            .await?;
        self.refuse_if_playing(player, &unindexed).await?;
        self.attachment.check().await?;
        // Results that an earlier erasure covers keep the pseudonym that their games have.
        let earlier = self.store.erasures(&[player]).await?.pop().flatten();
        let proposed = earlier.map_or_else(
            || PlayerId::pseudonym(rand::random()),
            |earlier| earlier.pseudonym,
        );
        let pseudonym = self.store.pseudonym_for(player, &proposed).await?;
        let names = Names { player, pseudonym };

        let in_store = self.erase_from_store(&names, unindexed).await?;
        let mut changed = in_store.len();
        if let Some(Archiver { archive, .. }) = self.archiver.as_deref() {
            while let batch = archive.rename(player, &names.pseudonym).await?
                && !batch.is_empty()
            {
                changed += batch.iter().filter(|uid| !in_store.contains(uid)).count();
            }
        }
        // Another replica may have attached an archive meanwhile.
        self.attachment.check().await?;
        self.store.note_erasure(player, &names.pseudonym).await?;
        self.store.forget_pseudonym(player).await?;
        Ok(changed as u64)
    }

    /// Before anything is changed.
    async fn refuse_if_playing(
        &self,
        player: &PlayerId,
        unindexed: &[(Job, Listing)],
    ) -> Result<(), Failure> {
        for (_, listing) in unindexed {
            self.load_ended(&listing.entry).await?;
        }
        let mut before = None;
        loop {
            let mut entries = self
                .entries(player, Scope::Running, before.as_ref())
                .await?;
            try_join_all(entries.iter().map(|entry| self.load_ended(entry))).await?;
            before = entries.pop();
            if before.is_none() {
                return Ok(());
            }
        }
    }

    /// Gives the uids of the games that it changed.
    async fn erase_from_store(
        &self,
        names: &Names<'_>,
        unindexed: Vec<(Job, Listing)>,
    ) -> Result<HashSet<Uuid>, Failure> {
        let mut changed = HashSet::new();
        for scope in [Scope::All, Scope::Running] {
            while let entries = self.entries(names.player, scope, None).await?
                && !entries.is_empty()
            {
                let erasures = entries.iter().map(|entry| self.erase_entry(entry, names));
                changed.extend(try_join_all(erasures).await?.into_iter().flatten());
            }
        }
        // Games that have expired or never came may be in no index.
        let soon = self.store.now() + ORPHAN_AGE.max(LONGEST_BACKOFF) + LEASE;
        let unlisting = [JobKind::ArchivedUnlisting, JobKind::Unlisting];
        let expiring = self.listings_naming(names.player, &unlisting, soon).await?;
        for (job, listing) in unindexed.into_iter().chain(expiring) {
            changed.extend(self.erase_entry(&listing.entry, names).await?);
            // If its game was there, the listing has just been replaced. If not, it is spent.
            if self.load_ended(&listing.entry).await?.is_none() {
                self.store.remove_entries(&listing, Scope::All).await?;
                self.drop_listing(&job).await?;
            }
        }
        Ok(changed)
    }

    async fn entries(
        &self,
        player: &PlayerId,
        scope: Scope,
        before: Option<&Entry>,
    ) -> Result<Vec<Entry>, Failure> {
        let (owner, span) = (Owner::Player(player.clone()), Span::Before(before));
        Ok(self
            .store
            .entries(&owner, scope, span, GAMES_AT_ONCE)
            .await?)
    }

    /// The player's listings that are due by that time, in those queues of every partition.
    async fn listings_naming(
        &self,
        player: &PlayerId,
        kinds: &[JobKind],
        to: Time,
    ) -> Result<Vec<(Job, Listing)>, Failure> {
        let search = async |partition, kind: JobKind| {
            // It pages by time, since sweeps remove jobs meanwhile. A page that ends among equal times
            // is followed by one that begins with all of them.
            let (mut found, mut from, mut limit) = (Vec::new(), Time(0), LISTINGS_A_READ);
            loop {
                let peek = Peek::Between { from, to, limit };
                let page = self.store.peek(partition, kind.queue(), peek).await?;
                let last = page.get(limit - 1).map(|&(_, due)| due);
                for (job, _) in page {
                    let listing =
                        Listing::parse(&job.item).filter(|it| it.players.contains(player));
                    found.extend(listing.map(|listing| (job, listing)));
                }
                match last {
                    None => return Ok::<_, Failure>(found),
                    Some(last) if last == from => limit *= 2,
                    Some(last) => (from, limit) = (last, LISTINGS_A_READ),
                }
            }
        };
        let mut found = Vec::new();
        for &kind in kinds {
            let searches = (0..self.store.partitions()).map(|partition| search(partition, kind));
            found.extend(try_join_all(searches).await?.concat());
        }
        Ok(found)
    }

    /// From every queue that can hold a listing.
    async fn drop_listing(&self, job: &Job) -> Result<(), Failure> {
        let kinds = [
            JobKind::ArchivedUnlisting,
            JobKind::Unlisting,
            JobKind::Indexing,
        ];
        let edits = kinds.map(|kind| kind.queue().edit(&job.item, QueueChange::Remove));
        Ok(self.store.edit_queues(job.partition, &edits, None).await?)
    }

    /// Gives the game's uid if it changed the game.
    async fn erase_entry(&self, entry: &Entry, names: &Names<'_>) -> Result<Option<Uuid>, Failure> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let changed = loop {
            match self.try_rename(entry, names).await? {
                Step::Renamed => break Some(entry.uid),
                Step::NothingToRename => break None,
                Step::TryAgain(summary) if Instant::now() >= deadline => {
                    return Err(Failure::Unavailable { summary });
                }
                Step::TryAgain(_) => retry::pause(RETRY_PAUSE).await,
            }
        };
        self.store
            .remove_entries(&Listing::for_one(entry, names.player), Scope::All)
            .await?;
        Ok(changed)
    }

    async fn try_rename(&self, entry: &Entry, names: &Names<'_>) -> Result<Step, Failure> {
        let may_yet_be_created = self.store.now() <= entry.create_time + LONGEST_CREATE;
        let Some((records, ended)) = self.load_ended(entry).await? else {
            if may_yet_be_created {
                return Ok(Step::TryAgain("a game of the player's is being created"));
            }
            return Ok(Step::NothingToRename);
        };
        if !ended.lineup().names(names.player) {
            // An earlier call may have stopped just after renaming it.
            if ended.lineup().names(&names.pseudonym) {
                self.list_under(&names.pseudonym, entry).await?;
            }
            return Ok(Step::NothingToRename);
        }

        let (game, state) = ended.lineup().with_players(|_, player| {
            if player == names.player {
                names.pseudonym.clone()
            } else {
                player.clone()
            }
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
                self.list_under(&names.pseudonym, entry).await?;
                Step::Renamed
            }
            Renamed::Conflict => Step::TryAgain("the game is contended"),
            Renamed::Unpublished => Step::TryAgain("a result of the player's is not yet published"),
            Renamed::Unindexed => Step::TryAgain("a game of the player's is not yet listed"),
            Renamed::Unarchived => {
                let archiver = self.archiver.as_ref().ok_or(Failure::ArchiveUnavailable)?;
                archiver.archive_one(&ended).await?;
                Step::TryAgain("a game of the player's is being archived")
            }
        })
    }

    async fn list_under(&self, pseudonym: &PlayerId, entry: &Entry) -> Result<(), Failure> {
        self.store.add_entry(pseudonym, entry).await?;
        // If the game has just expired, the sweep may have been past already.
        if self.load_ended(entry).await?.is_none() {
            self.store
                .remove_entries(&Listing::for_one(entry, pseudonym), Scope::All)
                .await?;
        }
        Ok(())
    }

    /// `None` if the entry has no game. It fails if the game is running.
    async fn load_ended(&self, entry: &Entry) -> Result<Option<(Records, Snapshot)>, Failure> {
        let loaded = self.store.load(&entry.id, None).await?;
        let Some(records) = loaded.records else {
            return Ok(None);
        };
        let found = Snapshot::read(Some(records.clone()), loaded.now)?;
        if found.game.uid != entry.uid {
            return Ok(None);
        }
        if !found.state.has_ended() {
            return Err(Failure::GameRunning(entry.id.clone()));
        }
        Ok(Some((records, found)))
    }
}

impl From<ArchivingError> for Failure {
    fn from(error: ArchivingError) -> Failure {
        match error {
            ArchivingError::Store(error) => error.into(),
            ArchivingError::Archive(error) => error.into(),
            ArchivingError::Unreadable(error) => error.into(),
        }
    }
}
