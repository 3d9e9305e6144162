//! Alpha-beta to a limited depth, for layouts too large to prove. Leads are in eighths of a stone.

use arrayvec::ArrayVec;

use super::endings::Endings;
use super::evaluation::{Evaluation, STONE};
use super::layout::{Layout, Step};
use super::transpositions::{Entry, Transpositions};
use crate::vocabulary::{Budget, OutOfTime};

pub(crate) const BEYOND_ANY: i32 = 60 * STONE;
/// A move is not searched if its first sight lies this far outside the window, and further for each
/// move of depth. Like the next, it is tuned for the share of proven best moves found.
const DOUBT: i32 = 2 * STONE;
const DOUBT_A_MOVE: i32 = 3;
/// A move that looks worse than the best is searched one move less deep, and one less for each of these.
const SHORTFALL_A_MOVE: i32 = 12;
/// Enough for a guess that saves a proof more than it costs.
const GUESSING_DEPTH: u8 = 8;

pub(crate) struct Estimator<'a> {
    endings: &'a Endings,
    evaluation: &'a Evaluation,
    table: Transpositions,
}

/// A move, with its lead at first sight.
struct Candidate {
    step: Step,
    glance: i32,
    is_exact: bool,
}

impl<'a> Estimator<'a> {
    pub fn new(endings: &'a Endings, evaluation: &'a Evaluation, positions: u64) -> Estimator<'a> {
        Estimator {
            endings,
            evaluation,
            table: Transpositions::for_search_of(positions),
        }
    }

    /// The lead by that move, looking `depth` moves ahead with it. At depth 1 it never fails.
    /// An answer of `floor` or less is only an upper bound.
    pub fn lead_by(
        &mut self,
        step: &Step,
        depth: u8,
        floor: i32,
        budget: &mut Budget,
    ) -> Result<i32, OutOfTime> {
        let candidate = self.candidate(*step);
        if floor > -BEYOND_ANY {
            let bound = self.follow(&candidate, depth, (floor, floor + 1), budget)?;
            if bound <= floor {
                return Ok(bound);
            }
        }
        self.follow(&candidate, depth, (floor, BEYOND_ANY), budget)
    }

    /// Every move with its likely lead in whole stones, the best first.
    pub fn guesses(
        &mut self,
        layout: Layout,
        budget: &mut Budget,
    ) -> Result<Vec<(Step, i32)>, OutOfTime> {
        let mut guesses = Vec::new();
        for step in layout.steps(self.endings.leftover) {
            guesses.push((
                step,
                self.lead_by(&step, GUESSING_DEPTH, -BEYOND_ANY, budget)?,
            ));
        }
        guesses.sort_by_key(|&(_, lead)| -lead);
        Ok(guesses
            .into_iter()
            .map(|(step, lead)| (step, lead / STONE))
            .collect())
    }

    #[inline]
    fn candidate(&self, step: Step) -> Candidate {
        let exact = self.endings.lead(step.next).map(|lead| STONE * lead);
        let next_lead = exact.unwrap_or_else(|| self.evaluation.estimate(step.next));
        Candidate {
            step,
            glance: STONE * step.gain + step.for_mover(next_lead),
            is_exact: exact.is_some(),
        }
    }

    #[inline]
    fn follow(
        &mut self,
        candidate: &Candidate,
        depth: u8,
        (alpha, beta): (i32, i32),
        budget: &mut Budget,
    ) -> Result<i32, OutOfTime> {
        let Candidate {
            step,
            glance,
            is_exact,
        } = *candidate;
        let doubt = DOUBT + DOUBT_A_MOVE * i32::from(depth);
        let is_clear = glance + doubt <= alpha || glance - doubt >= beta;
        if is_exact || depth <= 1 || is_clear {
            return Ok(glance);
        }
        let gain = STONE * step.gain;
        let window = if step.plays_again {
            (alpha - gain, beta - gain)
        } else {
            (gain - beta, gain - alpha)
        };
        Ok(gain + step.for_mover(self.search(step.next, depth - 1, window, budget)?))
    }

    /// The layout's lead if that lies within the window, or else a bound beyond it.
    fn search(
        &mut self,
        layout: Layout,
        depth: u8,
        (alpha, beta): (i32, i32),
        budget: &mut Budget,
    ) -> Result<i32, OutOfTime> {
        budget.visit()?;
        let known = self.table.get(layout);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
            let (lower, upper) = (i32::from(entry.lower), i32::from(entry.upper));
            if lower >= beta || lower == upper {
                return Ok(lower);
            }
            if upper <= alpha {
                return Ok(upper);
            }
        }

        let steps = layout
            .pits()
            .map(|pit| layout.step(pit, self.endings.leftover));
        let mut candidates: ArrayVec<Candidate, 6> =
            steps.map(|step| self.candidate(step)).collect();
        candidates.sort_by_key(|candidate| {
            let was_best = known.is_some_and(|entry| entry.best_pit == candidate.step.pit.number());
            (!was_best, -candidate.glance)
        });

        let first = &candidates[0];
        let mut best = self.follow(first, depth, (alpha, beta), budget)?;
        let mut best_pit = first.step.pit;
        for candidate in &candidates[1..] {
            if best >= beta {
                break;
            }
            let floor = alpha.max(best);
            let reduction = 1 + (floor - candidate.glance).max(0) / SHORTFALL_A_MOVE;
            let reduced = depth.saturating_sub(reduction as u8);
            let mut lead = self.follow(candidate, reduced, (floor, floor + 1), budget)?;
            if lead > floor && (reduced < depth || lead < beta) {
                lead = self.follow(candidate, depth, (floor, beta), budget)?;
            }
            if lead > best {
                best = lead;
                if lead > alpha {
                    best_pit = candidate.step.pit;
                }
            }
        }

        let entry = Entry {
            lower: if best > alpha { best } else { -BEYOND_ANY } as i16,
            upper: if best < beta { best } else { BEYOND_ANY } as i16,
            depth,
            best_pit: best_pit.number(),
        };
        self.table.put(layout, entry);
        Ok(best)
    }
}
