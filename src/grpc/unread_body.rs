//! Reads the rest of a request that nobody wants. HTTP/2 closes a connection that has sent much to calls
//! which were answered already, and a proxy's connection carries everyone's calls.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt, Limited};
use tokio::runtime::Handle;
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;

const LONGEST_DISCARDING: Duration = Duration::from_secs(2);

pub(super) async fn discard(request: Body, most_bytes: usize) {
    let mut request = Limited::new(request, most_bytes);
    let to_its_end = async { while let Some(Ok(_)) = request.frame().await {} };
    let _ = timeout(LONGEST_DISCARDING, to_its_end).await;
}

/// For a stream of requests, which its client ends only after it has heard the server's end.
pub(super) fn discard_when_dropped(request: Body, most_bytes: usize) -> Body {
    Body::new(Lingering {
        request,
        most_bytes,
    })
}

struct Lingering {
    request: Body,
    most_bytes: usize,
}

impl http_body::Body for Lingering {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        Pin::new(&mut self.request).poll_frame(context)
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        if let (false, Ok(runtime)) = (self.request.is_end_stream(), Handle::try_current()) {
            runtime.spawn(discard(std::mem::take(&mut self.request), self.most_bytes));
        }
    }
}
