//! Scores a layout's moves within a budget: from the book or by proof where it can, else by estimate.

use super::book::Book;
use super::bounds::BoundsTable;
use super::endings::Endings;
use super::estimator::{BEYOND_ANY, Estimator};
use super::evaluation::{Evaluation, STONE};
use super::layout::{Layout, Step};
use super::prover::{Prover, Solution};
use super::resident::Resident;
use crate::games::mangala::rules::{Leftover, Pit};
use crate::vocabulary::{Budget, OutOfTime, Ranking, Scored};

/// The rest is kept for an estimate, in case the proof does not end.
const PERCENT_FOR_PROOF: u32 = 75;
/// In positions searched.
const QUICK_PROOF: u64 = 10_000;
const MOST_TABLE_BYTES: u64 = 16 << 20;
/// Longer than a set lasts between good players.
const MOST_DEPTH: u8 = 100;

pub(crate) struct Judge<'a> {
    pub leftover: Leftover,
    book: Book<'a>,
    endings: &'a Endings,
    estimator: Estimator<'a>,
    /// Made for the first proof, since most of a game needs none.
    prover: Option<Prover<'a>>,
}

/// A move's lead, in eighths of a stone.
#[derive(Clone, Copy)]
struct Verdict {
    step: Step,
    lead: i32,
    is_exact: bool,
}

