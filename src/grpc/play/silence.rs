use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, Sleep, sleep};
use tonic::Status;

const HEARTBEATS_MISSED: u32 = 3;

/// Notices when a client that has promised heartbeats sends no more.
pub(super) struct Silence {
    longest: Duration,
    end: Pin<Box<Sleep>>,
    pub has_run_out: bool,
}

impl Silence {
    pub fn new(heartbeat: Duration) -> Silence {
        let longest = heartbeat * HEARTBEATS_MISSED;
        Silence {
            longest,
            end: Box::pin(sleep(longest)),
            has_run_out: false,
        }
    }

    pub fn restart(&mut self) {
        self.end.as_mut().reset(Instant::now() + self.longest);
    }

    pub fn poll_end(&mut self, context: &mut Context<'_>) -> Poll<Status> {
        self.end.poll_unpin(context).map(|()| {
            self.has_run_out = true;
            Status::unavailable("the client has missed three heartbeats")
        })
    }
}
