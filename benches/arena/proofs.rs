//! Mangala's searches, held against proofs.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::contest::{Player, mangala_move, mangala_start};
use crate::games::mangala::bot::expert;
use crate::games::mangala::engine::book::Book;
use crate::games::mangala::engine::bounds::BoundsTable;
use crate::games::mangala::engine::evaluation::Evaluation;
use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::engine::solver::{Plan, Solver};
use crate::games::mangala::rules::{Leftover, Pit, Position, Row, Rules, Setup};
use crate::share;
use crate::vocabulary::{BotLevel, Budget, BySide, Side};

/// How often each bot picks a proven best move, in 200 positions of 37 to 42 stones.
pub fn accuracy(leftover: Leftover) {
    let positions = middle_games(leftover);
    let plan = Plan::within(1 << 30, Layout::of(&mangala_start(leftover)));
    let (endings, table) = (
        plan.build_endings(leftover),
        BoundsTable::of_bytes(plan.table_bytes).unwrap(),
    );
    let solver = Solver::new(&endings, Evaluation::learnt(leftover), table, &|_| {});
    let best_pits = |position: &Position| {
        let (guesses, budget) = (
            solver.guesses(Layout::of(position)),
            &mut Budget::of_positions(u64::MAX, &|| false),
        );
        solver.prover.solve(&guesses, budget).unwrap().best
    };
    let best: Vec<Vec<Pit>> = positions.par_iter().map(best_pits).collect();

    for level in [BotLevel::Hard, BotLevel::Expert] {
        let is_right = |(position, best): &(&Position, &Vec<Pit>)| {
            best.contains(&mangala_move(
                Player::Bot(level),
                position,
                &mut StdRng::seed_from_u64(0),
            ))
        };
        let right = positions.par_iter().zip(&best).filter(is_right).count();
        println!(
            "{leftover:?}: {level:?} picks a best move in {}",
            share(right, positions.len())
        );
    }
}

/// One from each game of the hard bot against itself, after two random moves. Each has a choice, and
/// is not in the book.
fn middle_games(leftover: Leftover) -> Vec<Position> {
    let reach = |seed| {
        let (rng, mut position) = (&mut StdRng::seed_from_u64(seed), mangala_start(leftover));
        let stones = rng.random_range(37..=42);
        for ply in 0.. {
            if Layout::of(&position).stones() <= stones {
                break;
            }
            let player = if ply < 2 {
                Player::Random
            } else {
                Player::Deviating
            };
            position.sow(mangala_move(player, &position, rng)).unwrap();
        }
        position
    };
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for batch in 0.. {
        let positions: Vec<Position> = (50 * batch..50 * (batch + 1))
            .into_par_iter()
            .map(reach)
            .collect();
        found.extend(positions.into_iter().filter(|position| {
            let layout = Layout::of(position);
            let is_new = Book::of(leftover).solution(layout).is_none() && seen.insert(layout);
            is_new && layout.stones() >= 37 && layout.pits().len() > 1
        }));
        if found.len() >= 200 {
            break;
        }
    }
    found.truncate(200);
    found
}

/// Proves the score of every move in positions of 20 stones, as `Analyze` does with a second. The
/// first of them meet endings that are still being built. Stones far from a store last longest, so
/// half of the positions have them all in the first three pits.
pub fn endings(leftover: Leftover) {
    let (rng, mut times) = (&mut StdRng::seed_from_u64(14), Vec::new());
    let mut proven = 0;
    while times.len() < 2000 {
        let (mut rows, pits) = (BySide::<Row>::default(), [3, 6][times.len() % 2]);
        (0..20).for_each(|_| {
            rows[Side::ALL[rng.random_range(0..2)]].pits[rng.random_range(0..pits)] += 1
        });
        let setup = Setup {
            rows,
            to_move: Side::First,
        };
        let Ok(position) = Position::from_setup(
            &setup,
            Rules {
                leftover,
                ..Rules::default()
            },
        ) else {
            continue;
        };
        let start = Instant::now();
        let ranking = expert::rank(
            &position,
            &mut Budget::new(start + Duration::from_secs(1), &|| false),
        );
        times.push(start.elapsed());
        proven += usize::from(ranking.moves.iter().all(|scored| scored.exact));
    }
    let first = times[0];
    times.sort();
    println!(
        "{leftover:?}: proved {}: the first in {first:.0?}, median {:.1?}, slowest {:.0?}",
        share(proven, times.len()),
        times[times.len() / 2],
        times[times.len() - 1],
    );
}

/// Solves the standard opening twice: with tables of other sizes, and in another order of moves, which
/// the other rule's evaluation gives.
pub fn recheck(leftover: Leftover) {
    let layout = Layout::of(&mangala_start(leftover));
    let solve = |ending_stones, table_bytes, ordering| {
        let (plan, searched) = (
            Plan {
                ending_stones,
                table_bytes,
            },
            AtomicU64::new(0),
        );
        let (endings, table) = (
            plan.build_endings(leftover),
            BoundsTable::of_bytes(table_bytes).unwrap(),
        );
        let count = |positions| _ = searched.fetch_add(positions, Relaxed);
        let solver = Solver::new(&endings, Evaluation::learnt(ordering), table, &count);
        let guesses = solver.guesses(layout).into_iter();
        let mut scores: Vec<_> = guesses
            .map(|(step, guess)| (step.pit.number(), solver.lead_by(&step, guess)))
            .collect();
        scores.sort();
        println!(
            "{leftover:?}: {plan:?}, ordered as for {ordering:?}: {scores:?} in {searched:?} positions"
        );
        scores
    };
    let other = crate::RULES
        .into_iter()
        .find(|&rule| rule != leftover)
        .unwrap();
    assert_eq!(solve(18, 200 << 20, leftover), solve(21, 1 << 30, other));
}
