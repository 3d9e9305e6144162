//! Apart from the increment, no sequence of a player's own acts adds to their time.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::openings;
use crate::table::{Action, EventKind, PresenceRules, TimeControl};
use crate::testing::{Sitting, clock, secs};
use crate::vocabulary::BotLevel;

const ACTS_A_GAME: usize = 200;

/// What the mover has, or would have on coming back at once.
fn time_in_hand(table: &Sitting) -> Duration {
    let mut table = table.clone();
    table.hand_back(table.turn().seat);
    table.turn().due.since(table.now)
}

/// Anything that any player can do or bring about. Gives its events' kinds.
fn act_at_random(table: &mut Sitting, rng: &mut StdRng) -> Vec<EventKind> {
    let (mover, anyone) = (
        table.turn().seat,
        rng.random_range(1..=table.state.board.seat_count()),
    );
    let play = table.random_action(rng);
    let events = match rng.random_range(0..12) {
        0..4 => table.leave(anyone),
        4..7 => table.hand_back(anyone),
        7 => table.act_in_person(anyone, Action::OfferDraw).ok(),
        8 => table
            .act_in_person(anyone, Action::AnswerDraw { accept: false })
            .ok(),
        9 => table.act_in_person(mover, play).ok(),
        // A stand-in's, if one has the turn.
        10 => table.act(mover, play).ok(),
        _ => table.expire_at(table.now, &[]),
    };
    events
        .into_iter()
        .flatten()
        .map(|event| event.kind)
        .collect()
}

#[test]
fn no_act_lengthens_a_turn_and_only_the_increment_fills_a_bank() {
    let rng = &mut StdRng::seed_from_u64(9);
    for opening in openings() {
        let mut turns_taken_back = 0;
        for round in 0..30 {
            let control = TimeControl {
                bank: (round % 3 > 0).then_some(secs(20)),
                increment: secs(u64::from(round % 3 == 2)),
                first_turn_grace: secs(round % 2),
                ..clock(8)
            };
            let table = Sitting::new(opening.clone(), Some(control));
            let table = &mut table.with_terms(|terms| {
                terms.presence = Some(PresenceRules {
                    absence_limit: Some(secs(1)),
                    stand_in: Some(BotLevel::Easy),
                });
            });
            for _ in 0..ACTS_A_GAME {
                table.wait(Duration::from_millis(rng.random_range(1..900)));
                let before = table.clone();
                let events = act_at_random(table, rng);
                if table.state.has_ended()
                    || table.state.board.score() != before.state.board.score()
                {
                    break;
                }
                let is_played = events.iter().any(|it| matches!(it, EventKind::Board(_)));
                let has_long_turns = table.game.kind().needs_seed();
                let is_same_turn =
                    !is_played || (has_long_turns && table.turn().seat == before.turn().seat);
                if is_same_turn {
                    assert!(time_in_hand(table) <= time_in_hand(&before), "{events:?}");
                    let [was_kept, is_kept] =
                        [&before, table].map(|it| it.state.kept_time.is_some());
                    turns_taken_back += usize::from(was_kept && !is_kept);
                }
                for seat in table.game.seats() {
                    let has_finished = !is_same_turn && seat == before.turn().seat;
                    let most =
                        before.state.seat(seat).bank + control.increment * has_finished.into();
                    assert!(table.state.seat(seat).bank <= most, "{events:?}");
                }
            }
        }
        assert!(turns_taken_back > 10);
    }
}
