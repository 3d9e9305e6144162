use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::connection::Connections;
use crate::retry;
use crate::runtime::Runtime;

/// Connections past the limit that are being told so. Any more are closed at once.
const MOST_SURPLUS: usize = 256;
const BACKLOG: u32 = 4096;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

pub(super) fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    // On Windows this option would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(super) async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((tcp, _)) => return tcp,
            Err(error) => tracing::warn!(%error, "cannot accept a connection"),
        }
        retry::pause(ACCEPT_RETRY).await;
    }
}

/// Accepts connections until dropped. Those still open at `killing` are cut.
pub(super) async fn serve(
    listener: TcpListener,
    connections: Arc<Connections>,
    limit: usize,
    runtime: Arc<Runtime>,
    (tasks, killing): (TaskTracker, CancellationToken),
) {
    let (regular, surplus) = (
        Arc::new(Semaphore::new(limit)),
        Arc::new(Semaphore::new(MOST_SURPLUS)),
    );
    loop {
        let tcp = accept(&listener).await;
        let permit = regular.clone().try_acquire_owned();
        let is_surplus = permit.is_err();
        if is_surplus {
            runtime.overload.note("connections to this replica");
        }
        let Ok(permit) = permit.or_else(|_| surplus.clone().try_acquire_owned()) else {
            continue;
        };
        let (connections, open, killing) = (
            connections.clone(),
            runtime.shared.metrics.open_connections.clone(),
            killing.child_token(),
        );
        tasks.spawn(async move {
            open.inc();
            killing
                .run_until_cancelled(connections.serve(tcp, is_surplus))
                .await;
            open.dec();
            drop(permit);
        });
    }
}
