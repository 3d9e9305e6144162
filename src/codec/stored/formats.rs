//! The formats that this build knows.

use std::sync::LazyLock;

use crate::games::GameKind;
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Read, Unreadable};

/// The newest format that this build reads and writes.
static NEWEST: LazyLock<Format> = LazyLock::new(|| {
    let of_games = GameKind::ALL.iter().map(|kind| kind.format());
    of_games.fold(Format::THIRD, Format::max)
});

pub(crate) fn known_formats() -> impl Iterator<Item = Format> {
    (Format::FIRST.0..=NEWEST.0).map(Format)
}

pub(super) fn check_format(format: Format) -> Read<()> {
    if format < Format::FIRST {
        return Err(Unreadable::Corrupt("format"));
    }
    if format > *NEWEST {
        return Err(Unreadable::NewerFormat(format.0));
    }
    Ok(())
}
