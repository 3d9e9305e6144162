//! Who really played each seat. It follows from the events alone.

use super::{Actor, Event, EventKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub timeouts: u32,
    pub stand_in_turns: u32,
    pub own_turns: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tallies {
    pub seats: [Tally; 4],
    /// The latest turn has been counted as its occupant's, and as a stand-in's. It may be both.
    pub is_turn_own: bool,
    pub is_turn_stand_ins: bool,
}

impl Tallies {
    /// For the whole log of a game that has had no stand-in.
    pub fn of_log(log: &[Event]) -> Tallies {
        let mut tallies = Tallies::default();
        tallies.count(log, |_| false);
        tallies
    }

    pub fn of(&self, seat: u8) -> Tally {
        self.seats[usize::from(seat) - 1]
    }

    /// `events` are those of whole calls.
    pub(super) fn count(&mut self, events: &[Event], has_stand_in: impl Fn(u8) -> bool) {
        let mut previous = None;
        let mut is_turn_timed_out = false;
        for event in events {
            let Some(seat) = event.seat else { continue };
            let tally = &mut self.seats[usize::from(seat) - 1];
            match &event.kind {
                // A balanced opening is nobody's.
                EventKind::Board(_) if event.actor == Actor::Service => {}
                EventKind::Board(on_board) => {
                    if on_board.begins_turn(previous.replace(on_board)) {
                        (self.is_turn_own, self.is_turn_stand_ins) = (false, false);
                        is_turn_timed_out = false;
                    }
                    let (count, is_counted) = match event.actor {
                        Actor::Clock => (&mut tally.timeouts, &mut is_turn_timed_out),
                        Actor::Bot if has_stand_in(seat) => {
                            (&mut tally.stand_in_turns, &mut self.is_turn_stand_ins)
                        }
                        _ => (&mut tally.own_turns, &mut self.is_turn_own),
                    };
                    *count = count.saturating_add(u32::from(!*is_counted));
                    *is_counted = true;
                }
                EventKind::Ended(outcome)
                    if event.actor == Actor::Clock && outcome.seat_out_of_time().is_some() =>
                {
                    tally.timeouts = tally.timeouts.saturating_add(1);
                }
                _ => {}
            }
        }
    }
}
