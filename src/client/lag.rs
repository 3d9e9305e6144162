//! Keeps the network off a player's clock.

use std::time::Duration;

use super::view::Published;
use crate::v1::game_event::Kind;
use crate::v1::game_state::Status;
use crate::v1::{GameEvent, GameState};

/// Whether thinking counts from that event. `state` is the one that its message leads to.
pub(crate) fn restarts_thinking(event: &GameEvent, state: Option<&GameState>) -> bool {
    let status = state.and_then(|state| state.status.as_ref());
    match event.kind {
        Some(Kind::DrawOffered(_) | Kind::DrawDeclined(_) | Kind::ClockAdjusted(_)) | None => false,
        Some(Kind::SeatChanged(_)) => {
            matches!(status, Some(Status::Turn(turn)) if turn.seat == event.seat)
        }
        Some(_) => true,
    }
}

/// How much of a round trip that seat's next move is not sure to be given back.
pub(super) fn uncovered(round_trip: Duration, seat: u32, published: &Published) -> Duration {
    // A timeout waits for a move only once its seat has sent a think time.
    let mut events = published.events.iter();
    let has_sent = events.any(|event| event.seat == seat && event.lag.is_some());
    let clock = published.view.game.clock.as_ref().filter(|_| has_sent);
    let allowance = clock.and_then(|clock| Duration::try_from(clock.lag_allowance?).ok());
    round_trip.saturating_sub(allowance.unwrap_or_default())
}
