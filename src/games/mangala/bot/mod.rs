mod expert;
mod search;
#[cfg(test)]
mod tests;

use rand::Rng;

use super::Match;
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
}
