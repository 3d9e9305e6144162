//! Ended games in PostgreSQL.
//!
//! Every operation is one unnamed statement, sent whole. So it needs nothing from a session, which
//! a pooler would not keep, and a replica that stops midway holds no lock.

mod address;
mod connections;
mod dialer;
mod error;
mod reads;
mod row;
mod schema;
mod url;
mod writes;

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_postgres::Row;

pub(crate) use address::Address;
pub(crate) use error::{ArchiveError, ArchiveResult};
pub(crate) use reads::{Cursor, Selection, Which};
pub(crate) use row::{ArchivedGame, ArchivedLog, NewRow};

use self::connections::{Connections, Statement};
use self::dialer::Dialer;
use self::schema::Schema;

/// Reads and writes have their own connections, so that neither can hold up the other.
const READ_CONNECTIONS: usize = 6;
const WRITE_CONNECTIONS: usize = 3;
pub(crate) const READ_TIMEOUT: Duration = Duration::from_secs(3);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// Counting a long period's games reads all of them.
const EXPORT_TIMEOUT: Duration = Duration::from_secs(600);

pub(crate) struct Archive {
    reading: Connections,
    writing: Connections,
    schema: Schema,
    expected_identity: Mutex<Option<String>>,
}

impl Archive {
    /// It connects when first used, and then brings the schema up to date.
    pub fn for_replica(address: Address, key_prefix: &str) -> anyhow::Result<Archive> {
        let dialer = Dialer::new(address);
        Ok(Archive {
            reading: Connections::new(&dialer, READ_CONNECTIONS, READ_TIMEOUT)?,
            writing: Connections::new(&dialer, WRITE_CONNECTIONS, WRITE_TIMEOUT)?,
            schema: Schema::migrating(key_prefix)?,
            expected_identity: Mutex::default(),
        })
    }

    /// It leaves the schema as it is, so a role that may only read will do.
    pub fn for_export(address: Address, key_prefix: &str) -> anyhow::Result<Archive> {
        let dialer = Dialer::new(address);
        Ok(Archive {
            reading: Connections::new(&dialer, 1, EXPORT_TIMEOUT)?,
            writing: Connections::new(&dialer, 1, WRITE_TIMEOUT)?,
            schema: Schema::as_it_is(key_prefix)?,
            expected_identity: Mutex::default(),
        })
    }

    /// Succeeds if PostgreSQL has lately shown the schema that this build needs. It gives what
    /// tells this archive from any other but its copies.
    pub async fn identity(&self) -> ArchiveResult<String> {
        Ok(self.schema.check(&self.writing).await?.to_string())
    }

    /// From now on, every read and write fails while the archive has another identity.
    pub fn expect(&self, identity: Option<String>) {
        *self.expected_identity.lock() = identity;
    }

    pub fn refuse_unexpected(&self, identity: &str) -> ArchiveResult<()> {
        match self.expected_identity.lock().as_deref() {
            Some(expected) if expected != identity => Err(ArchiveError::Misconfigured(format!(
                "--archive-url leads to archive {identity}, but this store's games are in archive \
                 {expected}. Correct the URL, or run `meydan archive replace`"
            ))),
            _ => Ok(()),
        }
    }

    async fn read(&self, statement: Statement) -> ArchiveResult<Vec<Row>> {
        self.run(&self.reading, statement).await
    }

    async fn write(&self, statement: Statement) -> ArchiveResult<Vec<Row>> {
        self.run(&self.writing, statement).await
    }

    /// A check of the schema that falls due counts against the statement's time.
    async fn run(
        &self,
        connections: &Connections,
        statement: Statement,
    ) -> ArchiveResult<Vec<Row>> {
        let checked_query = async {
            let identity = self.schema.check(connections).await?;
            self.refuse_unexpected(&identity.to_string())?;
            connections.query(statement).await
        };
        let answer = timeout(connections.time_limit, checked_query).await;
        answer.unwrap_or_else(|_| Err(ArchiveError::too_slow()))
    }
}
