use std::task::{Context, Poll};

use tonic::Status;

use crate::codec::api::PlayFrame;
use crate::v1::PlayGameRequest;

/// The other end of a stream. Any error ends the stream.
pub(in crate::grpc) trait Duplex: Send {
    /// It stays pending once the client has sent its last.
    fn poll_request(&mut self, context: &mut Context<'_>) -> Poll<Result<PlayGameRequest, Status>>;

    /// Only once the last message has been sent.
    fn start_send(&mut self, frame: PlayFrame);

    fn poll_sent(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>>;
}

pub(in crate::grpc) fn client_has_gone() -> Status {
    Status::cancelled("the client has gone")
}
