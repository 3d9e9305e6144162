//! Which format a game is stored in, and what a rewrite of it must keep.

use std::sync::Arc;

use super::formats::check_format;
use super::result::write_result;
use super::{read_game, read_state, unknown, write_game, write_state};
use crate::table::{Annulment, Game, Head, Lineup, Outcome, State};
use crate::vocabulary::Format;
use crate::vocabulary::stored::Read;

/// How one game is stored.
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    format: Format,
    /// Each record as it was read, if it has fields that this build doesn't know.
    unknown_in_game: Option<unknown::Record>,
    unknown_in_state: Option<unknown::Record>,
}

pub(crate) fn read_records(
    format: Format,
    game_record: &[u8],
    state_record: &[u8],
    head: Head,
) -> Read<(Game, State, Storage)> {
    check_format(format)?;
    let game = read_game(game_record)?;
    let state = read_state(state_record, &game, head)?;
    let mut storage = Storage::in_format(format);
    storage.unknown_in_game = if_unknown(game_record, &write_game(&game));
    let storage = storage.with_state(format, state_record, &state);
    Ok((game, state, storage))
}

/// The record, if it holds more than this build would write.
fn if_unknown(record: &[u8], known: &[u8]) -> Option<unknown::Record> {
    (record != known).then(|| unknown::Record(Arc::from(record)))
}

fn lowest_format_of(Game { terms, .. }: &Game) -> Format {
    let has_limit = terms.clock.is_some_and(|it| it.first_move_limit.is_some());
    let of_terms = third_if(has_limit || terms.allow_abort);
    of_terms.max(terms.opening.format())
}

fn third_if(is_needed: bool) -> Format {
    match is_needed {
        true => Format::THIRD,
        false => Format::LOWEST,
    }
}

impl Storage {
    /// A game starts in the lowest format that holds it, so that older replicas can serve it too.
    pub fn new(game: &Game) -> Storage {
        Storage::in_format(lowest_format_of(game))
    }

    fn in_format(format: Format) -> Storage {
        Storage {
            format,
            unknown_in_game: None,
            unknown_in_state: None,
        }
    }

    /// The same game, once `record` is its state.
    pub(super) fn with_state(&self, format: Format, record: &[u8], state: &State) -> Storage {
        Storage {
            format,
            unknown_in_game: self.unknown_in_game.clone(),
            unknown_in_state: if_unknown(record, &write_state(state)),
        }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// A game is raised when its state first needs that, and never lowered, since its log stays.
    pub fn holding(&self, state: &State) -> Storage {
        let has_lag = state.seats.iter().any(|seat| seat.lag_quota.is_some());
        Storage {
            format: self.format.max(state.board.format()).max(third_if(has_lag)),
            ..self.clone()
        }
    }

    pub fn rewrite_game(&self, game: &Game) -> Vec<u8> {
        match &self.unknown_in_game {
            Some(old) => unknown::carry_over_game(old, game),
            None => write_game(game),
        }
    }

    pub fn rewrite_state(&self, state: &State) -> Vec<u8> {
        match &self.unknown_in_state {
            Some(old) => unknown::carry_over_state(old, state),
            None => write_state(state),
        }
    }

    /// A result has a format of its own, which may be lower than its game's.
    pub fn write_result(
        &self,
        ended: Lineup,
        outcome: &Outcome,
        annulment: Option<&Annulment>,
    ) -> Vec<u8> {
        let (format, game) = match &self.unknown_in_game {
            Some(record) => (self.format, record.0.to_vec()),
            None => (lowest_format_of(ended.game), write_game(ended.game)),
        };
        let format = format.max(third_if(annulment.is_some()));
        write_result(format, game, ended, outcome, annulment)
    }
}
