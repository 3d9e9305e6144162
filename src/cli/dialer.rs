//! Opens the client commands' connections.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use http::Uri;
use hyper_util::rt::TokioIo;
use rustls::ClientConfig;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::either::Either;
use tonic::transport::{Channel, Endpoint};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// For a reply, or a stream's opening.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) type Socket = Either<TcpStream, TlsStream<TcpStream>>;

#[derive(Clone)]
pub(super) struct Dialer {
    pub origin: Uri,
    pub tls: Option<Arc<ClientConfig>>,
}

impl Dialer {
    /// Under TLS, a server takes a connection that names no protocol for HTTP/1.1.
    pub fn for_http1(&self) -> Dialer {
        let mut dialer = self.clone();
        if let Some(tls) = &mut dialer.tls {
            Arc::make_mut(tls).alpn_protocols.clear();
        }
        dialer
    }

    /// It connects when it is first used.
    pub fn channel(&self) -> Channel {
        let dialer = self.clone();
        let connector = tower::service_fn(move |_: Uri| {
            let dialer = dialer.clone();
            async move {
                let socket = dialer.socket().await.map(TokioIo::new);
                socket.map_err(|error| dialer.unreachable(error.into()))
            }
        });
        // The connector has the address and does any TLS, so the endpoint's own URL is not used.
        let endpoint = Endpoint::from_static("http://unused").origin(self.origin.clone());
        endpoint.connect_with_connector_lazy(connector)
    }

    pub async fn socket(&self) -> io::Result<Socket> {
        let (host, port) = self.address();
        let connecting = async {
            let tcp = TcpStream::connect((host, port)).await?;
            tcp.set_nodelay(true)?;
            let Some(tls) = self.tls.clone() else {
                return Ok(Either::Left(tcp));
            };
            let name = host.to_owned().try_into().map_err(io::Error::other)?;
            TlsConnector::from(tls)
                .connect(name, tcp)
                .await
                .map(Either::Right)
        };
        timeout(CONNECT_TIMEOUT, connecting).await?
    }

    /// The layers around the first cause only repeat it.
    pub fn unreachable(&self, error: anyhow::Error) -> anyhow::Error {
        let (host, port) = self.address();
        anyhow!("cannot reach {host}:{port}: {}", error.root_cause())
    }

    fn address(&self) -> (&str, u16) {
        let host = self
            .origin
            .host()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        let usual_port = if self.tls.is_some() { 443 } else { 80 };
        (host, self.origin.port_u16().unwrap_or(usual_port))
    }
}
