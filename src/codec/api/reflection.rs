//! The contract's description of itself, by which its messages are read and written as JSON.

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use serde_json::Value;
use serde_path_to_error::Track;

use crate::vocabulary::api::{InvalidField, Parsed};

/// An encoded `FileDescriptorSet`.
pub(crate) const DESCRIPTORS: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/server/descriptors.bin"));

pub(crate) static CONTRACT: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("generated descriptors"));

/// An error's field is empty if the fault is in the message as a whole.
pub(crate) fn from_json<M: prost::Message + Default>(
    descriptor: MessageDescriptor,
    json: Value,
) -> Parsed<M> {
    let mut place = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(json, &mut place);
    let message = DynamicMessage::deserialize(descriptor, tracked).map_err(|error| {
        InvalidField::new(place.path().to_string().trim_end_matches('.'), error)
    })?;
    let converted = message.transcode_to();
    converted.map_err(|error| InvalidField::new("", error))
}
