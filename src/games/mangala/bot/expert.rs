//! The expert bot, and the scores behind analysis and reviews.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::games::mangala::engine::judge::Judge;
use crate::games::mangala::engine::layout::{Layout, Step};
use crate::games::mangala::rules::{Pit, Position};
use crate::vocabulary::{Budget, Ranking};

const PERCENT_FOR_GUESS: u32 = 4;
/// A share of the replies is counted in sixtieths, which any number of pits divides.
const ALL_REPLIES: usize = 60;

pub(crate) fn rank(position: &Position, budget: &mut Budget) -> Ranking<Pit> {
    let layout = Layout::of(position);
    let mut ranking = Judge::of(layout, position.rules().leftover, budget).rank(layout, budget);
    for scored in &mut ranking.moves {
        scored.score += f64::from(stored_lead(position));
    }
    ranking
}

pub(crate) fn choose(position: &Position, budget: &mut Budget, rng: &mut impl Rng) -> Option<Pit> {
    let (layout, leftover) = (Layout::of(position), position.rules().leftover);
    let mut steps = layout.steps(leftover);
    if steps.len() < 2 {
        return Some(steps.first()?.pit);
    }
    steps.shuffle(rng);
    let mut judge = Judge::of(layout, leftover, budget);
    // A long proof may have to give way to other bots, so there is a good guess before it starts.
    let mut depth = 0;
    if !judge.is_quick_to_solve(layout) {
        depth = budget.spend_percent(PERCENT_FOR_GUESS, |budget| {
            judge.promote_best(&mut steps, 0, budget)
        });
    }

    let Some(solution) = judge.solve(layout, budget) else {
        let is_proven_win = |step: &Step| judge.proven_floor(step) > Some(-stored_lead(position));
        if steps.iter().any(is_proven_win) {
            steps.retain(|step| is_proven_win(step));
        }
        if steps.len() > 1 {
            judge.promote_best(&mut steps, depth, budget);
        }
        return Some(steps[0].pit);
    };
    steps.retain(|step| solution.best.contains(&step.pit));
    steps.shuffle(rng);
    if stored_lead(position) + solution.lead < 0 && steps.len() > 1 {
        // A move whose replies could not be proven in time counts as middling.
        steps.sort_by_cached_key(|step| {
            ease_of_answer(step, &mut judge, budget).unwrap_or(ALL_REPLIES / 2)
        });
    }
    Some(steps[0].pit)
}

/// The share of the opponent's replies that keep its lead, after the hardest way to finish the turn.
/// `None` if that could not be proven in time.
fn ease_of_answer(step: &Step, judge: &mut Judge<'_>, budget: &mut Budget) -> Option<usize> {
    if step.next.stones() == 0 {
        return Some(ALL_REPLIES);
    }
    let (best, leftover) = (judge.solve(step.next, budget)?.best, judge.leftover);
    if !step.plays_again {
        return Some(ALL_REPLIES * best.len() / step.next.pits().len());
    }
    let sequels = best.into_iter().map(|pit| step.next.step(pit, leftover));
    sequels
        .filter_map(|sequel| ease_of_answer(&sequel, judge, budget))
        .min()
}

fn stored_lead(position: &Position) -> i32 {
    let store = |side| i32::from(position.row(side).store);
    position
        .to_move()
        .map_or(0, |side| store(side) - store(!side))
}
