//! Checks what a throw, a move or a signal is made with.

use std::num::NonZeroU16;
use std::time::Duration;

use super::parse_duration;
use crate::games::{GameKind, Move};
use crate::v1;
use crate::vocabulary::Entropy;
use crate::vocabulary::api::{InvalidField, Parsed, Within};
use crate::vocabulary::text::in_words;

pub(crate) fn parse_entropy(entropy: &[u8]) -> Parsed<Entropy> {
    entropy
        .try_into()
        .map_err(|_| InvalidField::new("entropy", "must be at most 32 bytes"))
}

/// As `humantime` counts them, so that a refusal names whole years.
const YEAR_SECONDS: u64 = 31_557_600;
/// Longer than any clock holds.
const LONGEST_THINKING: Duration = Duration::from_secs(10 * YEAR_SECONDS);

pub(crate) fn parse_think_time(time: Option<prost_types::Duration>) -> Parsed<Option<Duration>> {
    let parse = |time| parse_duration("think_time", time, Duration::ZERO..=LONGEST_THINKING);
    time.map(parse).transpose()
}

pub(crate) fn parse_signal_code(code: u32) -> Parsed<NonZeroU16> {
    let code = u16::try_from(code).ok().and_then(NonZeroU16::new);
    code.ok_or_else(|| InvalidField::new("code", "must be 1 to 65535"))
}

pub(crate) fn parse_move(play: Option<v1::Move>) -> Parsed<Move> {
    let Some(parsed) = play.and_then(|play| Move::parse(&play.kind?)) else {
        let fields = GameKind::ALL
            .iter()
            .flat_map(|kind| kind.move_fields())
            .copied();
        return Err(InvalidField::new(
            "move",
            format_args!("set one of {}", in_words(fields, "and")),
        ));
    };
    parsed.within("move")
}
