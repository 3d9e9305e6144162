//! Checks what an arbiter asks for. What depends on the game is left to the table.

use std::time::Duration;

use super::seats::parse_seat;
use super::time::{FORTNIGHT, HOUR};
use super::{parse_duration, timestamp};
use crate::table::{Adjustment, Annulment, Ruling};
use crate::v1;
use crate::vocabulary::api::{InvalidField, Parsed, parse_number};
use crate::vocabulary::{Side, Verdict};

const MOST_NOTE_BYTES: usize = 256;
const CHANGES: &str = "must not be zero, nor more than 14 days either way";

pub(crate) fn parse_pause(limit: Option<prost_types::Duration>) -> Parsed<Ruling> {
    let parse = |limit| parse_duration("limit", limit, Duration::from_secs(1)..=FORTNIGHT);
    let limit = limit.map_or(Ok(HOUR), parse)?;
    Ok(Ruling::Pause { limit })
}

pub(crate) fn parse_adjustment(seat: u32, change: Option<prost_types::Duration>) -> Parsed<Ruling> {
    let seat = parse_number("seat", seat, 1..=4)?;
    let change = parse_change(change)?;
    let (Adjustment::More(size) | Adjustment::Less(size)) = change;
    if size.is_zero() || size > FORTNIGHT {
        return Err(InvalidField::new("change", CHANGES));
    }
    Ok(Ruling::AdjustClock { seat, change })
}

/// Of any size.
pub(crate) fn parse_change(change: Option<prost_types::Duration>) -> Parsed<Adjustment> {
    let prost_types::Duration { seconds, nanos } = change.unwrap_or_default();
    let is_negative = seconds < 0 || nanos < 0;
    let sign = if is_negative { -1 } else { 1 };
    let size = prost_types::Duration {
        seconds: seconds.saturating_mul(sign.into()),
        nanos: nanos.saturating_mul(sign),
    };
    let size = parse_duration(
        "change",
        size,
        Duration::ZERO..=Duration::from_micros(u64::MAX),
    )
    .map_err(|_| InvalidField::new("change", CHANGES))?;
    Ok(if is_negative {
        Adjustment::Less(size)
    } else {
        Adjustment::More(size)
    })
}

pub(crate) fn parse_replacement(seat: u32, occupant: Option<v1::Seat>) -> Parsed<Ruling> {
    Ok(Ruling::ReplaceSeat {
        seat: parse_number("seat", seat, 1..=4)?,
        occupant: parse_seat("occupant", occupant.unwrap_or_default())?,
    })
}

pub(crate) fn parse_adjudication(verdict: i32) -> Parsed<Ruling> {
    let verdict = match verdict.try_into() {
        Ok(v1::Verdict::FirstWon) => Verdict::Won(Side::First),
        Ok(v1::Verdict::SecondWon) => Verdict::Won(Side::Second),
        Ok(v1::Verdict::Draw) => Verdict::Draw,
        Ok(v1::Verdict::Void) => Verdict::Void,
        _ => {
            let problem =
                "must be VERDICT_FIRST_WON, VERDICT_SECOND_WON, VERDICT_DRAW or VERDICT_VOID";
            return Err(InvalidField::new("verdict", problem));
        }
    };
    Ok(Ruling::Adjudicate(verdict))
}

pub(crate) fn parse_note(note: String) -> Parsed<String> {
    let too_long = || {
        InvalidField::new(
            "note",
            format_args!("must have at most {MOST_NOTE_BYTES} bytes"),
        )
    };
    (note.len() <= MOST_NOTE_BYTES)
        .then_some(note)
        .ok_or_else(too_long)
}

pub(crate) fn annulment(annulment: &Annulment) -> v1::Annulment {
    v1::Annulment {
        time: timestamp(annulment.time),
        note: annulment.note.clone(),
    }
}
