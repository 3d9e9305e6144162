use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};

use crate::codec::api::DESCRIPTORS;

static CONTRACT: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("generated descriptors"));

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
