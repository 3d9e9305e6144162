use prost_reflect::{DynamicMessage, MessageDescriptor};

use crate::codec::api::CONTRACT;

pub(super) fn descriptor(name: &str) -> MessageDescriptor {
    CONTRACT
        .get_message_by_name(&format!("meydan.v1.{name}"))
        .expect("a message of the contract")
}

pub(in crate::cli) fn reflect(
    name: &str,
    message: &impl prost::Message,
) -> anyhow::Result<DynamicMessage> {
    Ok(DynamicMessage::decode(
        descriptor(name),
        message.encode_to_vec().as_slice(),
    )?)
}
