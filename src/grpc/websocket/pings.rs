//! Finds a client that has vanished, as HTTP/2's pings do, and bounds the client's own.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, Sleep, sleep};
use tonic::Status;

use crate::grpc::error::Error;
use crate::grpc::peer::Keepalive;
use crate::grpc::play::client_has_gone;

/// Of a client's pings and pongs together.
const MOST_A_SECOND: u32 = 100;

pub(super) struct Pings {
    keepalive: Keepalive,
    due: Pin<Box<Sleep>>,
    awaits_pong: bool,
    start_of_second: Instant,
    heard_this_second: u32,
}

impl Pings {
    pub fn new(keepalive: Keepalive) -> Pings {
        Pings {
            keepalive,
            due: Box::pin(sleep(keepalive.interval)),
            awaits_pong: false,
            start_of_second: Instant::now(),
            heard_this_second: 0,
        }
    }

    /// For any message of the client's.
    pub fn hear(&mut self, is_ping_or_pong: bool) -> Result<(), Status> {
        let now = Instant::now();
        self.due.as_mut().reset(now + self.keepalive.interval);
        self.awaits_pong = false;
        if now - self.start_of_second >= Duration::from_secs(1) {
            (self.start_of_second, self.heard_this_second) = (now, 0);
        }
        self.heard_this_second += u32::from(is_ping_or_pong);
        if self.heard_this_second > MOST_A_SECOND {
            return Err(Error::too_many("pings on this socket").into());
        }
        Ok(())
    }

    /// Ready when a ping is to be sent. It fails if the last went unanswered.
    pub fn poll_due(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>> {
        ready!(self.due.poll_unpin(context));
        if self.awaits_pong {
            return Poll::Ready(Err(client_has_gone()));
        }
        self.awaits_pong = true;
        let latest_pong = Instant::now() + self.keepalive.timeout;
        self.due.as_mut().reset(latest_pong);
        Poll::Ready(Ok(()))
    }
}
