//! Keeps the network off the clock. What a throw or move took beyond its player's thinking is its **lag**, and is
//! given back by moving the deadline. Only the client knows the thinking, so a quota bounds what a lie can gain.

use std::time::Duration;

use super::step::Step;
use super::{Lineup, Time};

pub(crate) const USUAL_LAG_ALLOWANCE: Duration = Duration::from_millis(400);

/// In allowances.
const FIRST_QUOTA: u32 = 3;
const FULL_QUOTA: u32 = 7;

const LONGEST_WAIT_FOR_MOVE: Duration = Duration::from_secs(2);

impl Lineup<'_> {
    fn lag_allowance(self) -> Option<Duration> {
        let allowance = self.game.terms.clock?.lag_allowance;
        (!allowance.is_zero()).then_some(allowance)
    }

    /// `None` in a game that gives nothing back.
    fn lag_quota(self, seat: u8) -> Option<Duration> {
        let allowance = self.lag_allowance()?;
        // Nothing is stored until a seat sends a think time, so that other games pay nothing.
        let turns = self.state.tallies.of(seat).own_turns;
        let untouched = allowance * FIRST_QUOTA.saturating_add(turns).min(FULL_QUOTA);
        Some(self.state.seat(seat).lag_quota.unwrap_or(untouched))
    }

    /// For how long a player's clock has run on the present position.
    pub fn time_on_position(self, now: Time) -> Duration {
        let since = |start| now.since(self.state.position_time.unwrap_or(start));
        self.players_turn()
            .map_or(Duration::ZERO, |turn| since(turn.start))
    }

    /// What that seat's throw or move would be given back.
    fn lag_of(self, seat: u8, think_time: Option<Duration>, now: Time) -> Option<Duration> {
        let beyond_thinking = self.time_on_position(now).saturating_sub(think_time?);
        Some(beyond_thinking.min(self.lag_quota(seat)?))
    }

    /// The time by which that seat's call is judged against the deadline.
    pub fn time_of_call(self, seat: u8, think_time: Option<Duration>, now: Time) -> Time {
        let is_on_turn = self.state.turn().is_some_and(|turn| turn.seat == seat);
        now.earlier_by(if is_on_turn {
            self.lag_of(seat, think_time, now).unwrap_or_default()
        } else if self.is_sides_turn(seat) {
            Duration::ZERO
        } else {
            // Or an opponent could cut the wait short with any call.
            self.wait_for_move()
        })
    }

    /// Whether a deadline that loses has passed, but a move that is on its way could still be in time.
    pub fn is_waiting_for_move(self, now: Time) -> bool {
        self.is_lost_on_time(now) && !self.is_lost_on_time(now.earlier_by(self.wait_for_move()))
    }

    /// How long the current turn's timeout waits past the deadline, for a move that may be on its way.
    pub(super) fn wait_for_move(self) -> Duration {
        let quota = self
            .players_turn()
            .and_then(|turn| self.state.seat(turn.seat).lag_quota);
        quota.unwrap_or_default().min(LONGEST_WAIT_FOR_MOVE)
    }
}

impl Step<'_> {
    /// Comes just before a player's throw or move, and gives its lag.
    pub fn refund_lag(&mut self, seat: u8, think_time: Option<Duration>) -> Option<Duration> {
        let (lineup, now) = (self.lineup(), self.context.now);
        let lag = lineup.lag_of(seat, think_time, now);
        if lag.is_none() && self.state.seat(seat).lag_quota.is_none() {
            return None;
        }
        let refund = lag.unwrap_or_default();
        let (allowance, quota) = (lineup.lag_allowance()?, lineup.lag_quota(seat)?);
        let due = self.state.turn()?.due + refund;
        // A late move may stand. Unless it paid for that, the timeout's wait would be free time on every turn.
        let left = (quota - refund).saturating_sub(now.since(due));
        let new_quota = (left + allowance).min(allowance * FULL_QUOTA);
        self.state.seat_mut(seat).lag_quota = Some(new_quota);
        self.state.position_time = Some(now);
        self.state.turn_mut()?.due = due;
        lag
    }
}
