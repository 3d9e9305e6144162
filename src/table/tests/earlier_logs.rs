//! What an earlier release wrote must still verify and replay.

use super::*;
use crate::games::Board;
use crate::games::kos::tests::{WAIVE, kos_with_waive_limit};
use crate::vocabulary::Edition::{self, Current, Earlier};

fn assert_holds_with_a_warning(table: &Sitting) {
    let warnings = check(&table.record()).unwrap().warnings;
    assert!(warnings.concat().contains("earlier release"));
    assert!(retrace(table.lineup(), None, &table.log).all(|call| call.is_ok()));
}

/// For each edition, the mover stays away, takes the turn back and then draws on their bank.
fn taking_turns_back(editions: &[Edition]) -> Sitting {
    let control = TimeControl {
        bank: Some(secs(3600)),
        ..clock(60)
    };
    let mut table = limited(Some(BotLevel::Easy)).with_terms(|terms| terms.clock = Some(control));
    for (round, &edition) in (0..).zip(editions) {
        let seat = table.turn().seat;
        table.edition = edition;
        table.wait(secs(20) + Duration::from_millis(1 << round));
        table.leave(seat).unwrap();
        table.hand_back(seat).unwrap();
        table.wait(secs(70));
        play_turn(&mut table);
    }
    table
}

#[test]
fn turns_that_were_handed_back_whole_hold_whichever_release_served_each() {
    assert_holds_with_a_warning(&taking_turns_back(&[Earlier; 10]));
    assert_holds_with_a_warning(&taking_turns_back(&[
        Earlier, Current, Current, Earlier, Current,
    ]));
    let record = taking_turns_back(&[Current; 10]).record();
    assert!(
        !check(&record)
            .unwrap()
            .warnings
            .concat()
            .contains("earlier")
    );
}

#[test]
fn a_rated_game_that_the_clock_won_holds() {
    let table = Sitting::new(mangala_match(1), Some(clock(10)));
    let mut table = table.with_terms(|terms| terms.rated = true);
    table.edition = Earlier;
    while !table.state.has_ended() {
        table.time_out();
    }
    assert_eq!(table.outcome().reason, EndReason::PlayedOut);
    assert_holds_with_a_warning(&table);
}

/// Waives whenever there are rights in hand, until the game ends or that is refused.
fn waive_throughout(opening: Board, edition: Edition) -> (Sitting, Option<Refusal>) {
    let mut table = Sitting::new(opening, None);
    table.edition = edition;
    while let Some(turn) = table.state.turn() {
        let action = match table.state.board.must_throw() {
            true => Action::Throw(Default::default()),
            false => Action::Move(WAIVE),
        };
        if let Err(refusal) = table.act(turn.seat, action) {
            return (table, Some(refusal));
        }
    }
    (table, None)
}

#[test]
fn a_waiver_past_the_limit_holds_only_if_that_is_the_default() {
    let (default, chosen) = (kos_with_waive_limit(4), kos_with_waive_limit(5));
    for (opening, edition) in [(default.clone(), Current), (chosen, Earlier)] {
        let (_, refusal) = waive_throughout(opening, edition);
        assert!(matches!(
            refusal,
            Some(Refusal::IllegalMove {
                rule: "must_move",
                ..
            })
        ));
    }
    let (table, _) = waive_throughout(default, Earlier);
    assert_eq!(table.outcome().reason, EndReason::QuietTurnLimit);
    assert_holds_with_a_warning(&table);
}

#[test]
fn a_leavers_loss_holds_only_as_some_release_would_have_ruled() {
    let lose = |stand_in, is_replaced, edition| {
        let mut table = limited(stand_in);
        (1..=2).for_each(|seat| drop(table.act(seat, sow(1)).unwrap()));
        table.wait(secs(20));
        if is_replaced {
            table.leave(2).unwrap();
            table.wait(secs(20));
        }
        table.edition = edition;
        table.carry_out(Leaving::Loss(2)).map(|_| table)
    };
    let bot = Some(BotLevel::Easy);
    for (stand_in, is_replaced) in [(None, false), (bot, true)] {
        assert!(lose(stand_in, is_replaced, Current).is_none());
        assert_holds_with_a_warning(&lose(stand_in, is_replaced, Earlier).unwrap());
    }
    assert!(lose(bot, false, Earlier).is_none());
}