impl<'a> Judge<'a> {
    /// With all that the process knows, for that layout and those that follow from it.
    pub fn of(layout: Layout, leftover: Leftover, budget: &mut Budget) -> Judge<'static> {
        let endings = Resident::of(leftover).for_search(layout.stones() as usize, budget);
        Judge::new(Book::of(leftover), endings, budget)
    }

    pub fn new(book: Book<'a>, endings: &'a Endings, budget: &Budget) -> Judge<'a> {
        let evaluation = Evaluation::learnt(endings.leftover);
        Judge {
            leftover: endings.leftover,
            book,
            endings,
            estimator: Estimator::new(endings, evaluation, budget.positions_left() / 4),
            prover: None,
        }
    }

    /// Each move's lead, in stones.
    pub fn rank(&mut self, layout: Layout, budget: &mut Budget) -> Ranking<Pit> {
        let steps = layout.steps(self.leftover);
        let mut verdicts: Vec<Verdict> = steps
            .into_iter()
            .map(|step| self.at_sight(step, budget))
            .collect();
        let in_book = self.book.solution(layout);
        if let Some(Solution { lead, best }) = &in_book {
            for verdict in verdicts
                .iter_mut()
                .filter(|each| best.contains(&each.step.pit))
            {
                (verdict.lead, verdict.is_exact) = (STONE * lead, true);
            }
        }
        let mut depth = 1;
        if self.may_prove(layout, budget) && !verdicts.iter().all(|verdict| verdict.is_exact) {
            // What it proves before the budget ends is kept.
            let _ = budget.spend_percent(PERCENT_FOR_PROOF, |budget| {
                self.prove_each(layout, &mut verdicts, budget)
            });
        }
        while depth < MOST_DEPTH && !verdicts.iter().all(|verdict| verdict.is_exact) {
            let Ok(deeper) = self.estimate_each(&verdicts, depth + 1, budget) else {
                break;
            };
            (verdicts, depth) = (deeper, depth + 1);
        }

        if let Some(Solution { lead, .. }) = in_book {
            // Any move but the book's is proven to be worse, by two stones at least.
            for verdict in verdicts.iter_mut().filter(|each| !each.is_exact) {
                verdict.lead = verdict.lead.min(STONE * (lead - 2));
            }
        }

        let moves = verdicts.iter().map(|verdict| Scored {
            play: verdict.step.pit,
            score: f64::from(verdict.lead) / f64::from(STONE),
            exact: verdict.is_exact,
        });
        let mut ranking = Ranking {
            moves: moves.collect(),
            depth: depth.into(),
        };
        ranking.sort();
        ranking
    }

    /// `None` if the layout is not in the book, and the budget is too small to prove it.
    pub fn solve(&mut self, layout: Layout, budget: &mut Budget) -> Option<Solution> {
        if let Some(solution) = self.book.solution(layout) {
            return Some(solution);
        }
        if !self.may_prove(layout, budget) {
            return None;
        }
        budget.spend_percent(PERCENT_FOR_PROOF, |budget| {
            let guesses = self.estimator.guesses(layout, budget).ok()?;
            self.prover(layout, budget)?.solve(&guesses, budget).ok()
        })
    }

    /// Whether [`Judge::solve`] is likely to answer within a few milliseconds.
    pub fn is_quick_to_solve(&self, layout: Layout) -> bool {
        self.usual_proof(layout) <= QUICK_PROOF || self.book.solution(layout).is_some()
    }

    /// The least that the lead by that move can be, as far as any proof has got.
    pub fn proven_floor(&self, step: &Step) -> Option<i32> {
        Some(self.prover.as_ref()?.known_by(step).lower)
    }

    /// Brings the move with the best estimate to the front, and of equal ones keeps the earlier. It
    /// searches ever deeper than `depth_done`, and gives the depth that it finished.
    pub fn promote_best(&mut self, steps: &mut [Step], depth_done: u8, budget: &mut Budget) -> u8 {
        for depth in depth_done + 1..=MOST_DEPTH {
            let mut best = -BEYOND_ANY;
            for index in 0..steps.len() {
                let Ok(lead) = self.estimator.lead_by(&steps[index], depth, best, budget) else {
                    return depth - 1;
                };
                if lead > best {
                    best = lead;
                    steps[..=index].rotate_right(1);
                }
            }
        }
        MOST_DEPTH
    }

    fn at_sight(&mut self, step: Step, budget: &mut Budget) -> Verdict {
        let in_book = || Some(self.book.solution(step.next)?.lead);
        let proven = self.endings.lead(step.next).or_else(in_book);
        let mut estimate = || {
            self.estimator
                .lead_by(&step, 1, -BEYOND_ANY, budget)
                .expect("depth 1")
        };
        Verdict {
            step,
            lead: proven.map_or_else(&mut estimate, |lead| STONE * step.lead(lead)),
            is_exact: proven.is_some(),
        }
    }

    fn may_prove(&self, layout: Layout, budget: &Budget) -> bool {
        self.usual_proof(layout) <= budget.positions_left()
    }

    /// In positions searched. It grows by half with each stone beyond the endings.
    fn usual_proof(&self, layout: Layout) -> u64 {
        let beyond = (layout.stones() as usize).saturating_sub(self.endings.stones);
        (0..beyond).fold(100, |positions, _| positions * 3 / 2)
    }

    fn prover(&mut self, layout: Layout, budget: &Budget) -> Option<&Prover<'a>> {
        if self.prover.is_none() {
            let positions = budget.positions_left().min(256 * self.usual_proof(layout));
            let table = BoundsTable::of_bytes((8 * positions).min(MOST_TABLE_BYTES))?;
            self.prover = Some(Prover::new(
                self.endings,
                Evaluation::learnt(self.leftover),
                table,
            ));
        }
        self.prover.as_ref()
    }

    fn prove_each(
        &mut self,
        layout: Layout,
        verdicts: &mut [Verdict],
        budget: &mut Budget,
    ) -> Result<(), OutOfTime> {
        let guesses = self.estimator.guesses(layout, budget)?;
        let prover = self.prover(layout, budget).ok_or(OutOfTime)?;
        for (step, guess) in guesses {
            let is_open =
                |verdict: &&mut Verdict| verdict.step.pit == step.pit && !verdict.is_exact;
            if let Some(verdict) = verdicts.iter_mut().find(is_open) {
                verdict.lead = STONE * prover.lead_by(&step, guess, budget)?;
                verdict.is_exact = true;
            }
        }
        Ok(())
    }

    fn estimate_each(
        &mut self,
        verdicts: &[Verdict],
        depth: u8,
        budget: &mut Budget,
    ) -> Result<Vec<Verdict>, OutOfTime> {
        let mut deeper = verdicts.to_vec();
        for verdict in deeper.iter_mut().filter(|verdict| !verdict.is_exact) {
            verdict.lead = self
                .estimator
                .lead_by(&verdict.step, depth, -BEYOND_ANY, budget)?;
        }
        Ok(deeper)
    }
}
