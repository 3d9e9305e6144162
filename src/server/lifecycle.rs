//! Starts a replica by wiring its layers together, and stops them in order.

use std::ffi::OsString;
use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Parser;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use super::connection::Connections;
use super::keepalive::Keepalive;
use super::{Flags, archive, listener, metrics};
use crate::grpc::{Auth, Gate};
use crate::metrics::Metrics;
use crate::renewable::Renewable;
use crate::runtime::Runtime;
use crate::store::{MemoryStore, RedisStore, Store};
use crate::tls;

/// A running replica. Dropping it stops it at once.
pub struct Server {
    address: SocketAddr,
    is_tls: bool,
    runtime: Arc<Runtime>,
    connections: TaskTracker,
    drain_delay: Duration,
    shutdown_timeout: Duration,
    draining: CancellationToken,
    stopping: CancellationToken,
    _killing: DropGuard,
}

/// Why a server did not start. Its message names the flag at fault, and never a password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl Server {
    /// Starts on a free loopback port, with games in memory and every caller a backend.
    pub async fn in_memory() -> Result<Server, StartError> {
        Server::start(["--listen", "127.0.0.1:0"]).await
    }

    /// Starts with the flags of `meydan serve`, such as `["--listen", "127.0.0.1:0"]`.
    ///
    /// It reads no environment variables. Threads, logs and traces are the host program's to set up.
    pub async fn start(
        flags: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Server, StartError> {
        let flags = Flags::try_parse_from(flags.into_iter().map(Into::<OsString>::into));
        let flags = flags.map_err(|error| StartError(error.to_string()))?;
        Server::with_flags(flags)
            .await
            .map_err(|error| StartError(format!("{error:#}")))
    }

    pub(crate) async fn with_flags(flags: Flags) -> anyhow::Result<Server> {
        tls::install_crypto();
        ensure!(
            flags.drain_delay < flags.shutdown_timeout,
            "--drain-delay must be less than --shutdown-timeout"
        );
        let auth = flags.access.auth(flags.listen).await?;
        let tls = flags.access.tls()?;
        let bind =
            |flag, at| listener::bind(at).with_context(|| format!("{flag}: cannot listen on {at}"));
        let grpc_listener = bind("--listen", flags.listen)?;
        let metrics_listener = flags
            .metrics_listen
            .map(|at| bind("--metrics-listen", at))
            .transpose()?;
        let metrics = Arc::new(Metrics::new(metrics_listener.is_some()));
        let (prefix, calls) = (
            &flags.redis.key_prefix,
            flags.limits.limits().calls_in_flight,
        );
        let archive = archive::open(&flags.archive, prefix, flags.archive_retention, calls).await?;
        let store = open_store(&flags, &metrics).await?;

        // Each stage of stopping implies the ones before it.
        let killing = CancellationToken::new();
        let stopping = killing.child_token();
        let draining = stopping.child_token();
        let guard = killing.clone().drop_guard();
        let settings = flags.games.settings(archive.is_some(), &flags.limits);
        let runtime = Runtime::start(store, archive, settings, metrics.clone(), stopping.clone());
        let runtime = Arc::new(runtime.await?);
        let server = Server {
            address: grpc_listener.local_addr()?,
            is_tls: tls.is_some(),
            runtime: runtime.clone(),
            connections: TaskTracker::new(),
            drain_delay: flags.drain_delay,
            shutdown_timeout: flags.shutdown_timeout,
            draining: draining.clone(),
            stopping: stopping.clone(),
            _killing: guard,
        };

        if auth.is_none() {
            tracing::warn!("no key is set, so every caller is a backend");
        }
        server.spawn(refresh_keys(
            auth.clone(),
            tls.clone(),
            flags.access.key_refresh,
        ));
        if let Some(listener) = metrics_listener {
            tracing::info!(address = %listener.local_addr()?, "serving metrics");
            tokio::spawn(
                killing
                    .clone()
                    .run_until_cancelled_owned(metrics::serve(listener, runtime.clone())),
            );
        }
        let gate = Gate::new(
            runtime.clone(),
            auth,
            flags.limits.limits(),
            flags.access.cors_origin,
            draining,
        )?;
        let connections = Arc::new(Connections::new(
            gate,
            tls,
            flags.limits.handshake_timeout,
            Keepalive {
                interval: flags.keepalive,
                timeout: flags.keepalive_timeout,
            },
            flags.max_connection_age,
            stopping,
        ));
        let tracking = (server.connections.clone(), killing);
        server.spawn(listener::serve(
            grpc_listener,
            connections,
            flags.limits.max_connections,
            runtime,
            tracking,
        ));
        tracing::info!(address = %server.address, tls = server.is_tls, "listening");
        Ok(server)
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.connections
            .spawn(self.stopping.clone().run_until_cancelled_owned(work));
    }

    /// Where it listens, with the port that was chosen for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What a client connects to, such as `http://127.0.0.1:50051`.
    pub fn url(&self) -> String {
        format!(
            "{}://{}",
            if self.is_tls { "https" } else { "http" },
            self.address
        )
    }

    /// Turns readiness off, ends streams with `SHUTTING_DOWN` and lets calls in flight finish,
    /// all within `--shutdown-timeout`.
    pub async fn shutdown(self) {
        let in_order = async {
            self.draining.cancel();
            sleep(self.drain_delay).await;
            self.stopping.cancel();
            self.connections.close();
            tokio::join!(
                self.connections.wait(),
                self.runtime.streams.presence_writer.close()
            );
            self.runtime.shared.tasks.finish().await;
        };
        // The rest of the time is for the process to exit in.
        let time_limit = self.drain_delay + (self.shutdown_timeout - self.drain_delay).mul_f32(0.8);
        if timeout(time_limit, in_order).await.is_err() {
            tracing::warn!(
                connections = self.connections.len(),
                "cutting what is still open"
            );
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}

async fn open_store(flags: &Flags, metrics: &Arc<Metrics>) -> anyhow::Result<Arc<dyn Store>> {
    let most_waiting = flags.limits.limits().calls_in_flight.div_ceil(4);
    if let Some(options) = flags.redis.options(most_waiting)? {
        ensure!(!flags.in_memory, "give either --redis-url or --in-memory");
        return Ok(Arc::new(
            RedisStore::connect(options, metrics.clone()).await?,
        ));
    }
    ensure!(
        flags.in_memory || flags.listen.ip().to_canonical().is_loopback(),
        "no store is named, and {} is beyond loopback. Give --redis-url, or --in-memory to lose \
         every game when this process ends",
        flags.listen
    );
    tracing::warn!("games are kept in memory, and lost when this process ends");
    Ok(Arc::new(MemoryStore::new()))
}

async fn refresh_keys(
    auth: Option<Arc<Auth>>,
    tls: Option<Arc<Renewable<TlsAcceptor>>>,
    interval: Duration,
) {
    loop {
        sleep(interval).await;
        if let Some(tls) = &tls {
            tls.reload();
        }
        if let Some(auth) = &auth {
            auth.reload().await;
        }
    }
}
