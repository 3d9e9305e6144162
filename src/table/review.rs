//! Judges a game's moves in order, within a count of positions, so that the verdicts never vary.

use std::time::Duration;

use super::{Decision, Event, EventKind};
use crate::games::{Board, Move};
use crate::vocabulary::{Budget, Score, Scored};

/// A move may use this fraction of what its set has left. Early moves are the hardest, and get most.
const SHARES: u64 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReviewedMove {
    pub version: u32,
    pub seat: u8,
    pub played: Scored<Move>,
    /// The move played, if none scores more.
    pub best: Scored<Move>,
    pub think_time: Duration,
    /// No obvious move is a best one.
    pub is_hard: bool,
}

/// Of the choices that the seat's occupant made.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SeatReview {
    pub choices: u32,
    pub best_choices: u32,
    pub total_loss: f64,
    pub hard_choices: u32,
    pub best_hard_choices: u32,
}

pub(crate) struct Review {
    /// Seat 1 first.
    pub seats: Vec<SeatReview>,
    positions_a_set: u64,
    positions_left: u64,
    /// It changes when a set ends.
    score: Score,
}

impl Review {
    pub fn new(opening: &Board, positions_a_set: u64) -> Review {
        Review {
            seats: vec![SeatReview::default(); opening.seat_count().into()],
            positions_a_set,
            positions_left: positions_a_set,
            score: opening.score(),
        }
    }

    /// `None` for a move that had no alternative. Once it is cancelled, its verdicts are hasty.
    /// `log` is the game's whole one.
    pub fn judge(
        &mut self,
        decision: &Decision,
        log: &[Event],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<ReviewedMove> {
        let board = &decision.board;
        if board.legal_moves().len() < 2 {
            return None;
        }
        if board.score() != self.score {
            (self.score, self.positions_left) = (board.score(), self.positions_a_set);
        }
        let mut budget = Budget::of_positions(self.positions_left / SHARES, is_cancelled);
        let ranked = board.rank(&mut budget).moves;
        self.positions_left = self.positions_left.saturating_sub(budget.positions);

        let played = *ranked.iter().find(|scored| scored.play == decision.play)?;
        let is_best = played.score >= ranked[0].score;
        let best = if is_best { played } else { ranked[0] };
        let obvious = board.obvious_moves();
        let mut best_ones = ranked.iter().filter(|it| it.score >= ranked[0].score);
        let is_hard = !best_ones.any(|it| obvious.contains(&it.play));
        if decision.is_own {
            let seat = &mut self.seats[usize::from(decision.seat) - 1];
            seat.choices += 1;
            seat.best_choices += u32::from(is_best);
            seat.total_loss += best.score - played.score;
            seat.hard_choices += u32::from(is_hard);
            seat.best_hard_choices += u32::from(is_hard && is_best);
        }
        Some(ReviewedMove {
            version: decision.version,
            seat: decision.seat,
            played,
            best,
            think_time: think_time(&log[..decision.version as usize])?,
            is_hard,
        })
    }
}

/// Of the move that `log` ends with.
fn think_time(log: &[Event]) -> Option<Duration> {
    let (played, earlier) = log.split_last()?;
    let sets_position = |it: &&Event| matches!(it.kind, EventKind::Created | EventKind::Board(_));
    let taken = played.time.since(earlier.iter().rfind(sets_position)?.time);
    Some(taken.saturating_sub(played.lag.unwrap_or_default()))
}
