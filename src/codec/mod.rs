//! Conversions between the domain and protobuf.

pub(crate) mod api;
pub(crate) mod stored;
