//! One client connection, from its handshake to its close.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::keepalive::Keepalive;
use super::preface::Sniffed;
use super::unvectored::Unvectored;
use crate::grpc::{Gate, MOST_HEADER_BYTES, Peer};
use crate::renewable::Renewable;

/// Past the limit on headers a call is told why it fails, and past this it gets a bare 431.
const MOST_HEADER_BYTES_READ: u32 = 2 * MOST_HEADER_BYTES as u32;
/// What a stream may have queued for a reader that has stopped, besides two messages.
const SEND_BUFFER_BYTES: usize = 4096;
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
        let _ = self.keepalive.apply_to(&tcp);
        // Or the system would keep megabytes for each client that has stopped reading.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&tcp).set_tcp_notsent_lowat(4 * SEND_BUFFER_BYTES as u32);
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
        let end_streams = self.stopping.child_token();
        let send_goaway = end_streams.child_token();
        let greeting = timeout(self.handshake_timeout, async {
            Sniffed::read(handshake.await?).await
        });
        let io = match send_goaway.run_until_cancelled(greeting).await {
            Some(Ok(Ok(io))) => io,
            Some(Ok(Err(error))) => return tracing::debug!(%error, "a handshake failed"),
            Some(Err(_)) => return tracing::debug!("a handshake timed out"),
            None => return,
        };

        let gate = self.gate.clone();
        let peer = Peer::new(
            gate.limits().streams_per_connection,
            is_surplus,
            send_goaway.clone(),
            end_streams.clone(),
        );
        let peer = Arc::new(peer);
        let service = hyper::service::service_fn(move |request: http::Request<Incoming>| {
            // Boxed, so that a stream does not keep the room that its opening took.
            gate.clone()
                .handle(peer.clone(), request.map(tonic::body::Body::new))
                .map(Ok::<_, Infallible>)
                .boxed()
        });
        let close_signal = async {
            if is_surplus {
                sleep(SURPLUS_LIFE).await
            } else {
                send_goaway.cancelled().await
            }
        };
        let end_of_life = self.grow_old(&send_goaway, &end_streams);
        if io.is_http2 {
            let io = Unvectored(TokioIo::new(io));
            let connection = pin!(self.http2.serve_connection(io, service));
            let close = http2::Connection::graceful_shutdown;
            drive(connection, close_signal, close, end_of_life).await;
        } else {
            let connection = pin!(self.http1.serve_connection(TokioIo::new(io), service));
            let close = http1::Connection::graceful_shutdown;
            drive(connection, close_signal, close, end_of_life).await;
        }
    }

    /// Ends when the connection is to be cut.
    async fn grow_old(&self, send_goaway: &CancellationToken, end_streams: &CancellationToken) {
        let Some(max_age) = self.max_age else {
            return std::future::pending().await;
        };
        // Or the connections that came together, after a restart, would leave together.
        sleep(max_age.mul_f64(rand::random_range(0.9..1.1))).await;
        send_goaway.cancel();
        sleep(GOAWAY_LEAD).await;
        end_streams.cancel();
        sleep(TIME_TO_CLOSE).await;
    }
}

async fn drive<C: Future<Output = hyper::Result<()>>>(
    mut connection: Pin<&mut C>,
    close_signal: impl Future<Output = ()>,
    close: impl FnOnce(Pin<&mut C>),
    end_of_life: impl Future<Output = ()>,
) {
    let serving = async {
        tokio::select! {
            biased;
            ended = &mut connection => ended,
            () = close_signal => {
                close(connection.as_mut());
                connection.await
            }
        }
    };
    tokio::select! {
        biased;
        ended = serving => if let Err(error) = ended {
            tracing::debug!(%error, "a connection failed");
        },
        () = end_of_life => tracing::debug!("cutting a connection that is too old"),
    }
}
