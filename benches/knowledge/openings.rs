//! Makes Mangala's balanced openings: a few turns from the standard start, after which best play draws the
//! set, and the side to move has more than one move that holds the draw.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::book::PLAN;
use crate::games::mangala::engine::bounds::BoundsTable;
use crate::games::mangala::engine::evaluation::Evaluation;
use crate::games::mangala::engine::layout::{Layout, Step};
use crate::games::mangala::engine::numbering;
use crate::games::mangala::engine::solver::Solver;
use crate::games::mangala::rules::{Leftover, Position, Rules};
use crate::vocabulary::Budget;

const OPENINGS: usize = 256;
/// Each side gets as many, so the side that starts the set also makes the first choice.
const TURNS: usize = 6;
/// So that most of the set is still to be played.
const FEWEST_STONES: i32 = 36;
const CANDIDATES_AT_ONCE: usize = 256;

#[derive(Clone)]
struct Opening {
    /// As `meydan solve` prints a line.
    text: String,
    layout: Layout,
    /// What the mover's store holds beyond the opponent's.
    surplus: i32,
}

pub fn make(leftover: Leftover) -> Vec<u8> {
    let endings = PLAN.build_endings(leftover);
    let table = BoundsTable::of_bytes(PLAN.table_bytes).expect("enough memory");
    let solver = Solver::new(&endings, Evaluation::learnt(leftover), table, &|_| {});

    let mut candidates = all_openings(leftover);
    // Shuffled, but the same way each time.
    candidates.sort_by_key(|it| numbering::key(it.layout).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut lines: Vec<String> = Vec::new();
    for some in candidates.chunks(CANDIDATES_AT_ONCE) {
        let balanced = some.par_iter().filter(|it| is_balanced(it, &solver));
        lines.par_extend(balanced.map(|it| format!("{}\n", it.text.trim_end())));
        println!("{} of {OPENINGS} openings", lines.len());
        if lines.len() >= OPENINGS {
            break;
        }
    }
    lines[..OPENINGS].sort();
    lines[..OPENINGS].concat().into()
}

/// One for each layout that they can lead to.
fn all_openings(leftover: Leftover) -> Vec<Opening> {
    let mut openings = vec![Opening {
        text: String::new(),
        layout: Layout::of(&Position::new(Rules::default())),
        surplus: 0,
    }];
    for _ in 0..TURNS {
        let mut seen: HashSet<Layout> = HashSet::new();
        let longer = openings.iter().flat_map(|it| it.with_each_turn(leftover));
        openings = longer.filter(|it| seen.insert(it.layout)).collect();
    }
    openings
}

impl Opening {
    fn with_each_turn(&self, leftover: Leftover) -> Vec<Opening> {
        let mut steps = self.layout.steps(leftover);
        steps.retain(|step| step.next.stones() >= FEWEST_STONES);
        let finish_turn = |step: &Step| match step.plays_again {
            true => self.with(step, '-').with_each_turn(leftover),
            false => vec![self.with(step, ' ')],
        };
        steps.iter().flat_map(finish_turn).collect()
    }

    fn with(&self, step: &Step, separator: char) -> Opening {
        Opening {
            text: format!("{}{}{separator}", self.text, step.pit),
            layout: step.next,
            surplus: step.for_mover(self.surplus + step.gain),
        }
    }
}

fn is_balanced(opening: &Opening, solver: &Solver) -> bool {
    let (guesses, level) = (solver.guesses(opening.layout), -opening.surplus);
    // An estimate only spares the proofs that are unlikely to succeed.
    let looks_level = guesses
        .iter()
        .filter(|(_, guess)| guess.abs_diff(level) <= 1);
    if looks_level.count() < 2 || guesses[0].1 > level + 1 {
        return false;
    }
    let budget = &mut Budget::of_positions(u64::MAX, &|| false);
    let solution = solver.prover.solve(&guesses, budget).expect("no limit");
    solution.lead == level && solution.best.len() > 1
}
