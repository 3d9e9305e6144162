//! Keeps every bank a second time, by counting time off as it passes, and holds the table to that.

use std::time::Duration;

use super::{kinds, random_games};
use crate::table::{Actor, Event, EventKind, State, TIME_TO_RETURN, Time};
use crate::testing::Sitting;

struct Ledger {
    state: State,
    now: Time,
    banks: [Duration; 4],
    /// What the current turn may still take before it draws on its bank.
    free: Duration,
    is_overdue: bool,
    /// By how much.
    overrun: Duration,
}

impl Ledger {
    fn open(table: &Sitting) -> Ledger {
        let clock = table.game.terms.clock.unwrap();
        Ledger {
            state: table.state.clone(),
            now: table.now,
            banks: [clock.bank.unwrap(); 4],
            free: clock.turn_time + clock.first_turn_grace,
            is_overdue: false,
            overrun: Duration::ZERO,
        }
    }

    fn follow(&mut self, table: &Sitting) {
        let clock = table.game.terms.clock.unwrap();
        let before = std::mem::replace(&mut self.state, table.state.clone());
        let passed = table.now.since(std::mem::replace(&mut self.now, table.now));
        let events = &table.log[before.head.version as usize..];
        let mover = before.turn().unwrap().seat;
        let index = usize::from(mover) - 1;
        let was_bots = before.lineup(&table.game).playing_bot(mover).is_some();

        if events
            .iter()
            .any(|event| event.kind == EventKind::ClockRestarted)
        {
            self.free = self
                .free
                .saturating_sub(passed)
                .max(clock.turn_time)
                .max(TIME_TO_RETURN);
            self.is_overdue = false;
            return;
        }
        if before.pause.is_none() && !was_bots {
            self.overrun *= self.is_overdue.into();
            self.overrun += passed.saturating_sub(self.free + self.banks[index]);
            self.is_overdue |= passed >= self.free + self.banks[index];
            self.banks[index] = self.banks[index].saturating_sub(passed.saturating_sub(self.free));
            self.free = self.free.saturating_sub(passed);
        }
        for event in events {
            if let Some(lag) = event.lag.filter(|_| !was_bots) {
                self.refund(lag, index, before.seat(mover).bank);
            }
            match event.kind {
                EventKind::ClockAdjusted(change) => {
                    let bank = &mut self.banks[usize::from(event.seat.unwrap()) - 1];
                    *bank = change.applied_to(*bank);
                    self.is_overdue &= self.banks[index].is_zero();
                }
                EventKind::Resumed => self.is_overdue = false,
                _ => {}
            }
        }

        let play = events
            .iter()
            .find(|event| matches!(event.kind, EventKind::Board(_)));
        let is_bots = table.lineup().playing_bot(mover).is_some();
        let is_replaced = |event: &Event| {
            matches!(event.kind, EventKind::SeatChanged { .. })
                && (event.actor, event.seat) == (Actor::Arbiter, Some(mover))
        };
        if events.iter().any(is_replaced) && (was_bots || is_bots) {
            self.free = clock.turn_time;
        }
        if was_bots && !is_bots {
            self.is_overdue = (self.free + self.banks[index]).is_zero();
        }
        let has_long_turns = table.game.kind().needs_seed();
        let is_turn_over =
            play.is_some() && (!has_long_turns || table.state.board.seat() != Some(mover));
        if !is_turn_over {
            return;
        }
        if play.is_some_and(|event: &Event| event.actor == Actor::Player) && !self.is_overdue {
            self.banks[index] += clock.increment;
        }
        let Some(next) = table.state.turn() else {
            return;
        };
        if table.state.board.score() != before.board.score() {
            self.banks = [clock.bank.unwrap(); 4];
        }
        let has_grace =
            !before.seat(next.seat).has_had_turn && table.lineup().players_turn().is_some();
        self.free = clock.turn_time + clock.first_turn_grace * has_grace.into();
        self.is_overdue = false;
    }

    /// Time comes back in the reverse of the order in which it went.
    fn refund(&mut self, lag: Duration, index: usize, full_bank: Duration) {
        let in_time = lag.saturating_sub(self.overrun);
        self.overrun = self.overrun.saturating_sub(lag);
        self.is_overdue &= in_time.is_zero();
        let to_bank = in_time.min(full_bank - self.banks[index]);
        self.banks[index] += to_bank;
        self.free += in_time - to_bank;
    }

    fn check(&self, table: &Sitting) {
        let (lineup, last) = (table.lineup(), table.log.last().unwrap());
        for seat in table.game.seats() {
            let mut bank = table.state.seat(seat).bank;
            if table.state.turn().is_some_and(|turn| turn.seat == seat) {
                bank -= lineup.drawn_from_bank(table.now);
            }
            assert_eq!(
                bank,
                self.banks[usize::from(seat) - 1],
                "seat {seat} after {last:?}"
            );
        }
        if let Some(turn) = lineup.players_turn() {
            let stopped_at = table.state.pause.map_or(table.now, |pause| pause.start);
            let left = self.free + self.banks[usize::from(turn.seat) - 1];
            assert_eq!(turn.clock_end().since(stopped_at), left, "after {last:?}");
        }
    }
}

#[test]
fn time_is_conserved_through_lag_pauses_rulings_absences_and_outages() {
    for kind in kinds() {
        let mut ledger = None;
        let games = random_games(kind, 400, |table| {
            if table.game.full_bank().is_none() {
                return;
            }
            match &mut ledger {
                Some(open) => Ledger::follow(open, table),
                None => ledger = Some(Ledger::open(table)),
            }
            ledger.as_ref().unwrap().check(table);
            ledger.take_if(|_| table.state.has_ended());
        });

        let with_banks = games
            .iter()
            .filter(|table| table.game.full_bank().is_some());
        let events: Vec<&Event> = with_banks.flat_map(|table| &table.log).collect();
        let has = |actor, is_kind: fn(&EventKind) -> bool| {
            events
                .iter()
                .any(|event| event.actor == actor && is_kind(&event.kind))
        };
        assert!(events.iter().any(|event| event.lag > Some(Duration::ZERO)));
        for actor in [Actor::Arbiter, Actor::Service] {
            assert!(has(actor, |kind| matches!(kind, EventKind::Resumed)));
            assert!(has(actor, |kind| matches!(
                kind,
                EventKind::ClockAdjusted(_)
            )));
            assert!(has(actor, |kind| matches!(
                kind,
                EventKind::SeatChanged { .. }
            )));
        }
        assert!(has(Actor::Player, |kind| matches!(
            kind,
            EventKind::SeatChanged { .. }
        )));
        assert!(has(Actor::Clock, |kind| matches!(
            kind,
            EventKind::Board(_)
        )));
    }
}
