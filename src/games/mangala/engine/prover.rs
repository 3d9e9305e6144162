//! Proves leads, by searching to the endings with windows of no width. Estimates only order the moves.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::bounds::{Bounds, BoundsTable, Slot};
use super::endings::Endings;
use super::evaluation::{Evaluation, STONE};
use super::layout::{Layout, Step};
use super::numbering;
use crate::games::mangala::rules::Pit;
use crate::vocabulary::{Budget, OutOfTime};

/// A layout with fewer stones than this beyond the endings is proven too soon to be worth sharing out.
const SHARED_FROM: i32 = 6;
const CLAIMS: usize = 1021;
/// In eighths of a stone, tuned for the fewest positions searched.
const RATING_A_STONE_LEFT: i32 = 10;
const RATING_OF_EXTRA_TURN: i32 = 20;

/// A layout's lead, and every move that keeps it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solution {
    pub lead: i32,
    /// Ascending.
    pub best: Vec<Pit>,
}

/// Any number of threads may ask one prover the same question, and they share the work.
pub(crate) struct Prover<'a> {
    pub endings: &'a Endings,
    /// Any evaluation gives the same leads, and a better one gives them sooner.
    evaluation: &'a Evaluation,
    table: BoundsTable,
    /// The keys of layouts that some thread is searching, which the others leave till last (ABDADA).
    claims: [AtomicU64; CLAIMS],
}

