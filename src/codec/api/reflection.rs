//! The contract's description of itself.

use std::sync::LazyLock;

use prost_reflect::DescriptorPool;

/// An encoded `FileDescriptorSet`.
pub(crate) const DESCRIPTORS: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/server/descriptors.bin"));

pub(crate) static CONTRACT: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("generated descriptors"));
