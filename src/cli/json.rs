//! The protobuf JSON of the API's messages.

use std::io;
use std::sync::LazyLock;

use anyhow::bail;
use prost_reflect::{
    DescriptorPool, DynamicMessage, Kind, MessageDescriptor, SerializeOptions, Value as Reflected,
};
use prost_types::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_path_to_error::Track;

use crate::codec::api::DESCRIPTORS;
use crate::v1::GameRecord;

pub(super) const NEWER_RELEASE: &str =
    "a newer release of meydan may have written it; if so, verify it with that release";

static POOL: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("generated descriptors"));

fn descriptor(name: &str) -> MessageDescriptor {
    POOL.get_message_by_name(&format!("meydan.v1.{name}"))
        .expect("a message of the contract")
}

fn reflect(name: &str, message: &impl prost::Message) -> anyhow::Result<DynamicMessage> {
    Ok(DynamicMessage::decode(
        descriptor(name),
        message.encode_to_vec().as_slice(),
    )?)
}

pub(super) fn write(record: &GameRecord) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(&reflect("GameRecord", record)?)? + "\n")
}

pub(super) fn write_line(record: &GameRecord) -> anyhow::Result<String> {
    Ok(serde_json::to_string(&reflect("GameRecord", record)?)? + "\n")
}

/// Reads one record, and nothing past its end.
pub(super) fn read(text: impl io::Read) -> anyhow::Result<GameRecord> {
    let mut json = Value::deserialize(&mut serde_json::Deserializer::from_reader(text))?;
    let descriptor = descriptor("GameRecord");
    normalise_times(&mut json, &descriptor);
    let mut place = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(json, &mut place);
    match DynamicMessage::deserialize(descriptor, tracked) {
        Ok(record) => Ok(record.transcode_to()?),
        Err(error) if error.to_string().starts_with("unrecognized") => {
            bail!("{error} at {}: {NEWER_RELEASE}", place.path())
        }
        Err(error) => bail!("{error} at {}", place.path()),
    }
}

/// Protobuf JSON takes only one of RFC 3339's spellings, and not the one that databases write.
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

/// Whether an enum in the record has a number that the contract lacks.
pub(super) fn has_unknown_number(record: &GameRecord) -> bool {
    reflect("GameRecord", record).is_ok_and(|record| holds_unknown_number(&record))
}

fn holds_unknown_number(message: &DynamicMessage) -> bool {
    let mut fields = message.fields();
    fields.any(|(field, value)| is_unknown_number(value, &field.kind()))
}

fn is_unknown_number(value: &Reflected, kind: &Kind) -> bool {
    match (value, kind) {
        (Reflected::EnumNumber(number), Kind::Enum(known)) => known.get_value(*number).is_none(),
        (Reflected::Message(inner), _) => holds_unknown_number(inner),
        (Reflected::List(items), _) => items.iter().any(|item| is_unknown_number(item, kind)),
        _ => false,
    }
}

/// Describes the first field in which two messages of that name differ.
pub(super) fn difference<M: prost::Message>(name: &str, found: &M, expected: &M) -> String {
    let options = SerializeOptions::new().skip_default_fields(false);
    let to_json = |message| {
        reflect(name, message)
            .ok()?
            .serialize_with_options(serde_json::value::Serializer, &options)
            .ok()
    };
    let both = to_json(found).zip(to_json(expected));
    both.and_then(|(found, expected)| first_difference("", &found, &expected))
        .unwrap_or("it is malformed".into())
}

fn first_difference(path: &str, found: &Value, expected: &Value) -> Option<String> {
    match (found, expected) {
        (Value::Object(fields), Value::Object(due)) => {
            fields.keys().chain(due.keys()).find_map(|key| {
                first_difference(
                    format!("{path}.{key}").trim_start_matches('.'),
                    &found[key],
                    &expected[key],
                )
            })
        }
        _ if found == expected => None,
        (Value::Null, _) => Some(format!("{path} is missing, and should be {expected}")),
        (_, Value::Null) => Some(format!("it should have no {path}")),
        _ => Some(format!("{path} is {found}, and should be {expected}")),
    }
}
