//! A connection straight on HTTP/2. tonic's channel takes as much CPU for each call as the server
//! does, which on one machine would make the benchmark measure its own client.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use http_body::Frame;
use http_body_util::BodyExt;
use tokio::time::timeout;

use crate::cli::dialer::{CALL_TIMEOUT, Dialer};

const WINDOW_BYTES: u32 = 1 << 20;

#[derive(Clone)]
pub(super) struct RawConnection(h2::client::SendRequest<Bytes>);

impl RawConnection {
    pub async fn open(dialer: &Dialer) -> anyhow::Result<RawConnection> {
        let mut builder = h2::client::Builder::new();
        builder
            .initial_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES);
        let handshake = async { anyhow::Ok(builder.handshake(dialer.socket().await?).await?) };
        let (sender, connection) = handshake.await.map_err(|error| dialer.unreachable(error))?;
        tokio::spawn(connection);
        Ok(RawConnection(sender))
    }
}

impl tower::Service<Request<tonic::body::Body>> for RawConnection {
    type Response = Response<Reply>;
    type Error = tower::BoxError;
    type Future = BoxFuture<'static, Result<Response<Reply>, tower::BoxError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<tonic::body::Body>) -> Self::Future {
        let (sender, (head, body)) = (self.0.clone(), request.into_parts());
        let exchange = async move {
            let is_stream = head.uri.path().ends_with("/PlayGame");
            let head = Request::from_parts(head, ());
            let (response, mut stream) = sender.ready().await?.send_request(head, false)?;
            if is_stream {
                tokio::spawn(send_each(body, stream));
            } else {
                stream.send_data(body.collect().await?.to_bytes(), true)?;
            }
            Ok(timeout(CALL_TIMEOUT, response).await??.map(Reply))
        };
        exchange.boxed()
    }
}

async fn send_each(
    mut body: tonic::body::Body,
    mut stream: h2::SendStream<Bytes>,
) -> Result<(), h2::Error> {
    while let Some(Ok(frame)) = body.frame().await {
        stream.send_data(frame.into_data().unwrap_or_default(), false)?;
    }
    stream.send_data(Bytes::new(), true)
}

pub(super) struct Reply(h2::RecvStream);

impl http_body::Body for Reply {
    type Data = Bytes;
    type Error = h2::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, h2::Error>>> {
        Poll::Ready(match ready!(self.0.poll_data(cx)).transpose()? {
            Some(data) => Some(
                self.0
                    .flow_control()
                    .release_capacity(data.len())
                    .map(|()| Frame::data(data)),
            ),
            None => ready!(self.0.poll_trailers(cx))?.map(|trailers| Ok(Frame::trailers(trailers))),
        })
    }
}
