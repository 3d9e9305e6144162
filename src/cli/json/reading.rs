use std::cell::Cell;
use std::{fmt, io};

use anyhow::{bail, ensure};
use prost_reflect::{Kind, MessageDescriptor};
use prost_types::Timestamp;
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::reflection::descriptor;
use crate::codec::api;
use crate::v1::{GameEvent, GameRecord};
use crate::vocabulary::api::InvalidField;

pub(in crate::cli) const NEWER_RELEASE: &str =
    "a newer release of meydan may have written it; if so, verify it with that release";

/// A hundred full logs. Earlier releases had no limit.
const MOST_EVENTS: usize = 2_000_000;
/// Of one event, or of the game and its state together.
const MOST_PART_BYTES: usize = 1 << 20;

/// A record that was read to its end, but has a field or a value that this release lacks.
#[derive(Debug, thiserror::Error)]
#[error("it cannot be checked: {unknown}: {NEWER_RELEASE}")]
pub(in crate::cli) struct TooNew {
    pub game_id: String,
    unknown: String,
}

/// Reads one record, and nothing past its end.
pub(in crate::cli) fn read(text: impl io::Read) -> anyhow::Result<Result<GameRecord, TooNew>> {
    let part_bytes = &Cell::new(0);
    let mut parts = Parts {
        part_bytes,
        events: Vec::new(),
        first_misfit: None,
    };
    let mut parser = serde_json::Deserializer::from_reader(Counted { text, part_bytes });
    let rest = parser.deserialize_map(&mut parts)?;
    ensure!(rest["game"].is_object(), "it is not an exported game");
    let game_id = rest["game"]["gameId"].as_str().unwrap_or_default().into();
    let record = convert("GameRecord", rest, "");
    match record.and_then(|record| parts.first_misfit.map_or(Ok(record), Err)) {
        Ok(record) => Ok(Ok(GameRecord {
            events: parts.events,
            ..record
        })),
        Err(unknown) if unknown.starts_with("unrecognized") => Ok(Err(TooNew { game_id, unknown })),
        Err(misfit) => bail!(misfit),
    }
}

/// Fails once the part that is being read is too long.
struct Counted<'a, Text> {
    text: Text,
    part_bytes: &'a Cell<usize>,
}

impl<Text: io::Read> io::Read for Counted<'_, Text> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.part_bytes.get() > MOST_PART_BYTES {
            let problem = format!("its game, state or an event is over {MOST_PART_BYTES} bytes");
            return Err(io::Error::other(problem));
        }
        let count = self.text.read(buffer)?;
        self.part_bytes.update(|bytes| bytes + count);
        Ok(count)
    }
}

/// Converts a record's events as they come, and gives the rest of it as JSON.
struct Parts<'a> {
    part_bytes: &'a Cell<usize>,
    events: Vec<GameEvent>,
    /// The reading goes on past it, to where the next record begins.
    first_misfit: Option<String>,
}

impl<'de> Visitor<'de> for &mut Parts<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an exported game")
    }

    fn visit_map<Fields: MapAccess<'de>>(self, mut fields: Fields) -> Result<Value, Fields::Error> {
        let mut rest = Map::new();
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "events" => fields.next_value_seed(Events(self))?,
                _ => _ = rest.insert(name, fields.next_value()?),
            }
        }
        Ok(rest.into())
    }
}

struct Events<'a, 'b>(&'a mut Parts<'b>);

impl<'de> DeserializeSeed<'de> for Events<'_, '_> {
    type Value = ();

    fn deserialize<Parser: Deserializer<'de>>(self, parser: Parser) -> Result<(), Parser::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Events<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list at events")
    }

    fn visit_seq<List: SeqAccess<'de>>(self, mut list: List) -> Result<(), List::Error> {
        let Events(parts) = self;
        let bytes_of_rest = parts.part_bytes.take();
        while let Some(json) = list.next_element()? {
            parts.part_bytes.set(0);
            if parts.events.len() == MOST_EVENTS {
                return Err(Error::custom(format!("it has over {MOST_EVENTS} events")));
            }
            match convert(
                "GameEvent",
                json,
                &format!("events[{}].", parts.events.len()),
            ) {
                Ok(event) => parts.events.push(event),
                Err(misfit) => _ = parts.first_misfit.get_or_insert(misfit),
            }
        }
        parts.part_bytes.set(bytes_of_rest);
        Ok(())
    }
}

/// An error says what does not fit, and its path after `parent`.
fn convert<M: prost::Message + Default>(
    name: &str,
    mut json: Value,
    parent: &str,
) -> Result<M, String> {
    let descriptor = descriptor(name);
    normalise_times(&mut json, &descriptor);
    api::from_json(descriptor, json).map_err(|InvalidField { field, problem }| {
        let path = format!("{parent}{field}");
        format!("{problem} at {}", path.trim_end_matches('.'))
    })
}

/// Protobuf JSON takes only one of RFC 3339's spellings, and not the one that databases write.
/// So a time may have a space in place of its `T`, and is UTC if it has no offset.
fn normalise_times(json: &mut Value, message: &MessageDescriptor) {
    match json {
        Value::String(text) if message.full_name() == "google.protobuf.Timestamp" => {
            if let Ok(time) = text.parse::<Timestamp>() {
                *text = time.to_string();
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| normalise_times(item, message)),
        Value::Object(fields) => {
            for (name, value) in fields {
                let field = message
                    .get_field_by_json_name(name)
                    .or_else(|| message.get_field_by_name(name));
                if let Some(Kind::Message(inner)) = field.map(|field| field.kind()) {
                    normalise_times(value, &inner);
                }
            }
        }
        _ => {}
    }
}
