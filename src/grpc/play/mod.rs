//! `PlayGame`: a game's stream, which also takes its player's requests. It is the same over gRPC and a WebSocket.

mod client;
mod judge;
mod over_grpc;
mod session;

pub(super) use client::PlayClient;
pub(super) use over_grpc::over_grpc;
pub(super) use session::Session;
