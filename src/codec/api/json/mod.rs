//! Reads and writes the contract's messages as protobuf's JSON.

mod names;

use bytes::Bytes;
use prost_reflect::{DynamicMessage, MessageDescriptor};
use serde::de::{DeserializeSeed, Deserializer};
use serde_json::Value;
use serde_path_to_error::{Segment, Track};

use self::names::NameCheck;
use crate::vocabulary::api::{InvalidField, Parsed};

/// An error's field is empty if the fault is in the message as a whole.
pub(crate) fn from_json<M: prost::Message + Default>(
    descriptor: MessageDescriptor,
    json: Value,
) -> Parsed<M> {
    let converted = read(descriptor, json)?.transcode_to();
    converted.map_err(|error| InvalidField::new("", error))
}

/// No request can contain itself, so the contract bounds the depth that this follows.
pub(crate) fn request_from_json(
    descriptor: MessageDescriptor,
    text: &str,
) -> Parsed<DynamicMessage> {
    let source = || serde_json::Deserializer::from_str(text);
    let parse = || {
        let mut whole = source();
        read(NameCheck::Fields(descriptor.clone()), &mut whole)?;
        whole.end().map_err(|error| InvalidField::new("", error))?;
        read(descriptor, &mut source())
    };
    parse().map_err(|error| match error.field.is_empty() {
        true => InvalidField::new("request", error.problem),
        false => error,
    })
}

/// `encoded` is a message that this process has written in protobuf.
pub(crate) fn to_json(descriptor: MessageDescriptor, encoded: Bytes) -> String {
    let message = DynamicMessage::decode(descriptor, encoded).expect("our own encoding");
    serde_json::to_string(&message).expect("the contract's values all have a form in JSON")
}

fn read<'json, Reader: DeserializeSeed<'json>>(
    reader: Reader,
    json: impl Deserializer<'json>,
) -> Parsed<Reader::Value> {
    let mut place = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(json, &mut place);
    reader.deserialize(tracked).map_err(|error| {
        let path = place.path();
        let text = path.to_string();
        let field = match path.iter().next_back() {
            // The fault is in the message as a whole, or comes before a field's name has been read.
            None | Some(Segment::Unknown) => text.rsplit_once('.').unwrap_or_default().0,
            Some(_) => &text,
        };
        InvalidField::new(field, error)
    })
}
