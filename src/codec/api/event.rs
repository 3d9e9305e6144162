use super::seats::{bot_level, seat};
use super::{duration, outcome, timestamp};
use crate::table::{Actor, Adjustment, Event, EventKind, Lineup};
use crate::v1::{self, game_event::Kind};

/// `lineup` is of their last version, or a later one.
pub(crate) fn events(lineup: Lineup, events: &[Event]) -> Vec<v1::GameEvent> {
    events.iter().map(|each| event(lineup, each)).collect()
}

pub(crate) fn event(lineup: Lineup, event: &Event) -> v1::GameEvent {
    let game = lineup.game;
    let kind = match &event.kind {
        EventKind::Created => Kind::GameCreated(v1::GameCreated {
            position: Some(game.terms.opening.opening_message()),
        }),
        EventKind::Board(on_board) => on_board.message(),
        EventKind::DrawOffered => Kind::DrawOffered(v1::DrawOffered {}),
        EventKind::DrawDeclined => Kind::DrawDeclined(v1::DrawDeclined {}),
        EventKind::ClockRestarted => Kind::ClockRestarted(v1::ClockRestarted {}),
        EventKind::Paused { until } => Kind::GamePaused(v1::GamePaused {
            until: timestamp(*until),
        }),
        EventKind::Resumed => Kind::GameResumed(v1::GameResumed {}),
        EventKind::ClockAdjusted(change) => Kind::ClockAdjusted(v1::ClockAdjusted {
            change: Some(adjustment(*change)),
        }),
        EventKind::SeatChanged { occupant, stand_in } => Kind::SeatChanged(v1::SeatChanged {
            occupant: lineup.identify(*occupant).map(seat),
            stand_in: bot_level(*stand_in),
        }),
        EventKind::Ended(ended) => Kind::GameEnded(outcome(game, ended)),
    };
    let actor = match event.actor {
        Actor::Player => v1::Actor::Player,
        Actor::Bot => v1::Actor::Bot,
        Actor::Clock => v1::Actor::Clock,
        Actor::Service => v1::Actor::Service,
        Actor::Arbiter => v1::Actor::Arbiter,
    };
    v1::GameEvent {
        version: event.version,
        time: timestamp(event.time),
        seat: event.seat.map_or(0, u32::from),
        actor: actor.into(),
        tag: event.tag.get(),
        lag: event.lag.and_then(duration),
        kind: Some(kind),
    }
}

fn adjustment(change: Adjustment) -> prost_types::Duration {
    let micros = change.micros();
    prost_types::Duration {
        seconds: micros / 1_000_000,
        nanos: (micros % 1_000_000 * 1000) as i32,
    }
}
