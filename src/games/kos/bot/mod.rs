mod evaluation;
mod odds;
mod search;
#[cfg(test)]
mod tests;
mod threats;
mod valuation;

use rand::Rng;

use super::table::{Move, Table};
use crate::games::traits::Searchable;
use crate::vocabulary::{BotLevel, Budget, Ranking};

impl Searchable for Table {
    const REVIEW_POSITIONS: u64 = 6_000_000;

    fn choose(&self, level: BotLevel, budget: &mut Budget, rng: &mut impl Rng) -> Option<Move> {
        Some(move_of(search::choose(&self.position, level, budget, rng)))
    }

    fn rank(&self, budget: &mut Budget) -> Ranking<Move> {
        search::rank(&self.position, budget).map(move_of)
    }

    fn obvious_moves(&self) -> Vec<Move> {
        let obvious = search::obvious_plays(&self.position);
        obvious.into_iter().map(move_of).collect()
    }
}

fn move_of(play: search::Play) -> Move {
    play.map_or(Move::Waive, Move::from)
}
