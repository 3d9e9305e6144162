use prost::Message;

use super::{kinds, openings, random_games};
use crate::codec::stored::*;
use crate::table::Action;
use crate::testing::Sitting;
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Unreadable, record};

/// Field 1999, which no record has, with the value 7.
const UNKNOWN_FIELD: &[u8] = &[0xf8, 0x7c, 7];

#[test]
fn no_game_is_written_in_the_first_format() {
    for kind in kinds() {
        random_games(kind, 5, |table| {
            assert!(Storage::new(&table.game).format() > Format::FIRST)
        });
    }
}

#[test]
fn a_format_that_is_not_known_is_newer_or_corrupt() {
    let Sitting { game, state, .. } = Sitting::new(openings().next().unwrap(), None);
    let read =
        |format| read_records(format, &write_game(&game), &write_state(&state), state.head).err();
    assert!(known_formats().all(|format| read(format).is_none()));
    let next = known_formats().count() as u32 + 1;
    assert_eq!(read(Format(next)), Some(Unreadable::NewerFormat(next)));
    assert_eq!(read(Format(0)), Some(Unreadable::Corrupt("format")));
}

fn unknown_fields_in(bytes: &[u8]) -> usize {
    bytes
        .windows(UNKNOWN_FIELD.len())
        .filter(|window| *window == UNKNOWN_FIELD)
        .count()
}

/// A record with one unknown field in the length-delimited field of that number, which protobuf
/// merges with any earlier one.
fn with_unknown_inside(record: &[u8], key: u8) -> Vec<u8> {
    [record, &[key, UNKNOWN_FIELD.len() as u8], UNKNOWN_FIELD].concat()
}

#[test]
fn a_rewrite_keeps_what_it_does_not_know() {
    for opening in openings() {
        let mut table = Sitting::new(opening, None);
        let game_record = [&write_game(&table.game), UNKNOWN_FIELD].concat();
        let mut state = record::State::decode(&*write_state(&table.state)).unwrap();
        state.board = with_unknown_inside(&state.board, state.board[0]);
        let key_of_turn = 3 << 3 | 2;
        let state_record = [
            &with_unknown_inside(&state.encode_to_vec(), key_of_turn),
            UNKNOWN_FIELD,
        ]
        .concat();
        let head = table.state.head;
        let (.., storage) =
            read_records(Format::LOWEST, &game_record, &state_record, head).unwrap();

        table.act(1, Action::OfferDraw).unwrap();
        let rewritten = storage.rewrite_state(&table.state);
        assert_eq!(unknown_fields_in(&rewritten), 3);
        assert_eq!(
            read_state(&rewritten, &table.game, table.state.head).as_ref(),
            Ok(&table.state)
        );

        // The turn goes, and takes its field along.
        table.act(1, Action::Resign).unwrap();
        assert_eq!(unknown_fields_in(&storage.rewrite_state(&table.state)), 2);
        let result = storage.write_result(table.lineup(), &table.outcome(), None);
        assert_eq!(unknown_fields_in(&result), 1);
        assert_eq!(
            record::Result::decode(&*result).unwrap().format,
            Format::LOWEST.0
        );
    }
}

#[test]
fn a_game_is_never_lowered_but_its_result_has_the_lowest_format_that_holds_it() {
    for kind in kinds() {
        for ended in random_games(kind, 40, |_| {}) {
            let (newest, Sitting { game, state, .. }) = (known_formats().last().unwrap(), &ended);
            let (.., storage) =
                read_records(newest, &write_game(game), &write_state(state), state.head).unwrap();
            assert_eq!(storage.holding(state).format(), newest);
            let result = storage.write_result(ended.lineup(), &ended.outcome(), None);
            let lowest = Storage::new(game).format();
            assert_eq!(record::Result::decode(&*result).unwrap().format, lowest.0);
        }
    }
}
