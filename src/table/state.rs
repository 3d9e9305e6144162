use std::sync::Arc;
use std::time::Duration;

use super::{Game, Head, Outage, Outcome, Pause, Replacement, StandIn, Tallies, Time};
use crate::games::Board;
use crate::vocabulary::{BotLevel, BySide, Side};

/// A game at one version.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub head: Head,
    /// Of its latest event.
    pub time: Time,
    /// The version that the latest throw, move, lost set or ending reached. Zero before the first.
    pub last_action: u32,
    pub board: Board,
    pub status: Status,
    pub seats: [SeatRecord; 4],
    /// While a stand-in plays a turn that it took over: what its player had left of it, without their bank.
    pub kept_time: Option<Duration>,
    /// Of the turn's latest throw or move, if its seat has a lag quota and the clock has run since.
    pub position_time: Option<Time>,
    pub draw_offer: Option<Side>,
    /// The side has offered a draw since it last threw or moved.
    pub has_offered: BySide<bool>,
    /// Only in a game that tracks presence.
    pub activity: Option<Arc<Activity>>,
    pub tallies: Tallies,
    /// Oldest first.
    pub replacements: Vec<Replacement>,
    pub pause: Option<Pause>,
}

/// When the players last did something. All of it is zero until they have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Activity {
    /// When each seat's occupant last threw or moved, or else took the seat.
    pub play_times: [Time; 4],
    /// The version that each seat's latest call of any kind reached.
    pub call_versions: [u32; 4],
    pub offer_version: u32,
    pub offer_time: Time,
    /// The version at which the latest pause ended.
    pub resume_version: u32,
    /// The version at which an arbiter or an outage last moved a deadline.
    pub deadline_version: u32,
    /// The pauses that have ended, oldest first.
    pub pauses: Vec<Outage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Running(Turn),
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub seat: u8,
    pub start: Time,
    /// When the service steps in: the clock's deadline, the idle limit, or the end of a bot's delay.
    /// While the game is paused, only its distance from the start of the pause counts.
    pub due: Time,
    /// If the first move's limit has cut the turn short: what the clock itself gives beyond `due`.
    pub withheld: Option<Duration>,
}

impl Turn {
    /// When the clock itself runs out.
    pub fn clock_end(self) -> Time {
        self.due + self.withheld.unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SeatRecord {
    /// Its first turn has begun, so its grace is spent.
    pub has_had_turn: bool,
    /// Its player has thrown or moved. The clock's moves don't count.
    pub has_acted: bool,
    pub timeouts_in_a_row: u32,
    /// On its turn, this is still the bank with which that began. Zero in a game without banks.
    pub bank: Duration,
    pub stand_in: Option<StandIn>,
    /// The most that its next throw or move can be given back. `None` until it has sent a think time.
    pub lag_quota: Option<Duration>,
}

impl SeatRecord {
    /// Its player has resigned, and left a stand-in to their partner.
    pub fn is_given_up(&self) -> bool {
        self.stand_in.is_some_and(|stand_in| stand_in.is_for_good)
    }
}

/// What the service must do next for a game, if nobody else acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    /// Of a turn, or of a pause.
    Timeout(Time),
    BotTurn {
        seat: u8,
        level: BotLevel,
        at: Time,
    },
    Result(Outcome),
}

impl State {
    pub fn turn(&self) -> Option<Turn> {
        match self.status {
            Status::Running(turn) => Some(turn),
            Status::Ended(_) => None,
        }
    }

    pub fn turn_mut(&mut self) -> Option<&mut Turn> {
        match &mut self.status {
            Status::Running(turn) => Some(turn),
            Status::Ended(_) => None,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.status {
            Status::Running(_) => None,
            Status::Ended(outcome) => Some(outcome),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.turn().is_none()
    }

    pub fn due(&self, game: &Game) -> Due {
        if let Some(pause) = self.pause {
            return Due::Timeout(pause.until);
        }
        match self.status {
            Status::Ended(outcome) => Due::Result(outcome),
            Status::Running(Turn { seat, due, .. }) => match self.lineup(game).playing_bot(seat) {
                Some(level) => Due::BotTurn {
                    seat,
                    level,
                    at: due,
                },
                None => Due::Timeout(due + self.lineup(game).wait_for_move()),
            },
        }
    }

    /// Whether the game has reached that version, and seen no throw, move or ending since.
    pub fn is_position_of(&self, version: u32) -> bool {
        (self.last_action..=self.head.version).contains(&version)
    }

    /// Whether both states lie between the same two throws or moves.
    pub fn is_same_position(&self, other: &State) -> bool {
        self.last_action == other.last_action && self.board == other.board
    }

    pub(super) fn activity_mut(&mut self) -> Option<&mut Activity> {
        self.activity.as_mut().map(Arc::make_mut)
    }

    pub fn seat(&self, seat: u8) -> &SeatRecord {
        &self.seats[usize::from(seat) - 1]
    }

    pub(super) fn seat_mut(&mut self, seat: u8) -> &mut SeatRecord {
        &mut self.seats[usize::from(seat) - 1]
    }
}
