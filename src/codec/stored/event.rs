use std::time::Duration;

use prost::Message;

use super::seats::{BOTS, micros};
use super::state::{SEATS, read_outcome, write_outcome};
use crate::games::GameKind;
use crate::table::{Actor, Adjustment, Event, EventKind, Head, Person, Tag, Time};
use crate::vocabulary::stored::record::{self, Empty, event::Kind};
use crate::vocabulary::stored::{Codes, Read, decode, narrow};

const ACTORS: Codes<Actor> = Codes {
    first: 0,
    values: &[
        Actor::Player,
        Actor::Bot,
        Actor::Clock,
        Actor::Service,
        Actor::Arbiter,
    ],
    what: "actor",
};

pub(crate) fn write_event(event: &Event) -> Vec<u8> {
    let record = |kind| {
        let (seat, actor) = (SEATS.write(event.seat), ACTORS.write(event.actor));
        record::Event {
            time: event.time.0,
            seat,
            actor,
            kind,
            lag: event.lag.map(micros),
        }
        .encode_to_vec()
    };
    let kind = match &event.kind {
        EventKind::Board(on_board) => return [record(None), on_board.write()].concat(),
        EventKind::Created => Kind::Created(Empty {}),
        EventKind::DrawOffered => Kind::DrawOffered(Empty {}),
        EventKind::DrawDeclined => Kind::DrawDeclined(Empty {}),
        EventKind::ClockRestarted => Kind::ClockRestarted(Empty {}),
        EventKind::Paused { until } => Kind::PausedUntil(until.0),
        EventKind::Resumed => Kind::Resumed(Empty {}),
        EventKind::ClockAdjusted(change) => Kind::ClockAdjusted(change.micros()),
        EventKind::SeatChanged { occupant, stand_in } => Kind::SeatChanged(record::SeatChange {
            person: occupant.0.into(),
            stand_in: BOTS.write(*stand_in),
        }),
        EventKind::Ended(outcome) => Kind::Ended(write_outcome(outcome)),
    };
    record(Some(kind))
}

/// The events that follow version `after`.
pub(crate) fn read_events(log: &[(Tag, Vec<u8>)], game: GameKind, after: u32) -> Read<Vec<Event>> {
    let numbered = log.iter().zip(after + 1..);
    numbered
        .map(|((tag, bytes), version)| read_event(bytes, game, Head { version, tag: *tag }))
        .collect()
}

pub(crate) fn read_event(bytes: &[u8], game: GameKind, Head { version, tag }: Head) -> Read<Event> {
    let event: record::Event = decode(bytes, "event record")?;
    let kind = match event.kind {
        None => EventKind::Board(game.read_event(bytes)?),
        Some(Kind::Created(_)) => EventKind::Created,
        Some(Kind::DrawOffered(_)) => EventKind::DrawOffered,
        Some(Kind::DrawDeclined(_)) => EventKind::DrawDeclined,
        Some(Kind::ClockRestarted(_)) => EventKind::ClockRestarted,
        Some(Kind::PausedUntil(until)) => EventKind::Paused { until: Time(until) },
        Some(Kind::Resumed(_)) => EventKind::Resumed,
        Some(Kind::ClockAdjusted(micros)) => {
            EventKind::ClockAdjusted(Adjustment::from_micros(micros))
        }
        Some(Kind::SeatChanged(change)) => EventKind::SeatChanged {
            occupant: Person(narrow(change.person, "person")?),
            stand_in: BOTS.read(change.stand_in)?,
        },
        Some(Kind::Ended(outcome)) => EventKind::Ended(read_outcome(outcome)?),
    };
    let (seat, actor) = (SEATS.read(event.seat)?, ACTORS.read(event.actor)?);
    Ok(Event {
        version,
        tag,
        time: Time(event.time),
        seat,
        actor,
        kind,
        lag: event.lag.map(Duration::from_micros),
    })
}
