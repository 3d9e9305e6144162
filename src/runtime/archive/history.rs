//! Reads from the archive for callers. Only so many may wait for it, so that a slow archive cannot
//! use up the room for calls in flight, which play needs.

use std::sync::Arc;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::spawn_blocking;
use tracing::instrument::{Instrument, Instrumented};
use uuid::Uuid;

use super::ArchiveSetup;
use crate::archive::{Archive, ArchivedGame};
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, Owner, Store};
use crate::table::{GameId, PlayerId};
use crate::vocabulary::stored::Read;

pub(in crate::runtime) enum Which<'a> {
    /// Of the games that have had that id.
    Latest(&'a GameId),
    Uid(Uuid),
}

pub(in crate::runtime) struct History {
    archive: Arc<Archive>,
    store: Arc<dyn Store>,
    room: Semaphore,
}

impl History {
    pub fn new(setup: &ArchiveSetup, store: Arc<dyn Store>) -> History {
        History {
            archive: setup.archive.clone(),
            store,
            room: Semaphore::new(setup.most_readers),
        }
    }

    pub async fn game(&self, id: &GameId) -> Result<Snapshot, Failure> {
        let _permit = self.enter()?;
        let found = traced("game", self.archive.game(id)).await?;
        Ok(self.snapshot(found.ok_or(Failure::GameNotFound)??))
    }

    pub async fn events(
        &self,
        which: Which<'_>,
        reader: Option<&PlayerId>,
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let _permit = self.enter()?;
        let found = match which {
            Which::Latest(id) => traced("log", self.archive.log(id)).await?,
            Which::Uid(uid) => traced("log", self.archive.log_by_uid(uid)).await?,
        };
        let log = found.ok_or(Failure::GameNotFound)??;
        let snapshot = self.snapshot(log.of.clone());
        snapshot.check_reader(reader)?;
        // The whole log is unpacked, which for a long game would hold up moves.
        let unpack = move || {
            let records = log.records()?;
            let split = records.split_at_checked(after as usize);
            let (earlier, later) = split.ok_or(Failure::HistoryChanged)?;
            let tag_before = earlier.last().map(|(tag, _)| *tag);
            let wanted = &later[..later.len().min(limit as usize)];
            LogPage::of(snapshot, tag_before, wanted, after, limit)
        };
        spawn_blocking(unpack)
            .await
            .map_err(|_| Failure::ArchiveUnavailable)?
    }

    /// Up to `limit` of a list's games from before that entry, newest first.
    pub async fn games_of(
        &self,
        owner: &Owner,
        before: Option<&Entry>,
        limit: usize,
    ) -> Result<Vec<(Entry, Read<Snapshot>)>, Failure> {
        let _permit = self.enter()?;
        let found = traced("page", self.archive.page(owner, before, limit)).await?;
        let listed =
            |(entry, game): (Entry, Read<_>)| (entry, game.map(|game| self.snapshot(game)));
        Ok(found.into_iter().map(listed).collect())
    }

    fn enter(&self) -> Result<SemaphorePermit<'_>, Failure> {
        self.room
            .try_acquire()
            .map_err(|_| Failure::ArchiveUnavailable)
    }

    fn snapshot(&self, archived: ArchivedGame) -> Snapshot {
        Snapshot {
            game: archived.game.into(),
            state: archived.state,
            storage: archived.storage,
            now: self.store.now(),
        }
    }
}

fn traced<F: Future>(operation: &'static str, work: F) -> Instrumented<F> {
    work.instrument(tracing::debug_span!("archive", operation))
}
