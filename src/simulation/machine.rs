//! A place where a replica runs, and the pipes by which clients reach it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tonic::transport::{Channel, Endpoint};

use super::link::Link;
use super::shard::Shard;
use super::store::ShardedStore;
use super::switch::Switch;
use crate::metrics::Metrics;
use crate::server::{Flags, Parts, Replica};

const PIPE_BYTES: usize = 1 << 20;

pub struct Machine {
    pub number: usize,
    /// One to each shard.
    pub links: Vec<Arc<Link>>,
    pub frozen: Arc<Switch>,
    has_copies: bool,
    flags: Flags,
    /// With the token that marks its death.
    replica: Mutex<Option<(Replica, CancellationToken)>>,
}

impl Machine {
    pub async fn start(
        number: usize,
        shards: &[Arc<Shard>],
        has_copies: bool,
        flags: Flags,
    ) -> Arc<Machine> {
        let machine = Arc::new(Machine {
            number,
            links: shards.iter().cloned().map(Link::to).map(Arc::new).collect(),
            frozen: Arc::default(),
            has_copies,
            flags,
            replica: Mutex::default(),
        });
        machine.start_replica().await;
        machine
    }

    /// It does nothing if the replica is away already.
    pub async fn restart(&self, is_killed: bool, downtime: Duration) {
        let Some((replica, death)) = self.replica.lock().take() else {
            return;
        };
        match is_killed {
            true => drop(replica),
            false => replica.shutdown().await,
        }
        death.cancel();
        sleep(downtime).await;
        self.start_replica().await;
    }

    /// As a load balancer's health check finds it.
    pub fn is_healthy(&self) -> bool {
        let is_ready = |(replica, _): &(Replica, _)| *replica.runtime.shared.is_ready.borrow();
        !self.frozen.is_on() && self.replica.lock().as_ref().is_some_and(is_ready)
    }

    async fn start_replica(&self) {
        let mut settings = self.flags.settings(Duration::from_hours(24));
        (
            settings.bot_threads,
            settings.analysis_threads,
            settings.review_threads,
        ) = (0, 0, 0);
        let (frozen, death) = (self.frozen.clone(), CancellationToken::new());
        let store = ShardedStore::new(self.number, &self.links, frozen, self.has_copies, &death);
        let parts = Parts {
            store: Arc::new(store),
            archive: None,
            settings,
            auth: None,
            tls: None,
            metrics: Arc::new(Metrics::new(false)),
        };
        let replica = Replica::start(&self.flags, parts).await.unwrap();
        *self.replica.lock() = Some((replica, death));
    }

    fn accept(&self) -> io::Result<DuplexStream> {
        let running = self.replica.lock();
        let (replica, _) = running.as_ref().ok_or(io::ErrorKind::ConnectionRefused)?;
        let [(client, near), (far, server)] = [(); 2].map(|()| tokio::io::duplex(PIPE_BYTES));
        let frozen = self.frozen.clone();
        tokio::spawn(async move {
            let [(from_client, to_client), (from_server, to_server)] =
                [near, far].map(tokio::io::split);
            tokio::select! {
                _ = pass_on(from_client, to_server, &frozen) => {}
                _ = pass_on(from_server, to_client, &frozen) => {}
            }
        });
        let connections = replica.connections.clone();
        let serving = async move { connections.serve_io(async { Ok(server) }, false).await };
        let killing = replica.stages.killing.clone();
        replica
            .tasks
            .spawn(killing.run_until_cancelled_owned(serving));
        Ok(client)
    }
}

/// Each of its connections goes to the machine that `choose` gives then.
pub fn channel_to(choose: impl Fn() -> Arc<Machine> + Send + 'static) -> Channel {
    let connect =
        tower::service_fn(move |_| std::future::ready(choose().accept().map(TokioIo::new)));
    Endpoint::from_static("http://simulated").connect_with_connector_lazy(connect)
}

/// Not even the end of a connection gets past a frozen replica.
async fn pass_on(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    frozen: &Switch,
) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(1 << 14);
    loop {
        bytes.clear();
        let read = from.read_buf(&mut bytes).await;
        frozen.until_off().await;
        if read? == 0 {
            return Ok(());
        }
        to.write_all(&bytes).await?;
    }
}
