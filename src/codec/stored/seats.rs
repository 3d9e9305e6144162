//! Who holds each seat, and what is kept of their play.

use std::time::Duration;

use crate::table::{
    MOST_REPLACEMENTS, Occupant, PlayerId, Replacement, SeatRecord, StandIn, State, Tallies, Tally,
    Time,
};
use crate::vocabulary::BotLevel;
use crate::vocabulary::stored::record::{self, seat};
use crate::vocabulary::stored::{Codes, Read, ensure, flag, need, write_flags};

pub(super) const BOTS: Codes<Option<BotLevel>> = Codes {
    first: 0,
    values: &[
        None,
        Some(BotLevel::Easy),
        Some(BotLevel::Medium),
        Some(BotLevel::Hard),
        Some(BotLevel::Expert),
    ],
    what: "bot level",
};

pub(super) fn micros(duration: Duration) -> u64 {
    duration.as_micros() as u64
}

pub(super) fn write_occupant(occupant: &Occupant) -> record::Seat {
    record::Seat {
        occupant: Some(match occupant {
            Occupant::Player(player) => seat::Occupant::Player(player.as_str().into()),
            Occupant::Bot(level) => seat::Occupant::Bot(BOTS.write(Some(*level))),
        }),
    }
}

pub(super) fn read_occupant(seat: record::Seat) -> Read<Occupant> {
    match need(seat.occupant, "seat")? {
        seat::Occupant::Player(id) => {
            need(PlayerId::new(&id).ok(), "player id").map(Occupant::Player)
        }
        seat::Occupant::Bot(level) => read_bot(level).map(Occupant::Bot),
    }
}

fn read_bot(code: u32) -> Read<BotLevel> {
    need(BOTS.read(code)?, BOTS.what)
}

fn read_seat(number: u32, seat_count: u8) -> Read<u8> {
    let seat = u8::try_from(number).ok();
    need(seat.filter(|seat| (1..=seat_count).contains(seat)), "seat")
}

/// A record with only the fields that are about seats.
pub(super) fn write_seats(state: &State) -> record::State {
    let count = usize::from(state.board.seat_count());
    let seats = &state.seats[..count];
    let mut record = record::State {
        had_turn: write_flags(state.seats.map(|seat| seat.has_had_turn)),
        acted: write_flags(state.seats.map(|seat| seat.has_acted)),
        timeouts: state.seats.map(|seat| seat.timeouts_in_a_row).to_vec(),
        replacements: state.replacements.iter().map(write_replacement).collect(),
        ..Default::default()
    };
    let counts = |tally: Tally| [tally.timeouts, tally.stand_in_turns, tally.own_turns];
    let tallies = state.tallies;
    record.tallies = tallies.seats.map(counts)[..count].as_flattened().to_vec();
    record.counted_turn = write_flags([tallies.is_turn_own, tallies.is_turn_stand_ins]);
    if seats.iter().any(|seat| !seat.bank.is_zero()) {
        record.banks = seats.iter().map(|seat| micros(seat.bank)).collect();
    }
    if seats.iter().any(|seat| seat.lag_quota.is_some()) {
        // A quota gains an allowance as it is spent, so it is never zero.
        let quotas = seats.iter().map(|seat| seat.lag_quota.map_or(0, micros));
        record.lag_quotas = quotas.collect();
    }
    for (seat, held) in (1..).zip(seats) {
        record
            .stand_ins
            .extend(held.stand_in.map(|stand_in| record::StandIn {
                seat,
                bot: BOTS.write(Some(stand_in.level)),
                since: stand_in.since.0,
                for_good: stand_in.is_for_good,
            }));
    }
    record
}

pub(super) fn read_seats(state: &record::State, seat_count: u8) -> Read<[SeatRecord; 4]> {
    ensure(state.timeouts.len() == 4, "timeouts")?;
    ensure([0, seat_count.into()].contains(&state.banks.len()), "banks")?;
    let mut seats = std::array::from_fn(|index| SeatRecord {
        has_had_turn: flag(state.had_turn, index),
        has_acted: flag(state.acted, index),
        timeouts_in_a_row: state.timeouts[index],
        bank: Duration::from_micros(state.banks.get(index).copied().unwrap_or_default()),
        stand_in: None,
        lag_quota: state
            .lag_quotas
            .get(index)
            .filter(|&&quota| quota > 0)
            .map(|&quota| Duration::from_micros(quota)),
    });
    for stand_in in &state.stand_ins {
        let seat = read_seat(stand_in.seat, seat_count)?;
        seats[usize::from(seat) - 1].stand_in = Some(StandIn {
            level: read_bot(stand_in.bot)?,
            since: Time(stand_in.since),
            is_for_good: stand_in.for_good,
        });
    }
    Ok(seats)
}

pub(super) fn read_tallies(state: &record::State, seat_count: u8) -> Read<Tallies> {
    ensure(
        state.tallies.len() == 3 * usize::from(seat_count),
        "tallies",
    )?;
    let mut tallies = Tallies {
        is_turn_own: flag(state.counted_turn, 0),
        is_turn_stand_ins: flag(state.counted_turn, 1),
        ..Default::default()
    };
    for (tally, counts) in tallies.seats.iter_mut().zip(state.tallies.as_chunks().0) {
        let [timeouts, stand_in_turns, own_turns] = *counts;
        *tally = Tally {
            timeouts,
            stand_in_turns,
            own_turns,
        };
    }
    Ok(tallies)
}

fn write_replacement(replacement: &Replacement) -> record::Replacement {
    record::Replacement {
        seat: replacement.seat.into(),
        occupant: Some(write_occupant(&replacement.occupant)),
        version: replacement.version,
        time: replacement.time.0,
    }
}

pub(super) fn read_replacements(
    all: Vec<record::Replacement>,
    seat_count: u8,
) -> Read<Vec<Replacement>> {
    ensure(all.len() <= MOST_REPLACEMENTS, "replacements")?;
    let read = |replacement: record::Replacement| {
        Ok(Replacement {
            seat: read_seat(replacement.seat, seat_count)?,
            occupant: read_occupant(need(replacement.occupant, "seat")?)?,
            version: replacement.version,
            time: Time(replacement.time),
        })
    };
    all.into_iter().map(read).collect()
}
