//! Who holds a seat.

use super::duration;
use crate::table::{Occupant, PlayerId, SeatSummary};
use crate::v1::{self, seat};
use crate::vocabulary::BotLevel;
use crate::vocabulary::api::{InvalidField, Parsed, Within};

pub(super) fn seat(occupant: &Occupant) -> v1::Seat {
    let occupant = match occupant {
        Occupant::Player(player) => seat::Occupant::PlayerId(player.as_str().into()),
        Occupant::Bot(level) => seat::Occupant::Bot(bot_level(Some(*level))),
    };
    v1::Seat {
        occupant: Some(occupant),
    }
}

pub(crate) fn seat_state(summary: &SeatSummary) -> v1::SeatState {
    v1::SeatState {
        occupant: Some(seat(&summary.occupant)),
        stand_in: bot_level(summary.stand_in),
        bank: summary.bank.and_then(duration),
        timeouts: summary.tally.timeouts,
        stand_in_turns: summary.tally.stand_in_turns,
        own_turns: summary.tally.own_turns,
    }
}

pub(super) fn bot_level(level: Option<BotLevel>) -> i32 {
    let level = match level {
        None => v1::BotLevel::Unspecified,
        Some(BotLevel::Easy) => v1::BotLevel::Easy,
        Some(BotLevel::Medium) => v1::BotLevel::Medium,
        Some(BotLevel::Hard) => v1::BotLevel::Hard,
        Some(BotLevel::Expert) => v1::BotLevel::Expert,
    };
    level.into()
}

pub(super) fn parse_seat(field: &str, seat: v1::Seat) -> Parsed<Occupant> {
    let parsed = match seat.occupant {
        None => return Err(InvalidField::new(field, "set player_id or bot")),
        Some(seat::Occupant::Bot(level)) => parse_bot_level("bot", level).map(Occupant::Bot),
        Some(seat::Occupant::PlayerId(id)) => PlayerId::new(&id)
            .map(Occupant::Player)
            .map_err(|problem| InvalidField::new("player_id", problem)),
    };
    parsed.within(field)
}

pub(super) fn parse_bot_level(field: &str, level: i32) -> Parsed<BotLevel> {
    match level.try_into() {
        Ok(v1::BotLevel::Easy) => Ok(BotLevel::Easy),
        Ok(v1::BotLevel::Medium) => Ok(BotLevel::Medium),
        Ok(v1::BotLevel::Hard) => Ok(BotLevel::Hard),
        Ok(v1::BotLevel::Expert) => Ok(BotLevel::Expert),
        _ => Err(InvalidField::new(
            field,
            "must be BOT_LEVEL_EASY, BOT_LEVEL_MEDIUM, BOT_LEVEL_HARD or BOT_LEVEL_EXPERT",
        )),
    }
}
