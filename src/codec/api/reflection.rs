//! The contract's description of itself.

/// An encoded `FileDescriptorSet`.
pub(crate) const DESCRIPTORS: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/server/descriptors.bin"));
