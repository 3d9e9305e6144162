//! What every call has, however it comes: a span, a limit on its time, metrics and a line in the log.

use std::time::Duration;

use http::HeaderMap;
use tokio::time::{Instant, timeout_at};
use tonic::{Code, Status};
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::error::{Error, deadline_exceeded};
use super::headers;
use super::methods::{code_name, is_bulk_read};
use super::peer::Peer;
use super::trace::Parent;
use crate::runtime::Shared;

/// From a request's headers to its answer, or to the opening of its stream.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct CallRecord {
    /// From `grpc-timeout`.
    pub deadline: Option<Instant>,
    method: &'static str,
    start: Instant,
    span: Span,
    is_traced: bool,
}

impl CallRecord {
    pub fn begin(names: (&'static str, &'static str), headers: &HeaderMap) -> CallRecord {
        let mut record = CallRecord::under(Parent::named_in(headers).as_ref(), names);
        let allowed = headers::timeout(headers);
        record.deadline = allowed.and_then(|allowed| record.start.checked_add(allowed));
        record
    }

    /// `parent` is `None` unless traces are exported.
    pub fn under(
        parent: Option<&Parent>,
        (service, method): (&'static str, &'static str),
    ) -> CallRecord {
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
        CallRecord {
            deadline: None,
            method,
            start: Instant::now(),
            span,
            is_traced: parent.is_some(),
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
        let in_time = timeout_at(deadline.unwrap_or(latest), work);
        let answer = in_time.instrument(self.span.clone()).await;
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
