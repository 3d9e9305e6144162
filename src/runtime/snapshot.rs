//! A game as one read found it.

use std::sync::Arc;

use uuid::Uuid;

use super::Failure;
use crate::codec::stored::{self, Storage};
use crate::store::{Copies, IfAt, JobKind, Listing, Log, Queue, Records};
use crate::table::{Annulment, Due, Event, Game, Lineup, PlayerId, State, Tag, Time};
use crate::vocabulary::stored::Unreadable;

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub game: Arc<Game>,
    pub state: Arc<State>,
    pub storage: Storage,
    pub annulment: Option<Arc<Annulment>>,
    pub now: Time,
}

/// Names one state of one game, for what is kept of it. The uid alone would not do, since a game can
/// end again after a failover or a restore.
pub(super) type StateKey = (Uuid, Tag);

impl Snapshot {
    pub(super) fn read(records: Option<Records>, now: Time) -> Result<Snapshot, Failure> {
        let records = records.ok_or(Failure::GameNotFound)?;
        let (game, state, storage) =
            stored::read_records(records.format, &records.game, &records.state, records.head)?;
        Ok(Snapshot {
            game: game.into(),
            state: state.into(),
            storage,
            annulment: stored::read_annulment(&records.annulment)?.map(Arc::new),
            now,
        })
    }

    /// For a game that is running, or has only just ended.
    pub(super) fn new(game: Arc<Game>, state: State, storage: Storage, now: Time) -> Snapshot {
        Snapshot {
            game,
            state: state.into(),
            storage,
            annulment: None,
            now,
        }
    }

    pub fn lineup(&self) -> Lineup<'_> {
        self.state.lineup(&self.game)
    }

    pub(super) fn key(&self) -> StateKey {
        (self.game.uid, self.state.head.tag)
    }

    pub(super) fn listing(&self) -> Listing {
        Listing::of(self.lineup())
    }

    /// `reader` is `None` for a caller with a role, which may read any game.
    pub(super) fn check_reader(&self, reader: Option<&PlayerId>) -> Result<(), Failure> {
        let is_allowed = reader.is_none_or(|player| self.lineup().is_open_to(player));
        is_allowed.then_some(()).ok_or(Failure::NotSeated)
    }

    pub(super) fn copies_needed(&self) -> Copies {
        match self.state.has_ended() {
            true => Copies::for_ending_of(&self.game),
            false => Copies::Usual,
        }
    }

    pub(super) fn due(&self) -> Due {
        self.state.due(&self.game)
    }

    /// The queue in which the game waits until it is retired, and when a sweep takes it up.
    pub(super) fn next_job(&self) -> (Queue, Time) {
        let (kind, due) = JobKind::for_due(self.due());
        (kind.queue_in(self.storage.format()), due)
    }

    /// Whether a sweep has come too soon, as when the game has moved on since the claim.
    pub(super) fn is_claimed_early(&self) -> bool {
        self.now < self.next_job().1
    }

    /// For an edit of its jobs, which must not touch those of a later state.
    pub(super) fn as_read(&self) -> Option<IfAt<'_>> {
        Some((
            &self.game.id,
            Some((self.storage.format(), self.state.head)),
        ))
    }

    pub(super) fn checks_queue(&self) -> Queue {
        JobKind::PresenceCheck.queue_in(self.storage.format())
    }

    pub(super) fn has_newcomer_since(&self, before: &Snapshot) -> bool {
        self.state.replacements.len() > before.state.replacements.len()
    }
}

/// Some of a game's events, and its state when they were read.
pub(crate) struct LogPage {
    pub snapshot: Snapshot,
    /// The tag of the event that the page starts after, if there is one.
    pub tag_before: Option<Tag>,
    pub events: Vec<Event>,
}

impl LogPage {
    pub(super) fn read(
        log: Log,
        reader: Option<&PlayerId>,
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let snapshot = Snapshot::read(log.records, log.now)?;
        snapshot.check_reader(reader)?;
        LogPage::of(snapshot, log.tag_before, &log.events, after, limit)
    }

    /// Checks that `log` is all that the game has after that version, up to the limit.
    pub(super) fn of(
        snapshot: Snapshot,
        tag_before: Option<Tag>,
        log: &[(Tag, Vec<u8>)],
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let later = snapshot.state.head.version.checked_sub(after);
        let later = later.ok_or(Failure::HistoryChanged)?;
        let lacks_start = after > 0 && tag_before.is_none();
        if lacks_start || log.len() != later.min(limit) as usize {
            return Err(Unreadable::Corrupt("log length").into());
        }
        Ok(LogPage {
            events: stored::read_events(log, snapshot.game.kind(), after)?,
            snapshot,
            tag_before,
        })
    }
}
