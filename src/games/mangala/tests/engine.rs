use std::collections::HashSet;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::positions::*;
use crate::games::mangala::engine::book::Book;
use crate::games::mangala::engine::bounds::{Bounds, BoundsTable};
use crate::games::mangala::engine::endings::Endings;
use crate::games::mangala::engine::evaluation::{self, Evaluation};
use crate::games::mangala::engine::judge::Judge;
use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::engine::numbering::{self, KEY_BITS};
use crate::games::mangala::engine::resident::Resident;
use crate::games::mangala::engine::solver::{Plan, Solver};
use crate::games::mangala::rules::{Leftover, Pit, Position, Rules};
use crate::vocabulary::Budget;
use crate::vocabulary::network::Network;

const RULES: [Leftover; 2] = [Leftover::Owner, Leftover::EmptySide];

fn layout(own: [u8; 6], opposing: [u8; 6]) -> Layout {
    let pack = |pits: [u8; 6]| {
        pits.iter()
            .rfold(0, |row, &stones| row << 8 | u64::from(stones))
    };
    Layout {
        own: pack(own),
        opposing: pack(opposing),
    }
}

/// It orders moves at random, but always in the same way.
fn nonsense() -> Evaluation {
    let rng = &mut StdRng::seed_from_u64(3);
    let count = (evaluation::INPUTS + 1) * evaluation::WIDTH;
    let weights = (0..count).flat_map(|_| rng.random_range(-99i16..99).to_le_bytes());
    Evaluation(Network::from_bytes(
        &weights.collect::<Vec<u8>>(),
        evaluation::WIDTH,
    ))
}

/// Each pit's score. It also checks that the best line ends with the best of them.
fn solve(
    layout: Layout,
    leftover: Leftover,
    plan: &Plan,
    evaluation: &Evaluation,
    threads: usize,
) -> Vec<(Pit, i32)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(|| {
        let endings = plan.build_endings(leftover);
        let table = BoundsTable::of_bytes(plan.table_bytes).unwrap();
        let solver = Solver::new(&endings, evaluation, table, &|_| {});
        let guesses = solver.guesses(layout).into_iter();
        let mut scores: Vec<_> = guesses
            .map(|(step, guess)| (step.pit, solver.lead_by(&step, guess)))
            .collect();
        scores.sort();

        let lead = scores.iter().map(|(_, score)| *score).max().unwrap();
        let line = solver.best_line(layout, lead);
        assert_eq!(line.iter().rfold(0, |later, step| step.lead(later)), lead);
        scores
    })
}

#[test]
fn the_solver_agrees_with_plain_minimax_with_or_without_endings() {
    let rng = &mut StdRng::seed_from_u64(4);
    for round in 0..120 {
        let position = scattered(4 + round % 5, rng);
        let leftover = position.rules().leftover;
        let plan = Plan {
            ending_stones: [0, 3, 5][usize::from(round) % 3],
            table_bytes: 0,
        };
        let mut scores = solve(
            Layout::of(&position),
            leftover,
            &plan,
            Evaluation::learnt(leftover),
            2,
        );
        scores
            .iter_mut()
            .for_each(|(_, score)| *score += stored_lead(position));
        assert_eq!(scores, true_scores(position), "{position:?}");
    }
}

#[test]
fn an_opening_has_the_same_scores_whatever_the_tables_the_move_order_and_the_threads() {
    let opening = layout([2, 1, 1, 1, 1, 1], [2, 1, 1, 1, 1, 1]);
    let roomy = Plan {
        ending_stones: 8,
        table_bytes: 1 << 20,
    };
    let cramped = Plan {
        ending_stones: 5,
        table_bytes: 100_000,
    };
    for leftover in RULES {
        assert_eq!(
            solve(opening, leftover, &roomy, Evaluation::learnt(leftover), 1),
            solve(opening, leftover, &cramped, &nonsense(), 3),
        );
    }
}

#[test]
fn rows_are_numbered_without_gaps_and_no_two_layouts_share_a_key() {
    let mut keys = HashSet::new();
    for stones in [0, 1, 2, 3, 4, 5, 9, 13] {
        let rows = numbering::rows_with(stones);
        assert!(
            rows.iter()
                .map(|&row| numbering::row_number(row))
                .eq(0..numbering::row_count(stones))
        );
        for row in rows.into_iter().filter(|&row| row > 1) {
            assert!(keys.insert(numbering::key(Layout {
                own: row,
                opposing: 1
            })));
            assert!(keys.insert(numbering::key(Layout {
                own: 1,
                opposing: row
            })));
        }
    }
    assert!(numbering::key(layout([48, 0, 0, 0, 0, 0], [0; 6])) < 1 << KEY_BITS);
    assert_eq!(Endings::bytes(16), 30_421_755);
}

