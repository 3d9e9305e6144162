//! Searches the orders in which a turn's rights can be spent.

use std::collections::HashMap;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::evaluation::LEARNT;
use super::valuation::Valuation;
use crate::games::kos::rules::{Ending, Move, Position};
use crate::vocabulary::{BotLevel, Budget, OutOfTime, Ranking, Side};

/// A bot stops waiving after this many quiet turns, or a quarter of the limit, so its games end.
const MOST_WAITING: u16 = 24;
const POSITIONS_KEPT: usize = 100_000;

/// A move, or `None` to waive.
pub(crate) type Play = Option<Move>;

pub(crate) fn choose(
    position: &Position,
    level: BotLevel,
    budget: &mut Budget,
    rng: &mut impl Rng,
) -> Play {
    let valuation = match level {
        BotLevel::Easy | BotLevel::Medium => Valuation::Material,
        BotLevel::Hard => Valuation::Odds,
        BotLevel::Expert => Valuation::Learnt(&LEARNT),
    };
    choose_by(valuation, position, level, budget, rng)
}

/// Like [`choose`], with another valuation than the level's own.
pub(crate) fn choose_by(
    valuation: Valuation<'_>,
    position: &Position,
    level: BotLevel,
    budget: &mut Budget,
    rng: &mut impl Rng,
) -> Play {
    let mut plays: Vec<Play> = position.legal_moves().iter().copied().map(Some).collect();
    plays.shuffle(rng);
    let most_waiting = MOST_WAITING.min(position.rules().quiet_turn_limit / 4);
    let waives = matches!(level, BotLevel::Hard | BotLevel::Expert)
        && position.may_waive()
        && position.quiet_turns() < most_waiting;
    plays.extend(waives.then_some(None));
    let depth = match level {
        _ if plays.len() < 2 => return plays.pop()?,
        BotLevel::Easy if rng.random_bool(0.6) => return plays.pop()?,
        BotLevel::Easy => 1,
        _ => u32::MAX,
    };
    let ranking = Search::new(position, waives, valuation, budget).deepen(position, plays, depth);
    ranking.moves[0].play
}

pub(crate) fn rank(position: &Position, budget: &mut Budget) -> Ranking<Play> {
    rank_by(Valuation::Learnt(&LEARNT), position, u32::MAX, budget)
}

pub(crate) fn obvious_plays(position: &Position) -> Vec<Play> {
    let budget = &mut Budget::of_positions(u64::MAX, &|| false);
    let ranked = rank_by(Valuation::Material, position, 2, budget).moves;
    let best = ranked.iter().filter(|it| it.score >= ranked[0].score);
    best.map(|it| it.play).collect()
}

fn rank_by(
    valuation: Valuation<'_>,
    position: &Position,
    most_depth: u32,
    budget: &mut Budget,
) -> Ranking<Play> {
    let waives = position.may_waive();
    let plays = position
        .legal_moves()
        .iter()
        .copied()
        .map(Some)
        .chain(waives.then_some(None))
        .collect();
    Search::new(position, waives, valuation, budget).deepen(position, plays, most_depth)
}

#[derive(Clone, Copy)]
struct Worth {
    ers: f32,
    /// This turn can capture every enemy er.
    wins: bool,
}

struct Search<'a, 'b> {
    seat: u8,
    waives: bool,
    valuation: Valuation<'a>,
    /// Different orders mostly reach the same positions.
    seen: HashMap<Position, Worth>,
    budget: &'a mut Budget<'b>,
}

impl<'a, 'b> Search<'a, 'b> {
    fn new(
        position: &Position,
        waives: bool,
        valuation: Valuation<'a>,
        budget: &'a mut Budget<'b>,
    ) -> Self {
        Search {
            seat: position.seat().unwrap_or(1),
            waives,
            valuation,
            seen: HashMap::new(),
            budget,
        }
    }

    fn deepen(&mut self, position: &Position, plays: Vec<Play>, most_depth: u32) -> Ranking<Play> {
        let mut ranking = Ranking::unscored(plays);
        for depth in 1..=most_depth.min(position.rights().iter().count() as u32) {
            self.seen.clear();
            let mut deeper = Ranking {
                depth,
                ..ranking.clone()
            };
            for scored in &mut deeper.moves {
                let Ok(worth) = self.after(position, scored.play, depth - 1) else {
                    return ranking;
                };
                (scored.score, scored.exact) = (worth.ers.into(), worth.wins);
            }
            deeper.sort();
            ranking = deeper;
        }
        ranking
    }

    fn after(&mut self, before: &Position, play: Play, depth: u32) -> Result<Worth, OutOfTime> {
        let mut position = *before;
        match play {
            Some(legal) => position.play(legal.from, legal.to).map(drop),
            None => position.waive().map(drop),
        }
        .expect("a legal play");
        if depth == 0 || position.rights().is_empty() {
            let ers = self.valuation.value(&position, self.seat);
            return Ok(Worth {
                ers,
                wins: position.ending() == Some(Ending::Won(Side::of_seat(self.seat))),
            });
        }
        if let Some(&known) = self.seen.get(&position) {
            return Ok(known);
        }
        let mut best = Worth {
            ers: f32::MIN,
            wins: false,
        };
        for play in position
            .legal_moves()
            .iter()
            .copied()
            .map(Some)
            .chain(self.waives.then_some(None))
        {
            self.budget.visit()?;
            let worth = self.after(&position, play, depth - 1)?;
            if worth.ers > best.ers {
                best = worth;
            }
        }
        if self.seen.len() < POSITIONS_KEPT {
            self.seen.insert(position, best);
        }
        Ok(best)
    }
}
