//! A bot that plays for a player, and how a seat passes from one to the other.

use super::step::Step;
use super::{Actor, Change, Context, EventKind, Game, Lineup, State, Time};
use crate::vocabulary::{BotLevel, Edition, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StandIn {
    pub level: BotLevel,
    pub since: Time,
    /// The player has resigned, and does not get the seat back.
    pub is_for_good: bool,
}

impl Lineup<'_> {
    /// Whether a stand-in keeps the seat until its player returns.
    pub(super) fn awaits_return(self, seat: u8) -> bool {
        let stand_in = self.state.seat(seat).stand_in;
        stand_in.is_some_and(|stand_in| !stand_in.is_for_good)
    }

    /// Whether a stand-in has the turn of a player who has no time left to take it back with.
    pub fn keeps_spent_turn(self, seat: u8) -> bool {
        let (Some(turn), Some(clock)) = (self.state.turn(), self.game.terms.clock) else {
            return false;
        };
        let turn_time = self.state.kept_time.unwrap_or(clock.turn_time);
        let is_spent = turn_time.is_zero() && self.state.seat(seat).bank.is_zero();
        turn.seat == seat && self.awaits_return(seat) && self.state.pause.is_none() && is_spent
    }

    /// The bot that takes over if that seat resigns, which it does only for a partner who plays on.
    pub(super) fn successor_to(self, seat: u8) -> Option<BotLevel> {
        let level = self.game.terms.presence?.stand_in?;
        let mut team = self.game.seats_of(Side::of_seat(seat));
        let has_partner = team.any(|other| other != seat && self.playing_bot(other).is_none());
        has_partner.then_some(level)
    }
}

/// Gives a player who is present again their seat back. `None` if no stand-in keeps it for them.
pub(crate) fn hand_back(game: &Game, state: &State, seat: u8, context: Context) -> Option<Change> {
    let lineup = state.lineup(game);
    let seat = lineup.players_seats().find(|&held| held == seat)?;
    if state.has_ended() || !lineup.awaits_return(seat) {
        return None;
    }
    let mut step = Step::new(game, state, context, Some(seat), Actor::Service);
    step.dismiss_stand_in(seat);
    Some(step.finish())
}

impl Step<'_> {
    pub fn seat_stand_in(&mut self, seat: u8, level: BotLevel, is_for_good: bool) {
        let stand_in = StandIn {
            level,
            since: self.context.now,
            is_for_good,
        };
        if self
            .lineup()
            .players_turn()
            .is_some_and(|turn| turn.seat == seat)
        {
            let left = self.lineup().time_left(self.context.now);
            self.state.kept_time = Some(left.saturating_sub(self.state.seat(seat).bank));
        }
        self.change_seat(seat, |state| state.seat_mut(seat).stand_in = Some(stand_in));
    }

    pub fn dismiss_stand_in(&mut self, seat: u8) {
        self.change_seat(seat, |state| state.seat_mut(seat).stand_in = None);
        let is_on_turn = self.state.turn().is_some_and(|turn| turn.seat == seat);
        if let Some(kept) = self.state.kept_time.take_if(|_| is_on_turn)
            && self.context.edition == Edition::Current
        {
            let allowed = kept + self.state.seat(seat).bank;
            self.start_clock(seat, allowed, self.first_move_limit(seat, allowed));
        }
    }

    /// Records what `change` does to the seat. A turn that passes from a player to a bot, or the
    /// other way, is timed anew.
    pub fn change_seat(&mut self, seat: u8, change: impl FnOnce(&mut State)) {
        let was_bots = self.lineup().playing_bot(seat).is_some();
        let drawn = self.lineup().drawn_from_bank(self.context.now);
        change(&mut self.state);
        let is_bots = self.lineup().playing_bot(seat).is_some();
        let is_on_turn = self.state.turn().is_some_and(|turn| turn.seat == seat);
        if is_on_turn && was_bots != is_bots {
            self.state.seat_mut(seat).bank -= drawn;
            self.begin_turn(seat);
        }
        let lineup = self.lineup();
        self.record(EventKind::SeatChanged {
            occupant: lineup.person_in(seat),
            stand_in: lineup.stand_in_for(seat),
        });
    }
}
