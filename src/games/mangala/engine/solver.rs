//! Proofs without a limit of time, on all of rayon's threads.

use std::sync::OnceLock;

use super::bounds::BoundsTable;
use super::endings::Endings;
use super::estimator::Estimator;
use super::evaluation::Evaluation;
use super::layout::{Layout, Step};
use super::prover::Prover;
use crate::games::mangala::rules::Leftover;
use crate::vocabulary::{Budget, OutOfTime};

/// How to share memory between the two tables.
#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    pub ending_stones: usize,
    pub table_bytes: u64,
}

impl Plan {
    /// Larger endings than these take longer to build than they save.
    pub fn within(bytes: u64, layout: Layout) -> Plan {
        let stones = layout.stones() as usize;
        let fits = |&size: &usize| Endings::bytes(size) <= bytes / 2;
        let ending_stones = (0..=stones * 2 / 5).rfind(fits).unwrap_or(0);
        let useful_bytes = 1 << (20 + 2 * (stones - ending_stones) / 5);
        Plan {
            ending_stones,
            table_bytes: bytes
                .saturating_sub(Endings::bytes(ending_stones))
                .min(useful_bytes),
        }
    }

    pub fn build_endings(&self, leftover: Leftover) -> Endings {
        let mut endings = Endings::empty(leftover);
        while endings.stones < self.ending_stones {
            endings.grow_in_parallel();
        }
        endings
    }
}

pub(crate) struct Solver<'a> {
    pub prover: Prover<'a>,
    evaluation: &'a Evaluation,
    /// Hears of positions as they are searched.
    on_work: &'a (dyn Fn(u64) + Sync),
}

impl<'a> Solver<'a> {
    pub fn new(
        endings: &'a Endings,
        evaluation: &'a Evaluation,
        table: BoundsTable,
        on_work: &'a (dyn Fn(u64) + Sync),
    ) -> Solver<'a> {
        Solver {
            prover: Prover::new(endings, evaluation, table),
            evaluation,
            on_work,
        }
    }

    /// Every move with its likely lead, the best first.
    pub fn guesses(&self, layout: Layout) -> Vec<(Step, i32)> {
        let budget = &mut Budget::of_positions(u64::MAX, &|| false);
        let mut estimator = Estimator::new(self.prover.endings, self.evaluation, 0);
        estimator.guesses(layout, budget).expect("no limit")
    }

    pub fn lead_by(&self, step: &Step, guess: i32) -> i32 {
        self.together(|budget| self.prover.lead_by(step, guess, budget))
    }

    /// Best play by both sides to the end of the set, from a layout whose lead is known.
    pub fn best_line(&self, mut layout: Layout, mut lead: i32) -> Vec<Step> {
        let mut line = Vec::new();
        while layout.stones() > 0 {
            let mut steps: Vec<Step> = self
                .guesses(layout)
                .into_iter()
                .map(|(step, _)| step)
                .collect();
            steps.sort_by_cached_key(|step| self.prover.known_by(step).lower < lead);
            let keeps_lead =
                |step: &Step| self.together(|budget| self.prover.reaches(step, lead, budget));
            let step = steps
                .into_iter()
                .find(keeps_lead)
                .expect("some move has the lead");
            (layout, lead) = (step.next, step.next_lead(lead));
            line.push(step);
        }
        line
    }

    /// Every thread runs the proof, until one of them has the answer.
    fn together<T: Send + Sync>(
        &self,
        prove: impl Fn(&mut Budget) -> Result<T, OutOfTime> + Sync,
    ) -> T {
        let answer = OnceLock::new();
        rayon::broadcast(|_| {
            let is_answered = || {
                (self.on_work)(Budget::CHECK_EVERY);
                answer.get().is_some()
            };
            let budget = &mut Budget::of_positions(u64::MAX, &is_answered);
            if let Ok(found) = prove(budget) {
                let _ = answer.set(found);
            }
            (self.on_work)(budget.positions % Budget::CHECK_EVERY);
        });
        answer.into_inner().expect("only an answer stops a thread")
    }
}
