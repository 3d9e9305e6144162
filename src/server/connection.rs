//! One client connection, from its handshake to its close.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tonic::body::Body;

use super::preface::Sniffed;
use super::unvectored::Unvectored;
use crate::grpc::{Gate, Keepalive, MOST_HEADER_BYTES, Peer, Upgrade, Upgraded};
use crate::renewable::Renewable;

/// Past the limit on headers a call is told why it fails, and past this it gets a bare 431.
const MOST_HEADER_BYTES_READ: u32 = 2 * MOST_HEADER_BYTES as u32;
/// What a stream may have queued for a reader that has stopped, besides two messages.
const SEND_BUFFER_BYTES: usize = 4096;
/// A sixteenth of the connection's, so that one stream's unread requests leave room for the others'.
const STREAM_WINDOW_BYTES: u32 = 65_535;
/// Clients queue silently at HTTP/2's own limit, so it leaves room for calls and for refusals.
const CALLS_PER_CONNECTION: usize = 4096;
const MOST_RESETS: usize = 1024;
/// How long a connection past the limit stays open to be told so.
const SURPLUS_LIFE: Duration = Duration::from_secs(1);
/// From an old connection's GOAWAY to the end of its streams, so that they resume on a new one.
const GOAWAY_LEAD: Duration = Duration::from_secs(1);
/// From then until it is cut. It outlasts any call, so only a reader that has stopped meets it.
const TIME_TO_CLOSE: Duration = Duration::from_secs(30);

pub(crate) struct Connections {
    gate: Arc<Gate>,
    tls: Option<Arc<Renewable<TlsAcceptor>>>,
    handshake_timeout: Duration,
    keepalive: Keepalive,
    max_age: Option<Duration>,
    stopping: CancellationToken,
    http1: http1::Builder,
    http2: http2::Builder<TokioExecutor>,
}

impl Connections {
    pub(super) fn new(
        gate: Gate,
        tls: Option<Arc<Renewable<TlsAcceptor>>>,
        handshake_timeout: Duration,
        keepalive: Keepalive,
        max_age: Option<Duration>,
        stopping: CancellationToken,
    ) -> Self {
        let mut http1 = http1::Builder::new();
        http1
            .timer(TokioTimer::new())
            .header_read_timeout(handshake_timeout)
            .max_buf_size(MOST_HEADER_BYTES_READ as usize);
        let mut http2 = http2::Builder::new(TokioExecutor::new());
        http2
            .timer(TokioTimer::new())
            .auto_date_header(false)
            .keep_alive_interval(keepalive.interval)
            .keep_alive_timeout(keepalive.timeout)
            .max_header_list_size(MOST_HEADER_BYTES_READ)
            .initial_stream_window_size(STREAM_WINDOW_BYTES)
            .max_send_buf_size(SEND_BUFFER_BYTES)
            .max_concurrent_streams(
                (gate.limits().streams_per_connection + CALLS_PER_CONNECTION) as u32,
            )
            .max_pending_accept_reset_streams(MOST_RESETS)
            .max_local_error_reset_streams(MOST_RESETS);
        Connections {
            gate: Arc::new(gate),
            tls,
            handshake_timeout,
            keepalive,
            max_age,
            stopping,
            http1,
            http2,
        }
    }

    pub async fn serve(&self, tcp: TcpStream, is_surplus: bool) {
        // Without this, each streamed move waits some 40 ms for a delayed ACK.
        let _ = tcp.set_nodelay(true);
        #[cfg(target_os = "linux")]
        {
            let socket = socket2::SockRef::from(&tcp);
            // HTTP/1 has no pings, so there a stream's heartbeats are the probes, and TCP waits for the answer.
            let _ = socket.set_tcp_user_timeout(Some(self.keepalive.timeout));
            // Or the system would keep megabytes for each client that has stopped reading.
            let _ = socket.set_tcp_notsent_lowat(4 * SEND_BUFFER_BYTES as u32);
        }
        let serving = match &self.tls {
            None => self.serve_io(async { Ok(tcp) }, is_surplus).boxed(),
            Some(tls) => self
                .serve_io(tls.current().accept(tcp).boxed(), is_surplus)
                .boxed(),
        };
        if is_surplus {
            _ = timeout(2 * SURPLUS_LIFE, serving).await
        } else {
            serving.await
        }
    }

