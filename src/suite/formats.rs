use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, Value};

use super::{kinds, openings, random_games};
use crate::codec::stored::*;
use crate::table::{Action, Occupant, State};
use crate::testing::Sitting;
use crate::vocabulary::stored::{Unreadable, record};
use crate::vocabulary::{BotLevel, EndReason, Format};

/// Field 1999, which no record has, with the value 7.
const UNKNOWN_FIELD: &[u8] = &[0xf8, 0x7c, 7];

static FIRST_RELEASE: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(&include_bytes!("../../tests/fixtures/format-1/schema.binpb")[..])
        .unwrap()
});

/// Whether the first release knows every field of a record of that name.
fn fits_first_release(name: &str, bytes: &[u8]) -> bool {
    fn is_known(value: &Value) -> bool {
        match value {
            Value::Message(message) => {
                message.unknown_fields().next().is_none()
                    && message.fields().all(|(_, value)| is_known(value))
            }
            Value::List(values) => values.iter().all(is_known),
            _ => true,
        }
    }
    let descriptor = FIRST_RELEASE
        .get_message_by_name(&format!("meydan.stored.{name}"))
        .unwrap();
    DynamicMessage::decode(descriptor, bytes)
        .is_ok_and(|message| is_known(&Value::Message(message)))
}

#[test]
fn a_game_is_in_the_first_format_exactly_if_the_first_release_can_read_it_whole() {
    for kind in kinds() {
        random_games(
            kind,
            20,
            |Sitting {
                 game, state, log, ..
             }| {
                let is_first = Storage::new(game).holding(state).format() == Format::FIRST;
                // The first release may drop these.
                let state = &State {
                    tallies: None,
                    time: Default::default(),
                    ..state.clone()
                };
                let fits = fits_first_release("Game", &write_game(game))
                    && fits_first_release("State", &write_state(state))
                    && game.terms.opening.format() == Format::FIRST
                    && log
                        .iter()
                        .rev()
                        .take(9)
                        .all(|event| fits_first_release("Event", &write_event(event)));
                assert_eq!(is_first, fits);
            },
        );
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
fn from_the_second_format_on_a_rewrite_keeps_what_it_does_not_know() {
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
        let read = |format| {
            read_records(format, &game_record, &state_record, head)
                .unwrap()
                .2
        };
        let (first, later) = (read(Format::FIRST), read(Format::EXTENSIBLE));

        table.act(1, Action::OfferDraw).unwrap();
        let rewritten = later.rewrite_state(&table.state);
        assert_eq!(unknown_fields_in(&rewritten), 3);
        assert_eq!(
            read_state(&rewritten, &table.game, table.state.head).as_ref(),
            Ok(&table.state)
        );
        assert_eq!(first.rewrite_state(&table.state), write_state(&table.state));

        // The turn goes, and takes its field along.
        table.act(1, Action::Resign).unwrap();
        assert_eq!(unknown_fields_in(&later.rewrite_state(&table.state)), 2);
        let result = later.write_result(table.lineup(), &table.outcome());
        assert_eq!(unknown_fields_in(&result), 1);
        assert_eq!(
            record::Result::decode(&*result).unwrap().format,
            Format::EXTENSIBLE.0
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
            let result = storage.write_result(ended.lineup(), &ended.outcome());
            let misleads_first_release =
                !state.replacements.is_empty() || ended.outcome().reason == EndReason::Adjudicated;
            let lowest = match misleads_first_release {
                true => Format::EXTENSIBLE,
                false => Format::FIRST,
            };
            let lowest = lowest.max(Storage::new(game).format());
            assert_eq!(record::Result::decode(&*result).unwrap().format, lowest.0);
        }
    }
}

#[test]
fn a_game_with_an_expert_is_kept_from_the_first_release() {
    for opening in openings() {
        let format_with = |level| {
            let seats = vec![Occupant::Bot(level); opening.seat_count().into()];
            Storage::new(&Sitting::seated(seats, opening.clone(), None).game).format()
        };
        assert_eq!(format_with(BotLevel::Hard), opening.format());
        assert!(format_with(BotLevel::Expert) > Format::FIRST);
    }
}
