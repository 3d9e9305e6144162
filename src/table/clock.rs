//! How much time a turn has, and what it takes from a bank.
//!
//! A turn's deadline includes its seat's bank, which is drawn on last. So whenever the clock stops,
//! the bank is the lesser of what it was and the time left.

use std::time::Duration;

use super::step::Step;
use super::{Actor, Lineup, State, Status, Time, Turn};
use crate::vocabulary::Edition;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimeControl {
    pub turn_time: Duration,
    pub first_turn_grace: Duration,
    /// Zero means never.
    pub forfeit_after: u32,
    pub abort_on_no_show: bool,
    pub bank: Option<Duration>,
    pub increment: Duration,
    pub timeout_loses_set: bool,
    pub lag_allowance: Duration,
    pub first_move_limit: Option<Duration>,
}

impl State {
    /// What the game's clocks show, which stand still in a pause.
    pub(super) fn clock_time(&self, now: Time) -> Time {
        self.pause.map_or(now, |pause| pause.start)
    }
}

impl Lineup<'_> {
    /// The current turn, unless a bot plays it.
    pub fn players_turn(self) -> Option<Turn> {
        let turn = self.state.turn()?;
        self.playing_bot(turn.seat).is_none().then_some(turn)
    }

    /// What is left of a player's turn. Zero in a bot's.
    pub(super) fn time_left(self, now: Time) -> Duration {
        let left = |turn: Turn| turn.clock_end().since(self.state.clock_time(now));
        self.players_turn().map_or(Duration::ZERO, left)
    }

    /// What the current turn has taken from its seat's bank so far.
    pub fn drawn_from_bank(self, now: Time) -> Duration {
        self.players_turn().map_or(Duration::ZERO, |turn| {
            let bank = self.state.seat(turn.seat).bank;
            bank.saturating_sub(self.time_left(now))
        })
    }
}

impl Step<'_> {
    pub fn clock_time(&self) -> Time {
        self.state.clock_time(self.context.now)
    }

    pub fn fill_banks(&mut self) {
        let Some(full) = self.game.full_bank() else {
            return;
        };
        // A bot never draws on its bank, which waits for a player who may replace it.
        for seat in self.game.seats() {
            self.state.seat_mut(seat).bank = full;
        }
    }

    pub fn begin_turn(&mut self, seat: u8) {
        let pace = self.context.pace;
        let record = self.state.seat_mut(seat);
        let is_first = !std::mem::replace(&mut record.has_had_turn, true);
        let bank = record.bank;
        let allowed = match (self.lineup().playing_bot(seat), self.game.terms.clock) {
            (Some(_), _) => pace.bot_delay,
            (None, Some(clock)) if is_first => clock.turn_time + clock.first_turn_grace + bank,
            (None, Some(clock)) => clock.turn_time + bank,
            (None, None) => pace.idle_limit,
        };
        self.start_clock(seat, allowed, self.first_move_limit(seat, allowed));
    }

    /// `None` unless it would end a turn of that length.
    pub fn first_move_limit(&self, seat: u8, allowed: Duration) -> Option<Duration> {
        let limit = self.game.terms.clock?.first_move_limit?;
        let is_awaited =
            !self.state.seat(seat).has_acted && self.lineup().playing_bot(seat).is_none();
        (is_awaited && limit <= allowed).then_some(limit)
    }

    pub fn start_clock(&mut self, seat: u8, allowed: Duration, first_move_limit: Option<Duration>) {
        let start = self.clock_time();
        self.state.position_time = None;
        self.state.status = Status::Running(Turn {
            seat,
            start,
            due: start + first_move_limit.unwrap_or(allowed),
            withheld: first_move_limit.map(|limit| allowed.saturating_sub(limit)),
        });
    }

    /// Comes before a throw or move that a call makes.
    pub fn lift_first_move_limit(&mut self) {
        if let Some(turn) = self.state.turn_mut() {
            (turn.due, turn.withheld) = (turn.clock_end(), None);
        }
    }

    /// Takes from the bank what the current turn has drawn.
    pub fn settle_bank(&mut self) {
        let drawn = self.lineup().drawn_from_bank(self.context.now);
        if let Some(turn) = self.state.turn() {
            self.state.seat_mut(turn.seat).bank -= drawn;
        }
    }

    /// For a turn that has been played to its end.
    pub fn close_turn(&mut self) {
        self.settle_bank();
        self.state.kept_time = None;
        let (Some(turn), Some(clock)) = (self.state.turn(), self.game.terms.clock) else {
            return;
        };
        let is_in_time = match self.context.edition {
            Edition::Current => self.context.now < turn.due,
            Edition::Earlier => self.context.now <= turn.due,
        };
        if self.actor == Actor::Player && is_in_time {
            self.state.seat_mut(turn.seat).bank += clock.increment;
        }
    }

    /// For the event just recorded.
    pub fn note_moved_deadline(&mut self) {
        let version = self.state.head.version;
        if let Some(activity) = self.state.activity_mut() {
            activity.deadline_version = version;
        }
    }
}
