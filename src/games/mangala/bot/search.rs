//! The easy, medium and hard bots: iterative-deepening alpha-beta with a hand-made estimate. A position's
//! value is what its mover will still gain on the opponent.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::engine::transpositions::{Entry, Transpositions};
use crate::games::mangala::rules::{Leftover, Pit, Position};
use crate::vocabulary::{BotLevel, Budget, OutOfTime, Ranking, Side};

/// The depth of a value that rests on no estimate.
const PROVEN: u8 = u8::MAX;
/// Values are in eighths of a stone.
const STONE: i16 = 8;
const BEYOND_ANY: i16 = 60 * STONE;
/// With this few stones in play, a search straight to the end is quicker than deepening.
const SOLVABLE_STONES: u32 = 14;
const DEPTH_BEFORE_SOLVING: u8 = 8;

pub(crate) fn choose(
    position: &Position,
    level: BotLevel,
    budget: &mut Budget,
    rng: &mut impl Rng,
) -> Option<Pit> {
    let mut pits: Vec<Pit> = position.legal_pits().collect();
    pits.shuffle(rng);
    let depth = match level {
        _ if pits.len() < 2 => return pits.pop(),
        BotLevel::Easy if rng.random_bool(0.6) => return pits.pop(),
        BotLevel::Easy => 1,
        BotLevel::Medium => 2,
        _ => PROVEN,
    };
    Some(deepen(position, pits, depth, budget).moves[0].play)
}

/// Only the first move's score is more than an upper bound.
fn deepen(
    position: &Position,
    pits: Vec<Pit>,
    most_depth: u8,
    budget: &mut Budget,
) -> Ranking<Pit> {
    let mut ranking = Ranking::unscored(pits);
    let Some(side) = position.to_move() else {
        return ranking;
    };
    let table = Transpositions::for_search_of(if most_depth == PROVEN {
        budget.positions_left()
    } else {
        0
    });
    let mut search = Search {
        table,
        budget,
        estimates: 0,
    };
    let is_solvable =
        position.row(side).in_play() + position.row(!side).in_play() <= SOLVABLE_STONES;

    for depth in 1..=most_depth {
        let depth = if is_solvable && depth > DEPTH_BEFORE_SOLVING {
            PROVEN
        } else {
            depth
        };
        let (mut deeper, mut best) = (ranking.clone(), -BEYOND_ANY);
        for scored in &mut deeper.moves {
            let (estimates, child) = (search.estimates, Child::of(position, side, scored.play));
            let Ok(gain) = search.bisect(&child, side, depth, best) else {
                return ranking;
            };
            best = best.max(gain);
            scored.score = f64::from(lead(position, side) + gain) / f64::from(STONE);
            scored.exact = search.estimates == estimates;
        }
        deeper.sort();
        ranking = deeper;
        if ranking.moves.iter().all(|scored| scored.exact) {
            break;
        }
    }
    ranking
}

#[inline]
fn lead(position: &Position, side: Side) -> i16 {
    STONE * (i16::from(position.row(side).store) - i16::from(position.row(!side).store))
}

struct Child {
    position: Position,
    pit: Pit,
    gain: i16,
}

impl Child {
    #[inline]
    fn of(parent: &Position, side: Side, pit: Pit) -> Child {
        let mut position = *parent;
        position.sow(pit).expect("a legal pit");
        Child {
            gain: lead(&position, side) - lead(parent, side),
            position,
            pit,
        }
    }
}

struct Search<'a, 'b> {
    table: Transpositions,
    budget: &'a mut Budget<'b>,
    /// Counts each use of an estimate. A search that adds none to it is a proof.
    estimates: u64,
}

