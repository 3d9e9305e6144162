//! An entry of the results stream.

use std::time::Duration;

use prost::{Message, Name};

use super::formats::check_format;
use super::seats::{BOTS, micros, read_occupant, write_occupant};
use super::state::{read_outcome, write_outcome};
use super::{read_game, unknown};
use crate::table::{Annulment, Game, Lineup, Occupant, Outcome, PlayerId, SeatSummary, Tally};
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Read, decode, need, record};

#[derive(Debug, PartialEq)]
pub(crate) struct GameResult {
    pub game: Game,
    pub outcome: Outcome,
    /// A result of format 1 may have none.
    pub seats: Vec<SeatSummary>,
    pub annulment: Option<Annulment>,
}

impl GameResult {
    /// A player comes once for each place that names them.
    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut PlayerId> {
        let at_end = self.seats.iter_mut().map(|seat| &mut seat.occupant);
        let occupants = self.game.terms.seats.iter_mut().chain(at_end);
        occupants.filter_map(|occupant| match occupant {
            Occupant::Player(player) => Some(player),
            Occupant::Bot(_) => None,
        })
    }
}

pub(super) fn write_result(
    format: Format,
    game: Vec<u8>,
    ended: Lineup,
    outcome: &Outcome,
    annulment: Option<&Annulment>,
) -> Vec<u8> {
    let result = record::Result {
        format: format.0,
        game,
        outcome: Some(write_outcome(outcome)),
        seats: ended.summaries().map(write_summary).collect(),
        annulment: annulment.map(Into::into),
    };
    result.encode_to_vec()
}

pub(crate) fn read_result(bytes: &[u8]) -> Read<GameResult> {
    let result: record::Result = decode(bytes, "result record")?;
    check_format(Format(result.format))?;
    Ok(GameResult {
        game: read_game(&result.game)?,
        outcome: read_outcome(need(result.outcome, "outcome")?)?,
        seats: result
            .seats
            .into_iter()
            .map(read_summary)
            .collect::<Read<_>>()?,
        annulment: result.annulment.map(Into::into),
    })
}

/// Every record that names the player has these bytes, and few others do.
pub(crate) fn bytes_naming(player: &PlayerId) -> Vec<u8> {
    let (id, mut bytes) = (player.as_str().as_bytes(), Vec::new());
    prost::encoding::encode_varint(id.len() as u64, &mut bytes);
    [&bytes, id].concat()
}

/// `None` if the result does not name the player.
pub(crate) fn rename_in_result(
    bytes: &[u8],
    player: &PlayerId,
    pseudonym: &PlayerId,
) -> Read<Option<Vec<u8>>> {
    let mut result = read_result(bytes)?;
    let places = Vec::from_iter(result.players_mut().filter(|named| *named == player));
    if places.is_empty() {
        return Ok(None);
    }
    places
        .into_iter()
        .for_each(|place| *place = pseudonym.clone());
    let mut record: record::Result = decode(bytes, "result record")?;
    record.game = unknown::carry_over_game(&unknown::Record(record.game.into()), &result.game);
    record.seats = result.seats.into_iter().map(write_summary).collect();
    Ok(Some(unknown::carry_over(
        record::Result::NAME,
        bytes,
        record.encode_to_vec(),
    )))
}

fn write_summary(seat: SeatSummary) -> record::SeatSummary {
    record::SeatSummary {
        occupant: Some(write_occupant(&seat.occupant)),
        stand_in: BOTS.write(seat.stand_in),
        bank: seat.bank.map(micros),
        timeouts: seat.tally.timeouts,
        stand_in_turns: seat.tally.stand_in_turns,
        own_turns: seat.tally.own_turns,
    }
}

fn read_summary(seat: record::SeatSummary) -> Read<SeatSummary> {
    Ok(SeatSummary {
        occupant: read_occupant(need(seat.occupant, "seat")?)?,
        stand_in: BOTS.read(seat.stand_in)?,
        bank: seat.bank.map(Duration::from_micros),
        tally: Tally {
            timeouts: seat.timeouts,
            stand_in_turns: seat.stand_in_turns,
            own_turns: seat.own_turns,
        },
    })
}
