use super::openings;
use crate::table::{Actor, EventKind, Outage, Time, TimeControl};
use crate::testing::{Sitting, clock, secs};
use crate::vocabulary::{EndReason, Verdict};

#[test]
fn the_clock_alone_plays_a_game_to_its_end_a_whole_turn_at_a_time_and_never_early() {
    for opening in openings() {
        let mut table = Sitting::new(opening, Some(clock(10)));
        while let Some(turn) = table.state.turn() {
            assert!(table.log.len() < 100_000, "the game does not end");
            assert_eq!(turn.due, table.now + secs(10));
            assert_eq!(table.expire_at(Time(turn.due.0 - 1), &[]), None);
            let events = table.time_out();
            let next_sets_opening = table
                .state
                .board
                .clone()
                .balanced_opening(events[0].tag.get());
            let is_new_set = events.last().unwrap().actor == Actor::Service;
            for event in &events[..events.len() - next_sets_opening.len() * usize::from(is_new_set)]
            {
                assert_eq!((event.actor, event.seat), (Actor::Clock, Some(turn.seat)));
            }
        }
        assert_eq!(table.outcome().seat, None);
    }
}

#[test]
fn an_outage_restarts_the_turn_and_the_next_timeout_forfeits() {
    for opening in openings() {
        let control = TimeControl {
            forfeit_after: 1,
            ..clock(10)
        };
        let mut table = Sitting::new(opening, Some(control));
        let (turn, board) = (table.turn(), table.state.board.clone());
        let outage = Outage {
            start: turn.start,
            end: turn.due,
        };
        let events = table.expire_at(turn.due, &[outage]).unwrap();
        assert_eq!(events[0].kind, EventKind::ClockRestarted);
        table.time_out();
        let outcome = table.outcome();
        assert_eq!(
            (outcome.reason, outcome.seat),
            (EndReason::Forfeited, Some(turn.seat))
        );
        assert_eq!(table.state.board, board);
    }
}

#[test]
fn a_rated_game_that_the_clock_plays_alone_has_no_result() {
    for opening in openings() {
        for (rated, forfeit_after) in [(true, 0), (true, 3), (false, 0), (false, 3)] {
            let control = TimeControl {
                forfeit_after,
                ..clock(10)
            };
            let table = Sitting::new(opening.clone(), Some(control));
            let mut table = table.with_terms(|terms| terms.rated = rated);
            while !table.state.has_ended() {
                table.time_out();
            }
            let (verdict, reason, ..) = table.ending();
            assert_eq!(
                [verdict == Verdict::Void, reason == EndReason::NoShow],
                [rated; 2]
            );
        }
    }
}
