//! What every call has, however it comes: a span, a limit on its time, metrics and a line in the log.

use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

use http::HeaderMap;
use tokio::time::{Instant, timeout_at};
use tonic::{Code, Status};
use tracing::field::Empty;
use tracing::{Level, Span};

use super::error::{Error, deadline_exceeded};
use super::headers;
use super::methods::{Names, code_name, is_bulk_read};
use super::peer::Peer;
use super::trace::Parent;
use crate::runtime::Shared;
use crate::table::GameId;

/// From a request's headers to its answer, or to the opening of its stream.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct CallRecord {
    /// From `grpc-timeout` or `connect-timeout-ms`.
    pub deadline: Option<Instant>,
    method: &'static str,
    start: Instant,
    span: Span,
    is_traced: bool,
}

/// The call that opened a stream, which the requests on that stream are recorded under.
pub(super) struct StreamRecord {
    /// Unless each request gets one of its own.
    span: Option<Span>,
    parent: Option<Parent>,
}

impl StreamRecord {
    pub fn of_current_call() -> StreamRecord {
        // A span takes a thirtieth of a move's CPU, and only traces and debug lines would show it.
        let is_span_shared = !tracing::enabled!(Level::DEBUG);
        StreamRecord {
            span: is_span_shared.then(Span::current),
            parent: Parent::current(),
        }
    }

    pub fn begin_request(&self, names: Names, game: &GameId) -> CallRecord {
        let span = self.span.clone().unwrap_or_else(|| {
            let span = new_span(self.parent.as_ref(), names);
            span.record("game_id", game.as_str());
            span
        });
        CallRecord::new(span, names, self.parent.is_some())
    }
}

fn new_span(parent: Option<&Parent>, Names { service, method }: Names) -> Span {
    // At this level, any line that is logged at all carries the game id.
    let span = tracing::error_span!(
        "call",
        method,
        game_id = Empty,
        otel.name = Empty,
        otel.kind = Empty
    );
    if let Some(parent) = parent {
        parent.adopt(&span, service, method);
    }
    span
}

impl CallRecord {
    pub fn begin(names: Names, headers: &HeaderMap) -> CallRecord {
        let parent = Parent::named_in(headers);
        let mut record = CallRecord::new(new_span(parent.as_ref(), names), names, parent.is_some());
        let allowed = headers::timeout(headers);
        record.deadline = allowed.and_then(|allowed| record.start.checked_add(allowed));
        record
    }

    fn new(span: Span, Names { method, .. }: Names, is_traced: bool) -> CallRecord {
        CallRecord {
            deadline: None,
            method,
            start: Instant::now(),
            span,
            is_traced,
        }
    }

    /// When the time is up, this drops the work as a cancellation does. A commit that has begun goes on.
    pub async fn run<T>(
        &self,
        shared: &Shared,
        work: impl Future<Output = Result<T, Status>> + Unpin,
    ) -> Result<T, Status> {
        let latest = self.start + CALL_TIMEOUT;
        let deadline = self.deadline.filter(|&deadline| deadline < latest);
        let mut in_time = pin!(timeout_at(deadline.unwrap_or(latest), work));
        let answer = poll_fn(|context| self.span.in_scope(|| in_time.as_mut().poll(context))).await;
        answer.unwrap_or_else(|_| {
            Err(if deadline.is_some() {
                deadline_exceeded()
            } else if is_bulk_read(self.method) && shared.lane.has_waiters() {
                Error::too_many("reads on this replica").into()
            } else {
                Status::deadline_exceeded("the request did not arrive in time")
            })
        })
    }

    pub fn end(self, shared: &Shared, peer: &Peer, failure: Option<&Status>) {
        let (span, code) = (&self.span, failure.map_or(Code::Ok, Status::code));
        if code == Code::Ok {
            peer.note_success();
        }
        if self.is_traced {
            super::trace::end(span, code);
        }
        let (code, metrics) = (code_name(code), &shared.metrics);
        metrics.call(self.method, code, self.start.elapsed());
        match failure {
            Some(status) if status.code() == Code::DataLoss => {
                metrics.unreadable_games.inc();
                tracing::error!(parent: span, "{}", status.message());
            }
            _ => {
                tracing::debug!(parent: span, code, error = failure.map(Status::message), "answered")
            }
        }
    }
}