#[test]
fn a_full_table_forgets_layouts_and_never_confuses_them() {
    let table = BoundsTable::of_bytes(0).unwrap();
    let rows = numbering::rows_with(20);
    let layouts = rows.iter().map(|&own| Layout {
        own,
        opposing: rows[own as usize % 1000],
    });
    let lead_of = |layout: Layout| (layout.own % 81) as i32 - 40;
    for layout in layouts.clone() {
        assert_eq!(table.slot(layout).get(), None);
        table
            .slot(layout)
            .narrow(Bounds::exactly(lead_of(layout)), layout.own % 7);
    }
    let kept = layouts.filter_map(|layout| Some((table.slot(layout).get()?, lead_of(layout))));
    assert_eq!(
        kept.inspect(|&(found, lead)| assert_eq!(found, Bounds::exactly(lead)))
            .count(),
        1024
    );
}

#[test]
fn a_plan_stays_within_its_memory() {
    for bytes in [1 << 20, 10 << 20, 100 << 20, 1 << 30, u64::MAX] {
        let plan = Plan::within(bytes, layout([4; 6], [4; 6]));
        assert!(Endings::bytes(plan.ending_stones) + plan.table_bytes <= bytes.min(4 << 30));
        assert!(plan.ending_stones >= 9 && plan.table_bytes >= 1 << 19);
    }
}

#[test]
fn a_judge_cut_short_ranks_every_move_and_calls_only_proofs_exact() {
    let rng = &mut StdRng::seed_from_u64(9);
    let (mut proven, mut estimated) = (0, 0);
    for round in 0..40 {
        let position = scattered(12, rng);
        let (layout, leftover) = (Layout::of(&position), position.rules().leftover);
        let rank = |stones, budget: &mut Budget| {
            Judge::new(Book(&[]), Resident::of(leftover).built(stones), budget).rank(layout, budget)
        };
        let hurried = rank(8, &mut Budget::of_positions(round * 20, &|| false));
        let truth = rank(7, &mut unhurried());
        assert!(hurried.depth >= 1 && hurried.moves.len() == truth.moves.len());
        for scored in &hurried.moves {
            assert!(!scored.exact || truth.moves.contains(scored));
            *(if scored.exact {
                &mut proven
            } else {
                &mut estimated
            }) += 1;
        }
    }
    assert!(proven > 10 && estimated > 10, "{proven} {estimated}");
}

#[test]
fn the_evaluation_is_within_two_stones_of_the_book_on_average() {
    for leftover in RULES {
        let known = book_layouts(leftover);
        let error = |&layout: &Layout| {
            let lead = Book::of(leftover).solution(layout).unwrap().lead;
            (Evaluation::learnt(leftover).estimate(layout) - evaluation::STONE * lead).abs()
        };
        let total: i32 = known.iter().map(error).sum();
        assert!(
            total < 2 * evaluation::STONE * known.len() as i32,
            "{total} in {}",
            known.len()
        );
    }
}

/// Those that can be reached from the start without leaving the book.
fn book_layouts(leftover: Leftover) -> HashSet<Layout> {
    let mut open = vec![Layout::of(&Position::new(Rules::default()))];
    let mut found = HashSet::new();
    while let Some(layout) = open.pop() {
        if Book::of(leftover).solution(layout).is_some() && found.insert(layout) {
            open.extend(layout.steps(leftover).iter().map(|step| step.next));
        }
    }
    assert!(found.len() > 200);
    found
}

#[test]
fn each_entry_of_the_book_follows_from_the_entries_after_it() {
    for leftover in RULES {
        let book = Book::of(leftover);
        assert!(book.0.is_sorted());
        for layout in book_layouts(leftover) {
            let solution = book.solution(layout).unwrap();
            for step in layout.steps(leftover) {
                if let Some(next) = book.solution(step.next) {
                    assert!(step.lead(next.lead) <= solution.lead);
                    assert_eq!(
                        step.lead(next.lead) == solution.lead,
                        solution.best.contains(&step.pit)
                    );
                }
            }
        }
    }
}

#[test]
fn all_that_ships_is_under_two_mebibytes() {
    let files = std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/src/games/mangala/engine/data"
    ));
    let bytes: u64 = files
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!((1..2 << 20).contains(&bytes));
}

#[tokio::test]
async fn endings_are_built_only_as_far_as_needed_and_only_a_repeatable_search_waits_for_them() {
    static RESIDENT: Resident = Resident::new(Leftover::Owner);
    assert_eq!(RESIDENT.for_search(4, &mut unhurried()).stones, 4);
    let hurried = || {
        RESIDENT
            .for_search(7, &mut Budget::new(Instant::now(), &|| false))
            .stones
    };
    assert!((4..=7).contains(&hurried()));
    crate::testing::servers::until("the thread has built the rest", async || hurried() == 7).await;
}
