//! Carries fields that this build doesn't know from one record to its rewrite. prost drops
//! them, so this goes by reflection, and only for a record that has some.

use std::fmt;
use std::sync::{Arc, LazyLock};

use prost::{Message, Name};
use prost_reflect::{DescriptorPool, DynamicMessage, Value};

use super::game::game_record;
use super::state::{state_record, write_state};
use crate::table::{Game, State};
use crate::vocabulary::stored::record;

static SCHEMA: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let descriptors = include_bytes!(concat!(env!("OUT_DIR"), "/stored/descriptors.bin"));
    DescriptorPool::decode(&descriptors[..]).expect("generated descriptors")
});

/// A record as it was read. Its `Debug` form hides it, since it may hold a seed.
#[derive(Clone)]
pub(super) struct Record(pub Arc<[u8]>);

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Record(..)")
    }
}

pub(super) fn carry_over_state(old: &Record, state: &State) -> Vec<u8> {
    let Ok(old_state) = record::State::decode(&*old.0) else {
        return write_state(state);
    };
    let mut new = state_record(state);
    new.board = carry_over(
        state.board.kind().board_record_name(),
        &old_state.board,
        new.board,
    );
    carry_over(record::State::NAME, &old.0, new.encode_to_vec())
}

pub(super) fn carry_over_game(old: &Record, game: &Game) -> Vec<u8> {
    let mut new = game_record(game);
    // An opening never changes, so it stays as it was read.
    if let Ok(old_game) = record::Game::decode(&*old.0) {
        new.opening = old_game.opening;
    }
    carry_over(record::Game::NAME, &old.0, new.encode_to_vec())
}

/// Both records are the message of that name.
pub(super) fn carry_over(name: &str, old: &[u8], new: Vec<u8>) -> Vec<u8> {
    let descriptor = SCHEMA
        .get_message_by_name(&format!("meydan.stored.{name}"))
        .expect("a stored message");
    let decode = |bytes: &[u8]| DynamicMessage::decode(descriptor.clone(), bytes);
    let (Ok(old), Ok(mut merged)) = (decode(old), decode(&new)) else {
        return new;
    };
    copy_unknown(&old, &mut merged);
    merged.encode_to_vec()
}

/// An unknown field stays for as long as the message that holds it does.
fn copy_unknown(old: &DynamicMessage, new: &mut DynamicMessage) {
    for (field, old_value) in old.fields() {
        if new.has_field(&field) {
            copy_unknown_within(old_value, new.get_field_mut(&field));
        }
    }
    let mut unknown = Vec::new();
    old.unknown_fields()
        .for_each(|field| field.encode(&mut unknown));
    new.merge(unknown.as_slice())
        .expect("fields that were just decoded");
}

fn copy_unknown_within(old: &Value, new: &mut Value) {
    match (old, new) {
        (Value::Message(old), Value::Message(new)) => copy_unknown(old, new),
        (Value::List(old), Value::List(new)) => {
            old.iter()
                .zip(new)
                .for_each(|(old, new)| copy_unknown_within(old, new));
        }
        _ => {}
    }
}
