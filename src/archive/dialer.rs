//! Opens connections, each to the first host that answers and is of a kind that the URL accepts.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use tokio::time::timeout;
use tokio_postgres::config::LoadBalanceHosts;
use tokio_postgres::{Client, Config};
use tokio_util::task::AbortOnDropHandle;

use super::address::SessionKind;
use super::{Address, ArchiveError, ArchiveResult};

/// For each of several hosts, unless the URL has a `connect_timeout`. It leaves a read time for the next.
const HOST_TIMEOUT: Duration = Duration::from_secs(2);

/// Dropping it closes the socket.
pub(super) struct Connection {
    pub client: Client,
    _driving: AbortOnDropHandle<Result<(), tokio_postgres::Error>>,
}

#[derive(Clone)]
pub(super) struct Dialer {
    pub address: Arc<Address>,
    /// The host that is tried first. One that fails passes that place on.
    first: Arc<AtomicUsize>,
}

/// Unless it is forgotten, it passes the first place on. So a host that hangs loses it even to a
/// caller who gives up before the host's time is out.
struct Trial<'a> {
    dialer: &'a Dialer,
    host: usize,
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        let next = (self.host + 1) % self.dialer.address.hosts.len();
        let _ = self
            .dialer
            .first
            .compare_exchange(self.host, next, Relaxed, Relaxed);
    }
}

impl Dialer {
    pub fn new(address: Address) -> Dialer {
        let first = match address.hosts[0].get_load_balance_hosts() {
            LoadBalanceHosts::Random => rand::random_range(0..address.hosts.len()),
            _ => 0,
        };
        Dialer {
            address: Arc::new(address),
            first: Arc::new(first.into()),
        }
    }

    async fn connect_in_time(&self, host: &Config, kind: SessionKind) -> ArchiveResult<Connection> {
        let usual = if self.address.hosts.len() > 1 {
            HOST_TIMEOUT
        } else {
            Duration::MAX
        };
        let limit = host.get_connect_timeout().copied().unwrap_or(usual);
        let connected = timeout(limit, self.connect(host.clone(), kind)).await;
        connected.unwrap_or_else(|_| Err(ArchiveError::too_slow()))
    }

    /// PostgreSQL checks a password only at log-in, so only new connections need a new one.
    async fn connect(&self, mut host: Config, kind: SessionKind) -> ArchiveResult<Connection> {
        if let Some(password) = &self.address.password {
            host.password(password.reload());
        }
        let connected = host.connect(self.address.tls.reload()).await;
        let (client, driving) = connected.map_err(ArchiveError::of_connecting)?;
        let connection = Connection {
            client,
            _driving: AbortOnDropHandle::new(tokio::spawn(driving)),
        };
        let question = match kind {
            SessionKind::Any => return Ok(connection),
            SessionKind::ReadWrite => "SELECT current_setting('transaction_read_only') = 'off'",
            SessionKind::ReadOnly => "SELECT current_setting('transaction_read_only') = 'on'",
            SessionKind::Primary => "SELECT NOT pg_is_in_recovery()",
            SessionKind::Standby => "SELECT pg_is_in_recovery()",
        };
        match connection.client.query_typed(question, &[]).await?[0].try_get(0)? {
            true => Ok(connection),
            false => Err(ArchiveError::Away(
                "no host is what target_session_attrs asks for".into(),
            )),
        }
    }
}

impl Manager for Dialer {
    type Type = Connection;
    type Error = ArchiveError;

    async fn create(&self) -> ArchiveResult<Connection> {
        let Address {
            hosts,
            session_kinds,
            ..
        } = &*self.address;
        let (first, mut failure) = (self.first.load(Relaxed), ArchiveError::too_slow());
        for &kind in *session_kinds {
            for host in (first..hosts.len()).chain(0..first) {
                let trial = Trial { dialer: self, host };
                match self.connect_in_time(&hosts[host], kind).await {
                    Ok(connection) => {
                        std::mem::forget(trial);
                        return Ok(connection);
                    }
                    Err(away @ ArchiveError::Away(_)) => failure = away,
                    Err(refusal) => return Err(refusal),
                }
            }
        }
        Err(failure)
    }

    async fn recycle(
        &self,
        connection: &mut Connection,
        _: &Metrics,
    ) -> RecycleResult<ArchiveError> {
        match connection.client.is_closed() {
            true => Err(RecycleError::message("closed")),
            false => Ok(()),
        }
    }
}
