//! `PlayGame`: a game's stream, which also takes its player's requests. It is the same over gRPC and a WebSocket.

mod duplex;
mod judge;
mod over_grpc;
mod session;
mod silence;

pub(super) use duplex::{Duplex, client_has_gone};
pub(super) use over_grpc::over_grpc;
pub(super) use session::Session;
