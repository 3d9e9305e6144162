//! What befell a game outside its log, for those who answer its players. It decides nothing.

use std::time::Duration;

use super::{Lineup, Time};
use crate::vocabulary::{EndReason, Refusal};

pub(crate) const TRAIL_ENTRIES_A_SEAT: usize = 32;

/// How long after a loss on time a throw or move is still noted.
const TIME_FOR_LATE_MOVES: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail {
    /// Oldest first.
    pub entries: Vec<TrailEntry>,
    /// Earlier ones were dropped.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TrailEntry {
    pub time: Time,
    pub seat: u8,
    pub kind: TrailKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrailKind {
    Arrived,
    Left(Parting),
    Refused(TooLate),
    /// A backend resigned, offered or accepted a draw, or aborted in the player's name.
    ActedFor,
}

/// How a player's last stream ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parting {
    Closed,
    FellSilent,
    /// The service ended it, or its replica died.
    CutOff,
}

/// The refusals that a throw or move gets once its turn has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TooLate {
    VersionMismatch,
    NotYourTurn,
    GameOver,
}

impl TooLate {
    pub fn of(refusal: &Refusal) -> Option<TooLate> {
        match refusal {
            Refusal::VersionMismatch { .. } => Some(TooLate::VersionMismatch),
            Refusal::NotYourTurn { .. } => Some(TooLate::NotYourTurn),
            Refusal::GameOver => Some(TooLate::GameOver),
            _ => None,
        }
    }
}

impl Lineup<'_> {
    /// Until when that seat's refused throws and moves are noted. `None` unless the service has acted
    /// because its player did not, since any other refusal is only a client's mistake.
    pub fn notes_refusals_until(self, seat: u8) -> Option<Time> {
        let has_timed_out = self.state.seat(seat).timeouts_in_a_row > 0;
        let Some(outcome) = self.state.outcome() else {
            return (has_timed_out || self.stand_in_for(seat).is_some()).then_some(Time::NEVER);
        };
        let has_left = outcome.seat == Some(seat) && outcome.reason == EndReason::Left;
        (has_timed_out || has_left).then_some(outcome.end_time + TIME_FOR_LATE_MOVES)
    }

    /// `None` if an ended game's trail takes no more entries.
    pub fn trail_open_until(self) -> Option<Time> {
        let seats = self.game.seats();
        seats.filter_map(|it| self.notes_refusals_until(it)).max()
    }
}