impl Search<'_, '_> {
    /// A root move's gain, or an upper bound if that is no more than `alpha`. Narrow windows cut
    /// far more of the tree than one wide one, and the table keeps what each of them found.
    fn bisect(
        &mut self,
        child: &Child,
        side: Side,
        depth: u8,
        alpha: i16,
    ) -> Result<i16, OutOfTime> {
        let (mut lower, mut upper, mut guess) = (
            -BEYOND_ANY,
            BEYOND_ANY,
            if alpha > -BEYOND_ANY {
                alpha
            } else {
                child.gain
            },
        );
        if depth == 1 {
            self.estimates += u64::from(child.position.to_move().is_some());
            return Ok(child.gain + estimate_for(&child.position, side));
        }
        while lower < upper && upper > alpha {
            let beta = if guess == lower || guess == alpha {
                guess + 1
            } else {
                guess
            };
            guess = self.gain(child, side, depth, beta)?;
            *(if guess < beta { &mut upper } else { &mut lower }) = guess;
        }
        Ok(guess)
    }

    /// A bound on what `side` gains from this move on: a lower one if it reaches `beta`.
    #[inline]
    fn gain(&mut self, child: &Child, side: Side, depth: u8, beta: i16) -> Result<i16, OutOfTime> {
        let depth = if depth == PROVEN { PROVEN } else { depth - 1 };
        Ok(match child.position.to_move() {
            None => child.gain,
            Some(mover) if mover == side => {
                child.gain + self.test(&child.position, side, depth, beta - child.gain)?
            }
            Some(mover) => {
                child.gain - self.test(&child.position, mover, depth, child.gain - beta + 1)?
            }
        })
    }

    /// A bound on the position's value: a lower one if it reaches `beta`, else an upper one.
    fn test(
        &mut self,
        position: &Position,
        side: Side,
        depth: u8,
        beta: i16,
    ) -> Result<i16, OutOfTime> {
        self.budget.visit()?;
        let (own, opposing) = (position.row(side), position.row(!side));
        let at_stake = STONE * (own.in_play() + opposing.in_play()) as i16;
        if at_stake < beta || -at_stake >= beta {
            return Ok(if at_stake < beta { at_stake } else { -at_stake });
        }
        if depth == 0 {
            self.estimates += 1;
            return Ok(estimate_for(position, side));
        }
        let layout = Layout::of(position);
        let known = self.table.get(layout);
        if let Some(entry) = known
            .filter(|entry| entry.depth >= depth && (entry.lower >= beta || entry.upper < beta))
        {
            self.estimates += u64::from(entry.depth != PROVEN);
            return Ok(if entry.lower >= beta {
                entry.lower
            } else {
                entry.upper
            });
        }

        let mut children: ArrayVec<Child, 6> = position
            .legal_pits()
            .map(|pit| Child::of(position, side, pit))
            .collect();
        children.sort_unstable_by_key(|child| {
            let was_best = known.is_some_and(|entry| entry.best_pit == child.pit.number());
            let plays_again = child.position.to_move() == Some(side);
            -(1000 * i16::from(was_best)
                + 2 * STONE * i16::from(plays_again)
                + child.gain
                + estimate_for(&child.position, side))
        });
        let (estimates, mut best, mut best_pit) = (self.estimates, -BEYOND_ANY, 0);
        for child in &children {
            let gain = self.gain(child, side, depth, beta)?;
            if gain > best {
                (best, best_pit) = (gain, child.pit.number());
            }
            if best >= beta {
                break;
            }
        }

        let depth = if self.estimates == estimates {
            PROVEN
        } else {
            depth
        };
        let (lower, upper) = known
            .filter(|entry| entry.depth == depth)
            .map_or((-at_stake, at_stake), |e| (e.lower, e.upper));
        let (lower, upper) = if best >= beta {
            (best, upper.max(best))
        } else {
            (lower.min(best), best)
        };
        self.table.put(
            layout,
            Entry {
                lower,
                upper,
                depth,
                best_pit,
            },
        );
        Ok(best)
    }
}

/// Stones in a side's own row tend to end up its own, the more so if sowing them keeps them there.
/// The other leftover rule hands them over instead.
#[inline]
fn estimate_for(position: &Position, side: Side) -> i16 {
    let worth = |side| {
        let pits = position
            .row(side)
            .pits
            .into_iter()
            .map(i16::from)
            .zip((1..=6).rev());
        pits.map(|(stones, steps_to_store)| 4 * stones + 3 * stones.min(steps_to_store))
            .sum::<i16>()
    };
    if position.rules().leftover == Leftover::Owner {
        worth(side) - worth(!side)
    } else {
        0
    }
}