    pub async fn serve_io<Io>(
        &self,
        handshake: impl Future<Output = std::io::Result<Io>>,
        is_surplus: bool,
    ) where
        Io: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    {
        let ending = self.stopping.child_token();
        let most_streams = self.gate.limits().streams_per_connection;
        let peer = Peer::new(most_streams, is_surplus, ending.child_token(), ending);
        let peer = Arc::new(peer);
        let serving = async {
            // Each part is boxed, so that a connection keeps only the room of the one that it is in.
            let io = Box::pin(self.greet(handshake, &peer)).await?;
            if io.is_http2 {
                Box::pin(self.serve_http2(io, &peer)).await;
            } else {
                let websocket = Box::pin(self.serve_http1(io, &peer)).await?;
                websocket.await;
            }
            Some(())
        };
        tokio::select! {
            biased;
            _ = serving => {}
            () = self.grow_old(&peer) => tracing::debug!("cutting a connection that is too old"),
        }
    }

    async fn greet<Io: AsyncRead + Unpin>(
        &self,
        handshake: impl Future<Output = std::io::Result<Io>>,
        peer: &Peer,
    ) -> Option<Sniffed<Io>> {
        let greeting = timeout(self.handshake_timeout, async {
            Sniffed::read(handshake.await?).await
        });
        match peer.closing.run_until_cancelled(greeting).await? {
            Ok(Ok(io)) => return Some(io),
            Ok(Err(error)) => tracing::debug!(%error, "a handshake failed"),
            Err(_) => tracing::debug!("a handshake timed out"),
        }
        None
    }

    async fn serve_http2<Io>(&self, io: Io, peer: &Arc<Peer>)
    where
        Io: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    {
        let (gate, caller) = (self.gate.clone(), peer.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            // Boxed, so that a stream does not keep the room that its opening took.
            let response = gate.clone().handle(caller.clone(), request.map(Body::new));
            response.map(Ok::<_, Infallible>).boxed()
        });
        let io = Unvectored(TokioIo::new(io));
        let connection = pin!(self.http2.serve_connection(io, service));
        drive(connection, peer, http2::Connection::graceful_shutdown).await;
    }

    /// If the connection becomes a WebSocket, this gives the serving of that.
    async fn serve_http1<Io>(&self, io: Io, peer: &Arc<Peer>) -> Option<BoxFuture<'_, ()>>
    where
        Io: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    {
        let agreed: Arc<Mutex<Option<Upgrade>>> = Arc::default();
        let (gate, caller, upgrading) = (self.gate.clone(), peer.clone(), agreed.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            let upgrading = upgrading.clone();
            let response = gate.clone().handle(caller.clone(), request.map(Body::new));
            let take_upgrade = move |mut response: Response<Body>| {
                *upgrading.lock() = response.extensions_mut().remove();
                Ok::<_, Infallible>(response)
            };
            response.map(take_upgrade).boxed()
        });
        let mut connection = self.http1.serve_connection(TokioIo::new(io), service);
        drive(
            Pin::new(&mut connection),
            peer,
            http1::Connection::graceful_shutdown,
        )
        .await;
        let upgrade = agreed.lock().take()?;
        let http1::Parts { io, read_buf, .. } = connection.into_parts();
        let upgraded = Box::new(Upgraded {
            io: io.into_inner(),
            early_bytes: read_buf.to_vec(),
            keepalive: self.keepalive,
        });
        let serving = self.gate.serve_websocket(peer.clone(), upgrade, upgraded);
        Some(serving.boxed())
    }

    /// Ends when the connection is to be cut.
    async fn grow_old(&self, peer: &Peer) {
        let Some(max_age) = self.max_age else {
            return std::future::pending().await;
        };
        // Or the connections that came together, after a restart, would leave together.
        sleep(max_age.mul_f64(rand::random_range(0.9..1.1))).await;
        peer.closing.cancel();
        sleep(GOAWAY_LEAD).await;
        peer.ending.cancel();
        sleep(TIME_TO_CLOSE).await;
    }
}

/// Serves until the connection ends, and asks its client to leave when that is due.
async fn drive<C: Future<Output = hyper::Result<()>>>(
    mut connection: Pin<&mut C>,
    peer: &Peer,
    close: impl FnOnce(Pin<&mut C>),
) {
    let close_signal = async {
        if peer.is_surplus {
            sleep(SURPLUS_LIFE).await
        } else {
            peer.closing.cancelled().await
        }
    };
    let ended = tokio::select! {
        biased;
        ended = &mut connection => ended,
        () = close_signal => {
            close(connection.as_mut());
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!(%error, "a connection failed");
    }
}
