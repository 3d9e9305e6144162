//! A stream as a WebSocket, at its RPC's path.

mod encoding;
mod handshake;
mod pings;
mod rpc;
mod socket;

pub(crate) use handshake::Upgrade;
pub(super) use handshake::{accept, is_asked_for};
pub(super) use rpc::serve;
pub(crate) use socket::Upgraded;