impl<'a> Prover<'a> {
    pub fn new(endings: &'a Endings, evaluation: &'a Evaluation, table: BoundsTable) -> Prover<'a> {
        Prover {
            endings,
            evaluation,
            table,
            claims: std::array::from_fn(|_| AtomicU64::new(0)),
        }
    }

    /// `guesses` has every move with its likely lead, the best first.
    pub fn solve(
        &self,
        guesses: &[(Step, i32)],
        budget: &mut Budget,
    ) -> Result<Solution, OutOfTime> {
        let (first, guess) = &guesses[0];
        let mut lead = self.lead_by(first, *guess, budget)?;
        let mut best = vec![first.pit];
        for (step, _) in &guesses[1..] {
            if !self.reaches(step, lead, budget)? {
                continue;
            }
            let rival = self.lead_by(step, lead + 2, budget)?;
            if rival > lead {
                lead = rival;
                best.clear();
            }
            best.push(step.pit);
        }
        best.sort();
        Ok(Solution { lead, best })
    }

    /// The exact lead by that move. A nearer `guess` finds it sooner.
    pub fn lead_by(&self, step: &Step, guess: i32, budget: &mut Budget) -> Result<i32, OutOfTime> {
        let Bounds {
            mut lower,
            mut upper,
        } = self.known_by(step);
        // The leads that can come about lie two apart.
        let mut target = guess + (guess - lower).rem_euclid(2);
        while lower < upper {
            target = target.clamp(lower + 2, upper);
            let bound = self.follow(step, target, budget)?;
            if bound >= target {
                lower = bound;
            } else {
                upper = bound;
            }
        }
        Ok(lower)
    }

    /// Whether the lead by that move is at least `target`, which is odd exactly if that lead is.
    pub fn reaches(
        &self,
        step: &Step,
        target: i32,
        budget: &mut Budget,
    ) -> Result<bool, OutOfTime> {
        Ok(self.follow(step, target, budget)? >= target)
    }

    /// What is known so far of the lead by that move.
    #[inline]
    pub fn known_by(&self, step: &Step) -> Bounds {
        self.source(step.next).read_by(step)
    }

    #[inline]
    fn source(&self, layout: Layout) -> Source<'_> {
        match self.endings.find(layout) {
            Some(lead) => Source::Ending(lead),
            None => Source::Table(self.table.slot(layout)),
        }
    }

    /// A bound on the lead by that move: a lower one if it reaches `target`, else an upper one.
    #[inline]
    fn follow(&self, step: &Step, target: i32, budget: &mut Budget) -> Result<i32, OutOfTime> {
        // The opponent's aim is to hold the mover one possible lead short.
        let aim = if step.plays_again { target } else { target - 2 };
        Ok(step.lead(self.test(step.next, step.next_lead(aim), budget)?))
    }

    /// A bound on the layout's lead: a lower one if it reaches `target`, else an upper one.
    fn test(&self, layout: Layout, target: i32, budget: &mut Budget) -> Result<i32, OutOfTime> {
        let mut bounds = self.source(layout).read(layout);
        if bounds.lower >= target {
            return Ok(bounds.lower);
        }
        if bounds.upper < target {
            return Ok(bounds.upper);
        }
        budget.visit()?;
        let positions_before = budget.positions;
        let best = self.try_moves(layout, target, budget)?;
        if best >= target {
            bounds.lower = best;
        } else {
            bounds.upper = best;
        }
        self.table
            .slot(layout)
            .narrow(bounds, 1 + budget.positions - positions_before);
        Ok(best)
    }

    #[inline]
    fn try_moves(
        &self,
        layout: Layout,
        target: i32,
        budget: &mut Budget,
    ) -> Result<i32, OutOfTime> {
        let steps = layout.steps(self.endings.leftover);
        let sources: ArrayVec<Source<'_>, 6> =
            steps.iter().map(|step| self.source(step.next)).collect();
        // All are asked for before any is used, so that the waits for memory overlap.
        sources.iter().for_each(|source| source.touch());
        let known: ArrayVec<Bounds, 6> = steps
            .iter()
            .zip(sources)
            .map(|(step, source)| source.read_by(step))
            .collect();
        let mut best = known
            .iter()
            .fold(i32::MIN, |best, bounds| best.max(bounds.lower));
        if best >= target {
            return Ok(best);
        }

        let mut open: ArrayVec<&Step, 6> = ArrayVec::new();
        for (step, bounds) in steps.iter().zip(known) {
            if bounds.upper < target {
                best = best.max(bounds.upper);
            } else {
                open.push(step);
            }
        }
        self.order(&mut open);

        let is_shared = layout.stones() >= self.endings.stones as i32 + SHARED_FROM;
        let mut put_off: ArrayVec<&Step, 6> = ArrayVec::new();
        for (index, step) in open.into_iter().enumerate() {
            // The first move most often settles the matter, so all threads help with it.
            let bound = if is_shared && index > 0 {
                self.follow_unless_claimed(step, target, budget)?
            } else {
                Some(self.follow(step, target, budget)?)
            };
            match bound {
                Some(bound) if bound >= target => return Ok(bound),
                Some(bound) => best = best.max(bound),
                None => put_off.push(step),
            }
        }
        for step in put_off {
            best = best.max(self.follow(step, target, budget)?);
            if best >= target {
                break;
            }
        }
        Ok(best)
    }

    #[inline]
    fn order(&self, steps: &mut [&Step]) {
        if steps.len() < 2 {
            return;
        }
        let mut ratings = [0; 6];
        for step in steps.iter() {
            ratings[step.pit.index()] = self.rating(step);
        }
        steps.sort_unstable_by_key(|step| -ratings[step.pit.index()]);
    }

    /// Any move that is good enough will do, so one that leaves less to search comes before a better one.
    #[inline]
    fn rating(&self, step: &Step) -> i32 {
        let estimate = STONE * step.gain + step.for_mover(self.evaluation.estimate(step.next));
        let keeps_turn = i32::from(step.plays_again);
        estimate - RATING_A_STONE_LEFT * step.next.stones() + RATING_OF_EXTRA_TURN * keeps_turn
    }

    #[inline]
    fn follow_unless_claimed(
        &self,
        step: &Step,
        target: i32,
        budget: &mut Budget,
    ) -> Result<Option<i32>, OutOfTime> {
        let key = numbering::key(step.next);
        let claim = &self.claims[(key % CLAIMS as u64) as usize];
        if claim.swap(key, Relaxed) == key {
            return Ok(None);
        }
        let bound = self.follow(step, target, budget);
        claim.store(0, Relaxed);
        bound.map(Some)
    }
}

/// Where what is known of a layout lies.
#[derive(Clone, Copy)]
enum Source<'a> {
    Ending(&'a i8),
    Table(Slot<'a>),
}

impl Source<'_> {
    #[inline]
    fn touch(self) {
        match self {
            Source::Ending(lead) => _ = std::hint::black_box(*lead),
            Source::Table(slot) => slot.touch(),
        }
    }

    #[inline]
    fn read(self, layout: Layout) -> Bounds {
        match self {
            Source::Ending(&lead) => Bounds::exactly(lead.into()),
            Source::Table(slot) => slot.get().unwrap_or(Bounds::of_any(layout)),
        }
    }

    /// For the maker of the move that leads to the layout.
    #[inline]
    fn read_by(self, step: &Step) -> Bounds {
        let next = self.read(step.next);
        let (one, other) = (step.lead(next.lower), step.lead(next.upper));
        Bounds {
            lower: one.min(other),
            upper: one.max(other),
        }
    }
}
