//! The table's logic, with time passed in. Real games serve as its boards.

mod absence;
mod arbiter;
mod clocks;
mod earlier_logs;
mod empty_table;
mod endings;
mod first_moves;
mod full_log;
mod lag;
mod notifications;
mod set_back;
mod stand_ins;

use std::time::Duration;

use super::*;
use crate::cli::verify::replay::check;
use crate::games::BoardEvent;
use crate::games::kos::tests::{Event as KosEvent, kos_board};
use crate::games::mangala::tests::{mangala_match, sow};
use crate::rules::kos::Seats;
use crate::testing::{IDLE_LIMIT, Sitting, clock, secs};
use crate::vocabulary::{BotLevel, EndReason, Refusal, Side, Verdict};

const LEASE_ID: LeaseId = LeaseId(1);

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A minute each, and whoever runs out loses.
fn blitz() -> TimeControl {
    TimeControl {
        bank: Some(secs(60)),
        forfeit_after: 1,
        lag_allowance: ms(400),
        ..clock(0)
    }
}

/// A game of Mangala with a limit of 20 seconds, in which nobody has moved.
fn limited(stand_in: Option<BotLevel>) -> Sitting {
    let rules = PresenceRules {
        absence_limit: Some(secs(20)),
        stand_in,
    };
    Sitting::new(mangala_match(1), None).with_terms(|terms| terms.presence = Some(rules))
}

fn present(seats: &[u8]) -> Attendance {
    let mut attendance = Attendance::default();
    for &seat in seats {
        attendance
            .of_mut(Person::who_began_in(seat))
            .arrive(LEASE_ID, secs(0));
    }
    attendance
}

fn come(attendance: &mut Attendance, table: &Sitting, seat: u8) {
    attendance.note_streams(table.lineup(), table.now, |attendance| {
        attendance
            .of_mut(Person::who_began_in(seat))
            .arrive(LEASE_ID, secs(0));
    });
}

fn go(attendance: &mut Attendance, table: &Sitting, seat: u8) {
    attendance
        .of_mut(Person::who_began_in(seat))
        .depart(LEASE_ID, table.now, 0);
}

/// Goes from check to check, as the sweep does, until absence leads to something. Gives that, and the
/// seconds that it took.
fn wait_out(table: &mut Sitting, attendance: &Attendance) -> Option<(Leaving, u64)> {
    let start = table.now;
    loop {
        if let Some(leaving) = attendance.overdue(table.lineup(), table.now) {
            table.carry_out(leaving).unwrap();
            check(&table.record()).unwrap();
            return Some((leaving, table.now.since(start).as_secs()));
        }
        let check = attendance.next_check(table.lineup(), table.now);
        let check = check.filter(|&time| time != Time::NEVER)?;
        assert!(check > table.now);
        table.now = check;
    }
}

fn seat(seat: u8, player: &str) -> Ruling {
    let occupant = Occupant::Player(PlayerId::new(player).unwrap());
    Ruling::ReplaceSeat { seat, occupant }
}

/// Plays the current turn to its end, for whoever has it.
fn play_turn(table: &mut Sitting) {
    let seat = table.turn().seat;
    while table.state.turn().is_some_and(|turn| turn.seat == seat) {
        let action = match table.state.board.must_throw() {
            true => Action::Throw(Default::default()),
            false => Action::Move(table.state.board.legal_moves()[0].play),
        };
        table.act(seat, action).unwrap();
    }
}
