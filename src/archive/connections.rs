//! A pool in which every statement has a deadline, and a connection that fails is not used again.

use std::time::Duration;

use deadpool::managed::{Object, Pool, PoolError};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::dialer::{Connection, Dialer};
use super::{ArchiveError, ArchiveResult};

const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

/// SQL with its parameters, which is how all data travels.
pub(super) struct Statement {
    sql: String,
    parameters: Vec<(Box<dyn ToSql + Send + Sync>, Type)>,
}

impl Statement {
    pub fn new(sql: String) -> Statement {
        let parameters = Vec::new();
        Statement { sql, parameters }
    }

    /// Adds the next of `$1`, `$2` and so on.
    pub fn with(mut self, kind: Type, value: impl ToSql + Send + Sync + 'static) -> Statement {
        self.parameters.push((Box::new(value), kind));
        self
    }

    async fn run(&self, client: &Client) -> Result<Vec<Row>, tokio_postgres::Error> {
        let parameters: Vec<(&(dyn ToSql + Sync), Type)> = self
            .parameters
            .iter()
            .map(|(value, kind)| (&**value as _, kind.clone()))
            .collect();
        client.query_typed(&self.sql, &parameters).await
    }
}

enum Request {
    Query(Statement),
    Script(String),
}

pub(super) struct Connections {
    pool: Pool<Dialer>,
    /// For getting a connection and an answer together.
    pub time_limit: Duration,
}

impl Connections {
    pub fn new(dialer: &Dialer, most: usize, time_limit: Duration) -> anyhow::Result<Connections> {
        Ok(Connections {
            pool: Pool::builder(dialer.clone()).max_size(most).build()?,
            time_limit,
        })
    }

    pub async fn query(&self, statement: Statement) -> ArchiveResult<Vec<Row>> {
        self.send(Request::Query(statement)).await
    }

    /// Several statements without parameters, in one message.
    pub async fn run_script(&self, sql: String) -> ArchiveResult<()> {
        self.send(Request::Script(sql)).await.map(drop)
    }

    async fn send(&self, request: Request) -> ArchiveResult<Vec<Row>> {
        let deadline = Instant::now() + self.time_limit;
        let connection = match timeout_at(deadline, self.pool.get()).await {
            Ok(Ok(connection)) => connection,
            Ok(Err(PoolError::Backend(error))) => return Err(error),
            Ok(Err(error)) => return Err(ArchiveError::Away(error.to_string())),
            Err(_) => return Err(ArchiveError::too_slow()),
        };
        let tls = self.pool.manager().address.tls.current();
        // In a task, or a caller who gave up would put back a connection that is still busy.
        let exchange = tokio::spawn(exchange(connection, request, deadline, tls));
        exchange
            .await
            .map_err(|error| ArchiveError::Away(error.to_string()))?
    }
}

async fn exchange(
    connection: Object<Dialer>,
    request: Request,
    deadline: Instant,
    tls: MakeRustlsConnect,
) -> ArchiveResult<Vec<Row>> {
    let client = &connection.client;
    let answer = async {
        match &request {
            Request::Query(statement) => statement.run(client).await,
            Request::Script(sql) => client.batch_execute(sql).await.map(|()| Vec::new()),
        }
    };
    match timeout_at(deadline, answer).await {
        Ok(Ok(rows)) => Ok(rows),
        Ok(Err(error)) => {
            // After a failover, the server at its other end may be a standby.
            drop(Object::take(connection));
            Err(error.into())
        }
        Err(_) => {
            tokio::spawn(cancel_and_close(Object::take(connection), tls));
            Err(ArchiveError::too_slow())
        }
    }
}

/// A server that waits for a lock does not notice that its client has gone.
async fn cancel_and_close(connection: Connection, tls: MakeRustlsConnect) {
    let _ = timeout(
        CANCEL_TIMEOUT,
        connection.client.cancel_token().cancel_query(tls),
    )
    .await;
}
