//! Opens what the flags name, and puts a replica behind its listeners.

use std::ffi::OsString;
use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Parser;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;

use super::replica::{Parts, Replica};
use super::{Flags, StoreChoice, archive, listener, metrics};
use crate::grpc::Auth;
use crate::metrics::Metrics;
use crate::renewable::Renewable;
use crate::tls;

/// A running replica. Dropping it stops it at once.
pub struct Server {
    address: SocketAddr,
    is_tls: bool,
    replica: Replica,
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
    /// It keeps games in memory unless the flags name a store.
    /// It reads no environment variables. Threads, logs and traces are the host program's to set up.
    pub async fn start(
        flags: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Server, StartError> {
        let flags = Flags::try_parse_from(flags.into_iter().map(Into::<OsString>::into));
        let flags = flags.map_err(|error| StartError(error.to_string()))?;
        Server::with_flags(flags, StoreChoice::Memory)
            .await
            .map_err(|error| StartError(format!("{error:#}")))
    }

    /// `usual_store` is for a server on loopback whose flags name none.
    pub(crate) async fn with_flags(
        flags: Flags,
        usual_store: StoreChoice,
    ) -> anyhow::Result<Server> {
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
            &flags.store.redis.key_prefix,
            flags.limits.limits().calls_in_flight,
        );
        let store = choose_store(&flags, usual_store)?;
        let archive = archive::open(&flags.archive, prefix, flags.archive_retention, calls).await?;
        let parts = Parts {
            settings: flags.settings(store.usual_retention()),
            store: store.open(metrics.clone()).await?,
            archive,
            auth: auth.clone(),
            tls: tls.clone(),
            metrics,
        };
        let replica = Replica::start(&flags, parts).await?;
        let (address, is_tls) = (grpc_listener.local_addr()?, tls.is_some());

        if auth.is_none() {
            tracing::warn!("no key is set, so every caller is a backend");
        }
        replica.spawn_until_stop(refresh_keys(auth, tls, flags.access.key_refresh));
        let killing = &replica.stages.killing;
        if let Some(listener) = metrics_listener {
            tracing::info!(address = %listener.local_addr()?, "serving metrics");
            let serving = metrics::serve(listener, replica.runtime.clone());
            tokio::spawn(killing.clone().run_until_cancelled_owned(serving));
        }
        replica.spawn_until_stop(listener::serve(
            grpc_listener,
            replica.connections.clone(),
            flags.limits.max_connections,
            replica.runtime.clone(),
            (replica.tasks.clone(), killing.clone()),
        ));
        tracing::info!(%address, tls = is_tls, "listening");
        Ok(Server {
            address,
            is_tls,
            replica,
        })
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
        self.replica.shutdown().await;
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}

fn choose_store(flags: &Flags, usual: StoreChoice) -> anyhow::Result<StoreChoice> {
    let most_waiting = flags.limits.limits().calls_in_flight.div_ceil(4);
    let named = flags.store.choice(most_waiting)?;
    if flags.in_memory {
        ensure!(
            named.is_none(),
            "give --in-memory without --redis-url or --data-file"
        );
        return Ok(StoreChoice::Memory);
    }
    // Or a misspelt variable would give each replica a store of its own.
    ensure!(
        named.is_some() || flags.listen.ip().to_canonical().is_loopback(),
        "no store is named, and {} is beyond loopback. Give --redis-url, --data-file for a single \
         server, or --in-memory to lose every game when this process ends",
        flags.listen
    );
    Ok(named.unwrap_or(usual))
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
