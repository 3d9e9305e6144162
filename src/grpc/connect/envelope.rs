//! gRPC and Connect's streams frame a message alike: a byte of flags, its length, and the message.

use bytes::Bytes;

pub(super) const NO_FLAGS: u8 = 0;
/// Marks the last message of a Connect stream.
pub(super) const END_OF_STREAM: u8 = 2;
const PREFIX_BYTES: usize = 5;

pub(super) fn wrap(flags: u8, message: &[u8]) -> Bytes {
    let length = (message.len() as u32).to_be_bytes();
    [&[flags], &length[..], message].concat().into()
}

/// `frame` is one whole message that this process has wrapped.
pub(super) fn message_in(frame: Bytes) -> Bytes {
    frame.slice(PREFIX_BYTES..)
}
