//! Makes Mangala's opening book: the large layouts that the expert can meet on either side, if it
//! plays only best moves from the standard start.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::games::mangala::engine::book;
use crate::games::mangala::engine::bounds::BoundsTable;
use crate::games::mangala::engine::evaluation::Evaluation;
use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::engine::prover::Solution;
use crate::games::mangala::engine::solver::{Plan, Solver};
use crate::games::mangala::rules::{Leftover, Position, Rules};
use crate::vocabulary::Budget;

pub const PLAN: Plan = Plan {
    ending_stones: 22,
    table_bytes: 2 << 30,
};
const EARLY_LAYOUTS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Visit {
    layout: Layout,
    is_experts_turn: bool,
}

pub fn make(leftover: Leftover) -> Vec<u8> {
    let endings = PLAN.build_endings(leftover);
    let table = BoundsTable::of_bytes(PLAN.table_bytes).expect("enough memory");
    let solver = Solver::new(&endings, Evaluation::learnt(leftover), table, &|_| {});
    let solve = |layout: Layout| {
        let budget = &mut Budget::of_positions(u64::MAX, &|| false);
        (
            layout,
            solver
                .prover
                .solve(&solver.guesses(layout), budget)
                .unwrap(),
        )
    };

    let layout = Layout::of(&Position::new(Rules::default()));
    let mut visits = Vec::from([true, false].map(|is_experts_turn| Visit {
        layout,
        is_experts_turn,
    }));
    let mut seen: HashSet<Visit> = HashSet::new();
    let mut solutions: HashMap<Layout, Solution> = HashMap::new();
    for _ in 0..=Reach::under(leftover).most_moves {
        if visits.is_empty() {
            break;
        }
        // The opponent's own layouts count only for the first moves, which analysis is often asked about.
        let is_early = solutions.len() < EARLY_LAYOUTS;
        let wanted = visits
            .iter()
            .filter(|visit| visit.is_experts_turn || is_early);
        let mut unsolved: Vec<Layout> = wanted.map(|visit| visit.layout).collect();
        unsolved.retain(|layout| !solutions.contains_key(layout));
        println!("solving {} more layouts", unsolved.len());
        solutions.par_extend(unsolved.into_iter().par_bridge().map(solve));

        let onward = visits
            .iter()
            .flat_map(|visit| next_visits(visit, &solutions, leftover));
        visits = onward.filter(|&visit| seen.insert(visit)).collect();
    }

    let entries = solutions
        .iter()
        .map(|(&layout, solution)| book::entry(layout, solution));
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    entries.concat()
}

fn next_visits(
    visit: &Visit,
    solutions: &HashMap<Layout, Solution>,
    leftover: Leftover,
) -> Vec<Visit> {
    let mut steps = visit.layout.steps(leftover);
    steps.retain(|step| step.next.stones() >= Reach::under(leftover).fewest_stones);
    steps
        .retain(|step| !visit.is_experts_turn || solutions[&visit.layout].best.contains(&step.pit));
    let visits = steps.iter().map(|step| Visit {
        layout: step.next,
        is_experts_turn: visit.is_experts_turn == step.plays_again,
    });
    visits.collect()
}

/// How far a book goes.
struct Reach {
    fewest_stones: i32,
    most_moves: usize,
}

impl Reach {
    fn under(leftover: Leftover) -> Reach {
        match leftover {
            // With fewer stones the expert nearly always has a proof within its second.
            Leftover::Owner => Reach {
                fewest_stones: 38,
                most_moves: usize::MAX,
            },
            // So many moves tie that a book which went as far would be many times larger.
            Leftover::EmptySide => Reach {
                fewest_stones: 41,
                most_moves: 10,
            },
        }
    }
}
