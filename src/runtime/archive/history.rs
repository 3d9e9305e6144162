//! Reads from the archive for callers. Only so many may wait for it, so that a slow archive cannot
//! use up the room for calls in flight, which play needs.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};
use tracing::Instrument;

use super::ArchiveSetup;
use super::unpacked_logs::UnpackedLogs;
use crate::archive::{Archive, ArchiveError, ArchivedGame, READ_TIMEOUT, Which};
use crate::batch::Batches;
use crate::room::{Room, Taken};
use crate::runtime::bulk::{Account, Work};
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, Owner, Store};
use crate::table::PlayerId;
use crate::vocabulary::stored::Read;

/// Fewer than the connections, so that pages and logs find one.
const LOOKUPS_AT_ONCE: usize = 3;
/// An archive that has answered this lately is busy, and not away.
const LATELY: Duration = Duration::from_secs(1);

type Answer<T> = Result<T, ArchiveError>;

pub(in crate::runtime) struct History {
    archive: Arc<Archive>,
    store: Arc<dyn Store>,
    room: Arc<Room>,
    lookups: Batches<Which, Answer<Option<Read<ArchivedGame>>>>,
    logs: UnpackedLogs,
    last_answer: Mutex<Option<Instant>>,
}

impl History {
    pub fn new(setup: &ArchiveSetup, store: Arc<dyn Store>) -> History {
        History {
            archive: setup.archive.clone(),
            store,
            room: Room::new(setup.most_readers),
            lookups: Batches::new(LOOKUPS_AT_ONCE, Duration::ZERO),
            logs: UnpackedLogs::new(),
            last_answer: Mutex::default(),
        }
    }

    pub async fn game(&self, which: Which) -> Result<Snapshot, Failure> {
        let _taken = self.take_room()?;
        self.game_without_room(which).await
    }

    /// Notifications and followed lists use it directly. They have limits of their own, and are no calls in flight.
    pub async fn game_without_room(&self, which: Which) -> Result<Snapshot, Failure> {
        let found = self.ask("game", self.look_up(which)).await?;
        Ok(self.snapshot(found.ok_or(Failure::GameNotFound)??))
    }

    pub async fn events(
        &self,
        which: Which,
        (reader, account): (Option<&PlayerId>, &Account),
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let _taken = self.take_room()?;
        let snapshot = self.game_without_room(which).await?;
        snapshot.check_reader(reader)?;
        let fetch = async {
            let found = self.ask("log", self.archive.log(snapshot.game.uid));
            Ok(found.await?.ok_or(Failure::GameNotFound)??)
        };
        // It may wait for other callers' fetches.
        let records = timeout(2 * READ_TIMEOUT, self.logs.get(&snapshot, account, fetch)).await;
        let records = records.map_err(|_| self.busy_or_away())??;
        let split = records.split_at_checked(after as usize);
        let (earlier, later) = split.ok_or(Failure::HistoryChanged)?;
        let tag_before = earlier.last().map(|(tag, _)| *tag);
        let wanted = &later[..later.len().min(limit as usize)];
        account.charge(Work::MESSAGE + Work::events(wanted.len()));
        LogPage::of(snapshot, tag_before, wanted, after, limit)
    }

    pub async fn trail(&self, which: Which) -> Result<Vec<u8>, Failure> {
        let _taken = self.take_room()?;
        let uid = self.game_without_room(which).await?.game.uid;
        let trail = self.ask("trail", self.archive.trail(uid)).await?;
        trail.ok_or(Failure::GameNotFound)
    }

    /// Up to `limit` of a list's games from before that entry, newest first.
    pub async fn games_of(
        &self,
        owner: &Owner,
        before: Option<&Entry>,
        limit: usize,
    ) -> Result<Vec<(Entry, Read<Snapshot>)>, Failure> {
        let _taken = self.take_room()?;
        let page = self.archive.page(owner, before, limit);
        let found = self.ask("page", page).await?;
        let listed =
            |(entry, game): (Entry, Read<_>)| (entry, game.map(|game| self.snapshot(game)));
        Ok(found.into_iter().map(listed).collect())
    }

    /// Lookups that come together share a statement.
    async fn look_up(&self, which: Which) -> Answer<Option<Read<ArchivedGame>>> {
        loop {
            let send = |wanted: Vec<Which>| async move {
                match self.archive.games(&wanted).await {
                    Ok(found) => found.into_iter().map(Ok).collect(),
                    Err(error) => vec![Err(error); wanted.len()],
                }
            };
            if let Some(answer) = self.lookups.submit(which.clone(), send).await {
                return answer;
            }
        }
    }

    fn take_room(&self) -> Result<Taken, Failure> {
        self.room.take(1).ok_or_else(|| self.busy_or_away())
    }

    async fn ask<T>(
        &self,
        operation: &'static str,
        question: impl Future<Output = Answer<T>>,
    ) -> Result<T, Failure> {
        let question = question.instrument(tracing::debug_span!("archive", operation));
        let answer = timeout(READ_TIMEOUT, question).await;
        match answer.unwrap_or_else(|_| Err(ArchiveError::too_slow())) {
            Ok(answer) => {
                *self.last_answer.lock() = Some(Instant::now());
                Ok(answer)
            }
            Err(error)
                if error == ArchiveError::too_slow()
                    && let Some(busy) = self.busy() =>
            {
                Err(busy)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn busy(&self) -> Option<Failure> {
        let has_answered = (*self.last_answer.lock())?.elapsed() < LATELY;
        has_answered.then_some(Failure::TooMany("reads of the archive on this replica"))
    }

    fn busy_or_away(&self) -> Failure {
        self.busy().unwrap_or(Failure::ArchiveUnavailable)
    }

    fn snapshot(&self, archived: ArchivedGame) -> Snapshot {
        Snapshot {
            game: archived.game.into(),
            state: archived.state.into(),
            storage: archived.storage,
            annulment: archived.annulment.map(Arc::new),
            now: self.store.now(),
        }
    }
}
