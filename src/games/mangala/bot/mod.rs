mod expert;
mod search;
#[cfg(test)]
mod tests;

use rand::Rng;

use super::Match;
use super::engine::layout::{Layout, Step};
use super::rules::Pit;
use crate::games::traits::Searchable;
use crate::vocabulary::{BotLevel, Budget, Ranking};

impl Searchable for Match {
    const REVIEW_POSITIONS: u64 = 3_500_000;

    fn choose(&self, level: BotLevel, budget: &mut Budget, rng: &mut impl Rng) -> Option<Pit> {
        match level {
            BotLevel::Expert => expert::choose(&self.position, budget, rng),
            _ => search::choose(&self.position, level, budget, rng),
        }
    }

    fn rank(&self, budget: &mut Budget) -> Ranking<Pit> {
        expert::rank(&self.position, budget)
    }

    fn obvious_moves(&self) -> Vec<Pit> {
        let leftover = self.position.rules().leftover;
        let gain_of_two_moves = |step: &Step| {
            let gains = step.next.steps(leftover).into_iter().map(|next| next.gain);
            step.lead(gains.max().unwrap_or(0))
        };
        let mut steps = Layout::of(&self.position).steps(leftover);
        let most = steps.iter().map(gain_of_two_moves).max();
        steps.retain(|step| Some(gain_of_two_moves(step)) == most);
        steps.iter().map(|step| step.pit).collect()
    }
}
