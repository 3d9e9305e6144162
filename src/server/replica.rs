//! A replica apart from its sockets: wires its layers together, and stops them in order.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Flags;
use super::connection::Connections;
use crate::grpc::{Auth, Gate, Keepalive};
use crate::metrics::Metrics;
use crate::renewable::Renewable;
use crate::runtime::{ArchiveSetup, Runtime, Settings};
use crate::store::Store;

/// What a replica is made from, besides its flags.
pub(crate) struct Parts {
    pub store: Arc<dyn Store>,
    pub archive: Option<ArchiveSetup>,
    pub settings: Settings,
    pub auth: Option<Arc<Auth>>,
    pub tls: Option<Arc<Renewable<TlsAcceptor>>>,
    pub metrics: Arc<Metrics>,
}

/// Dropping it stops it at once.
pub(crate) struct Replica {
    pub runtime: Arc<Runtime>,
    pub connections: Arc<Connections>,
    /// One for each connection, and whatever else a stop waits for.
    pub tasks: TaskTracker,
    pub stages: Stages,
    store: Arc<dyn Store>,
    drain_delay: Duration,
    shutdown_timeout: Duration,
}

/// Each stage of stopping implies the ones before it.
pub(crate) struct Stages {
    draining: CancellationToken,
    pub stopping: CancellationToken,
    pub killing: CancellationToken,
}

impl Replica {
    pub async fn start(flags: &Flags, parts: Parts) -> anyhow::Result<Replica> {
        let Parts {
            store,
            archive,
            settings,
            auth,
            tls,
            metrics,
        } = parts;
        let stages = Stages::new();
        let runtime = Runtime::start(
            store.clone(),
            archive,
            settings,
            metrics,
            stages.stopping.clone(),
        );
        let runtime = Arc::new(runtime.await?);
        let gate = Gate::new(
            runtime.clone(),
            auth,
            flags.limits.limits(),
            flags.access.cors_origin.clone(),
            stages.draining.clone(),
        )?;
        let connections = Connections::new(
            gate,
            tls,
            flags.limits.handshake_timeout,
            Keepalive {
                interval: flags.keepalive,
                timeout: flags.keepalive_timeout,
            },
            flags.max_connection_age,
            stages.stopping.clone(),
        );
        Ok(Replica {
            runtime,
            connections: connections.into(),
            tasks: TaskTracker::new(),
            stages,
            store,
            drain_delay: flags.drain_delay,
            shutdown_timeout: flags.shutdown_timeout,
        })
    }

    pub fn spawn_until_stop(&self, work: impl Future<Output = ()> + Send + 'static) {
        let stopping = self.stages.stopping.clone();
        self.tasks.spawn(stopping.run_until_cancelled_owned(work));
    }

    pub async fn shutdown(self) {
        let in_order = async {
            self.stages.draining.cancel();
            sleep(self.drain_delay).await;
            self.stages.stopping.cancel();
            self.tasks.close();
            tokio::join!(
                self.tasks.wait(),
                self.runtime.streams.presence_writer.close()
            );
            self.runtime.shared.tasks.finish().await;
        };
        // The rest of the time is for the process to exit in.
        let time_limit = self.drain_delay + (self.shutdown_timeout - self.drain_delay).mul_f32(0.8);
        if timeout(time_limit, in_order).await.is_err() {
            tracing::warn!(connections = self.tasks.len(), "cutting what is still open");
        }
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        // Tasks hold the store until they are next polled, and another server may want its file by then.
        self.store.close();
    }
}

impl Stages {
    fn new() -> Stages {
        let killing = CancellationToken::new();
        let stopping = killing.child_token();
        Stages {
            draining: stopping.child_token(),
            stopping,
            killing,
        }
    }
}

impl Drop for Stages {
    fn drop(&mut self) {
        self.killing.cancel();
    }
}
