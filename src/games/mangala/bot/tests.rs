use std::collections::BTreeSet;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::{expert, search};
use crate::games::mangala::rules::{Leftover, Pit, Position, Rules};
use crate::games::mangala::tests::positions::*;
use crate::vocabulary::{BotLevel, Budget};

const OWNER_SCORES: [f64; 6] = [-8.0, -12.0, -10.0, 0.0, 0.0, 2.0];
const EMPTY_SIDE_SCORES: [f64; 6] = [-8.0, -8.0, -8.0, -2.0, 0.0, -2.0];

fn no_time() -> Budget<'static> {
    Budget::new(Instant::now(), &|| false)
}

#[test]
fn scores_and_choices_agree_with_plain_minimax_under_both_leftover_rules() {
    let rng = &mut StdRng::seed_from_u64(8);
    for round in 0..200 {
        let position = scattered(2 + round % 6, rng);
        let ranked = expert::rank(&position, &mut unhurried()).moves;
        assert!(ranked.iter().all(|scored| scored.exact));
        let mut scores: Vec<_> = ranked
            .iter()
            .map(|scored| (scored.play, scored.score as i32))
            .collect();
        scores.sort();
        assert_eq!(scores, true_scores(position), "{position:?}");

        let hard = search::choose(&position, BotLevel::Hard, &mut unhurried(), rng);
        let expert = expert::choose(&position, &mut unhurried(), rng);
        let best = best_pits(position);
        assert!(
            [hard, expert]
                .iter()
                .all(|pit| best.contains(&pit.unwrap())),
            "{position:?}"
        );
    }
}

#[test]
fn the_standard_opening_is_exact_with_no_time_at_all() {
    let published = [
        (Leftover::Owner, OWNER_SCORES),
        (Leftover::EmptySide, EMPTY_SIDE_SCORES),
    ];
    for (leftover, scores) in published {
        let position = Position::new(Rules {
            leftover,
            ..Rules::default()
        });
        let ranked = expert::rank(&position, &mut no_time()).moves;
        assert_eq!(ranked.len(), 6);
        for scored in ranked {
            assert_eq!(
                (scored.exact, scored.score),
                (true, scores[scored.play.index()])
            );
        }
    }
}

/// Of the opponent's replies to that move, the share that keep its lead.
fn share_of_best_replies(position: Position, pit: Pit) -> Option<usize> {
    let next = after(position, pit);
    let is_opponents = next.to_move().is_some() && next.to_move() != position.to_move();
    is_opponents.then(|| 60 * best_pits(next).len() / next.legal_pits().len())
}

#[test]
fn the_expert_varies_among_equal_moves_but_in_a_lost_set_picks_those_hardest_to_answer() {
    let rng = &mut StdRng::seed_from_u64(11);
    let (mut varied, mut narrowed) = (0, 0);
    for _ in 0..300 {
        let position = scattered(6, rng);
        let best = best_pits(position);
        let shares: Option<Vec<usize>> = best
            .iter()
            .map(|&pit| share_of_best_replies(position, pit))
            .collect();
        let Some(shares) = shares.filter(|_| best.len() > 1) else {
            continue;
        };
        let is_lost = true_scores(position).iter().all(|&(_, score)| score < 0);
        let is_wanted = |&(_, share): &(_, &usize)| !is_lost || Some(share) == shares.iter().min();
        let wanted: BTreeSet<Pit> = best
            .iter()
            .zip(&shares)
            .filter(is_wanted)
            .map(|(&pit, _)| pit)
            .collect();
        let chosen = (0..40).map(|_| expert::choose(&position, &mut unhurried(), rng).unwrap());
        assert_eq!(chosen.collect::<BTreeSet<_>>(), wanted, "{position:?}");
        varied += usize::from(wanted.len() > 1);
        narrowed += usize::from(wanted.len() < best.len());
    }
    assert!(varied >= 3 && narrowed >= 3, "{varied} {narrowed}");
}

#[test]
fn a_ranking_agrees_with_the_book_where_that_has_only_the_position_itself() {
    let mut position = Position::new(Rules::default());
    for pit in [1, 4, 5, 1] {
        position = after(position, Pit::new(pit).unwrap());
    }
    let ranked = expert::rank(&position, &mut no_time()).moves;
    assert!(ranked[0].exact && ranked[0].play.number() == 6);
    assert!(ranked[1].score <= ranked[0].score - 2.0);
    assert_eq!(
        expert::choose(&position, &mut no_time(), &mut StdRng::seed_from_u64(1)),
        Pit::new(6)
    );
}
