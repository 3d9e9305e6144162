//! Scores and reviews.

use super::duration;
use crate::games::Move;
use crate::table::{ReviewedMove, SeatReview};
use crate::v1;
use crate::vocabulary::Scored;

pub(crate) fn scored_move(scored: &Scored<Move>) -> v1::ScoredMove {
    v1::ScoredMove {
        r#move: Some(scored.play.message()),
        score: scored.score,
        exact: scored.exact,
    }
}

pub(crate) fn reviewed_move(reviewed: &ReviewedMove) -> v1::ReviewedMove {
    v1::ReviewedMove {
        version: reviewed.version,
        seat: reviewed.seat.into(),
        played: Some(scored_move(&reviewed.played)),
        best: Some(scored_move(&reviewed.best)),
        think_time: duration(reviewed.think_time),
        hard: reviewed.is_hard,
    }
}

pub(crate) fn seat_review(seat: &SeatReview) -> v1::SeatReview {
    v1::SeatReview {
        choices: seat.choices,
        best_choices: seat.best_choices,
        mean_loss: seat.total_loss / f64::from(seat.choices.max(1)),
        hard_choices: seat.hard_choices,
        best_hard_choices: seat.best_hard_choices,
    }
}
