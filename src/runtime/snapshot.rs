//! A game as one read found it.

use std::sync::Arc;

use super::Failure;
use crate::codec::stored::{self, Storage};
use crate::store::{Check, Copies, Held, Job, LEASE, Listing, Log, Queue, Records, Task};
use crate::table::{Due, Event, EventKind, Game, Lineup, PlayerId, State, Tag, Time};
use crate::vocabulary::stored::Unreadable;

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub game: Arc<Game>,
    pub state: State,
    pub storage: Storage,
    pub now: Time,
}

impl Snapshot {
    pub(super) fn read(records: Option<Records>, now: Time) -> Result<Snapshot, Failure> {
        let Records {
            format,
            head,
            game,
            state,
        } = records.ok_or(Failure::GameNotFound)?;
        let (game, state, storage) = stored::read_records(format, &game, &state, head)?;
        Ok(Snapshot {
            game: game.into(),
            state,
            storage,
            now,
        })
    }

    pub fn lineup(&self) -> Lineup<'_> {
        self.state.lineup(&self.game)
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

    pub(super) fn queue(&self) -> Queue {
        let task = match self.due() {
            Due::Timeout(_) => Task::Deadline,
            Due::BotTurn { .. } => Task::BotTurn,
            Due::Result(_) => Task::Result,
        };
        Queue {
            task,
            format: self.storage.format(),
        }
    }

    pub(super) fn job(&self) -> Job {
        Job {
            id: self.game.id.clone(),
            queue: self.queue(),
        }
    }

    pub(super) fn held(&self) -> Held {
        Held {
            id: self.game.id.clone(),
            format: self.storage.format(),
        }
    }

    /// When a sweep takes the game up. Work that the committing replica starts itself is
    /// scheduled one lease later, in case that replica dies.
    pub(super) fn sweep_time(&self) -> Time {
        match self.due() {
            Due::Timeout(deadline) => deadline,
            Due::BotTurn { at, .. } => at + LEASE,
            Due::Result(outcome) => outcome.end_time + LEASE,
        }
    }

    /// By when the game's attendance needs a check, after the events that led here from `before`.
    pub(super) fn check_after(&self, before: &Snapshot, events: &[Event]) -> Option<Check> {
        if !self.game.tracks_presence() {
            return None;
        }
        let changes_who_is_awaited = |event: &Event| {
            matches!(
                event.kind,
                EventKind::SeatChanged { .. } | EventKind::Resumed
            )
        };
        let is_raised = self.storage.format() != before.storage.format();
        let is_certain = is_raised || events.iter().any(changes_who_is_awaited);
        let by = if is_certain || self.state.has_ended() {
            self.now
        } else {
            self.lineup().soonest_check(self.now)?
        };
        Some(Check { by, is_certain })
    }

    /// Whether a sweep has come too soon, as when the game has moved on since the claim.
    pub(super) fn is_claimed_early(&self) -> bool {
        self.now < self.sweep_time()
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
