//! The protobuf JSON of the API's messages.

use std::io;
use std::sync::LazyLock;

use anyhow::{bail, ensure};
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MessageDescriptor};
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

pub(super) fn reflect(name: &str, message: &impl prost::Message) -> anyhow::Result<DynamicMessage> {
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

/// A record that was read to its end, but has a field or a value that this release lacks.
#[derive(Debug, thiserror::Error)]
#[error("it cannot be checked: {unknown}: {NEWER_RELEASE}")]
pub(super) struct TooNew {
    pub game_id: String,
    unknown: String,
}

/// Reads one record, and nothing past its end.
pub(super) fn read(text: impl io::Read) -> anyhow::Result<Result<GameRecord, TooNew>> {
    let mut json = Value::deserialize(&mut serde_json::Deserializer::from_reader(text))?;
    ensure!(json["game"].is_object(), "it is not an exported game");
    let game_id = json["game"]["gameId"].as_str().unwrap_or_default().into();
    let descriptor = descriptor("GameRecord");
    normalise_times(&mut json, &descriptor);
    let mut place = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(json, &mut place);
    match DynamicMessage::deserialize(descriptor, tracked) {
        Ok(record) => Ok(Ok(record.transcode_to()?)),
        Err(error) if error.to_string().starts_with("unrecognized") => {
            let unknown = format!("{error} at {}", place.path());
            Ok(Err(TooNew { game_id, unknown }))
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
