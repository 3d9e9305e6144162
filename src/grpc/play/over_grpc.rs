//! Runs a session in a task of its own. HTTP/2 does not poll the reply to a client that has stopped reading,
//! and a commit that was left half done would hold up all that share its batch.

use std::task::{Context, Poll, ready};

use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio_util::sync::PollSender;
use tokio_util::task::AbortOnDropHandle;
use tonic::{Code, Status, Streaming};

use super::duplex::{Duplex, client_has_gone};
use super::session::Session;
use crate::codec::api::PlayFrame;
use crate::grpc::service::{Messages, Origin, Service};
use crate::grpc::wire;
use crate::v1::PlayGameRequest;

pub(in crate::grpc) async fn over_grpc(
    service: &Service,
    origin: Origin,
    requests: Streaming<PlayGameRequest>,
) -> Result<Messages<PlayFrame>, Status> {
    let (sender, mut frames) = mpsc::channel(1);
    let mut client = Box::new(GrpcDuplex {
        requests: Some(requests),
        most_bytes: service.limiter.limits.request_bytes,
        has_spoken: false,
        frames: PollSender::new(sender),
        unsent: None,
    });
    let session = Session::open(service, origin, &mut *client).await?;
    let running =
        AbortOnDropHandle::new(tokio::spawn(async move { session.run(&mut *client).await }));
    let failure = stream::once(running).filter_map(async |ending| match ending {
        Ok(ending) => ending.err().map(Err),
        Err(_) => Some(Err(Status::unavailable("the stream has failed"))),
    });
    let frames = stream::poll_fn(move |context| frames.poll_recv(context));
    Ok(frames.map(|frame| Ok(*frame)).chain(failure).boxed())
}

struct GrpcDuplex {
    /// `None` after the last.
    requests: Option<Streaming<PlayGameRequest>>,
    most_bytes: usize,
    has_spoken: bool,
    /// Boxed, since a channel keeps room for dozens.
    frames: PollSender<Box<PlayFrame>>,
    unsent: Option<Box<PlayFrame>>,
}

impl Duplex for GrpcDuplex {
    fn poll_request(&mut self, context: &mut Context<'_>) -> Poll<Result<PlayGameRequest, Status>> {
        let Some(requests) = &mut self.requests else {
            return Poll::Pending;
        };
        let Some(request) = ready!(requests.poll_next_unpin(context)) else {
            self.requests = None;
            // An empty request is refused as a first one.
            return if self.has_spoken {
                Poll::Pending
            } else {
                Poll::Ready(Ok(Default::default()))
            };
        };
        self.has_spoken = true;
        let explained = |status| match wire::explain_refusal(status, self.most_bytes) {
            invalid if invalid.code() == Code::InvalidArgument => invalid,
            _ => client_has_gone(),
        };
        Poll::Ready(request.map_err(explained))
    }

    fn start_send(&mut self, frame: PlayFrame) {
        self.unsent = Some(frame.into());
    }

    fn poll_sent(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>> {
        let gone = |_| client_has_gone();
        ready!(self.frames.poll_reserve(context)).map_err(gone)?;
        let frame = self.unsent.take().expect("a message to send");
        Poll::Ready(self.frames.send_item(frame).map_err(gone))
    }
}
