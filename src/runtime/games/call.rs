use std::time::Duration;

use crate::runtime::Failure;
use crate::table::{
    Action, Command, Expected, Lineup, PlayerId, Ruling, Time, TrailEntry, TrailKind,
};

/// What a caller asks of a game, before anyone has looked up their seat.
pub(crate) enum Call {
    Seat {
        who: Who,
        action: Action,
        expected: Option<Expected>,
        think_time: Option<Duration>,
    },
    Abort,
    Rule(Ruling),
}

pub(crate) enum Who {
    Player(PlayerId),
    /// A backend that resigns, agrees a draw or aborts in the player's name.
    BackendFor(PlayerId),
    Bot {
        seat: u8,
    },
}

impl Call {
    pub(super) fn player(&self) -> Option<&PlayerId> {
        match self {
            Call::Seat {
                who: Who::Player(player) | Who::BackendFor(player),
                ..
            } => Some(player),
            _ => None,
        }
    }

    pub(super) fn expected(&self) -> Option<Expected> {
        match self {
            Call::Seat { expected, .. } => *expected,
            Call::Abort | Call::Rule(_) => None,
        }
    }

    /// A player who was replaced gets one too, for a repeated request to be known by.
    pub(super) fn command(&self, lineup: Lineup) -> Result<Command, Failure> {
        Ok(match self {
            Call::Abort => Command::Abort,
            Call::Rule(ruling) => Command::Rule(ruling.clone()),
            Call::Seat {
                who,
                action,
                expected,
                think_time,
            } => Command::Seat {
                seat: match who {
                    Who::Player(player) | Who::BackendFor(player) => {
                        lineup.sitting_of(player).ok_or(Failure::NotSeated)?.1
                    }
                    Who::Bot { seat } => *seat,
                },
                is_bots: matches!(who, Who::Bot { .. }),
                action: action.clone(),
                expected: *expected,
                think_time: *think_time,
            },
        })
    }

    /// What its commit adds to the game's trail.
    pub(super) fn trail_entry(&self, lineup: Lineup, time: Time) -> Option<TrailEntry> {
        let Call::Seat {
            who: Who::BackendFor(player),
            ..
        } = self
        else {
            return None;
        };
        let (seat, kind) = (lineup.seat_of(player)?, TrailKind::ActedFor);
        Some(TrailEntry { time, seat, kind })
    }

    /// The player, if it is a throw or move of theirs.
    pub(super) fn mover(&self) -> Option<&PlayerId> {
        let is_play = matches!(self, Call::Seat { action, .. } if action.is_positional());
        self.player().filter(|_| is_play)
    }

    /// Whether the caller may still act.
    pub(super) fn check_seat(&self, lineup: Lineup) -> Result<(), Failure> {
        let is_seated = self
            .player()
            .is_none_or(|player| lineup.seat_of(player).is_some());
        is_seated.then_some(()).ok_or(Failure::NotSeated)
    }
}
