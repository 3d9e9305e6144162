//! The schema's name, its version, and the migrations that raise it.

use std::fmt;
use std::time::Duration;

use anyhow::ensure;
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_postgres::types::Type;
use uuid::Uuid;

use super::connections::{Connections, Statement};
use super::{ArchiveError, ArchiveResult};

/// The first leads to version 1.
const MIGRATIONS: [&str; 2] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
];
const VERSION: i32 = MIGRATIONS.len() as i32;
/// They raise no version, so that the previous release goes on. Their last column shows that they have run.
const ADDITIONS: &str = include_str!("migrations/additions.sql");
const LAST_ADDED_COLUMN: &str = "annulment";

/// PostgreSQL would silently cut a longer one short.
const LONGEST_NAME: usize = 63;
/// How soon a replica notices that a newer one has migrated.
const RECHECK_AFTER: Duration = Duration::from_secs(5);

/// It displays as its quoted name.
pub(super) struct Schema {
    name: String,
    may_migrate: bool,
    /// When it was last found sound, and its identity then.
    last_found: Mutex<Option<(Instant, Uuid)>>,
}

#[derive(Default)]
struct Found {
    /// Zero if there is no archive yet.
    version: i32,
    has_identity: bool,
    has_additions: bool,
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.name)
    }
}

impl Schema {
    /// A key prefix has no quote or other character that needs escaping.
    pub fn as_it_is(key_prefix: &str) -> anyhow::Result<Schema> {
        ensure!(
            key_prefix.len() <= LONGEST_NAME,
            "--key-prefix names the archive's schema, so it may have at most {LONGEST_NAME} characters"
        );
        Ok(Schema {
            name: key_prefix.into(),
            may_migrate: false,
            last_found: Mutex::default(),
        })
    }

    pub fn migrating(key_prefix: &str) -> anyhow::Result<Schema> {
        Ok(Schema {
            may_migrate: true,
            ..Schema::as_it_is(key_prefix)?
        })
    }

    /// Gives the archive's identity. That is nil for a reader that may not migrate, and needs none.
    pub async fn check(&self, connections: &Connections) -> ArchiveResult<Uuid> {
        let last = *self.last_found.lock();
        if let Some((_, identity)) = last.filter(|(time, _)| time.elapsed() < RECHECK_AFTER) {
            return Ok(identity);
        }
        let mut found = self.find(connections).await?;
        let is_whole = found.has_identity && found.has_additions;
        if self.may_migrate && (found.version < VERSION || !is_whole) {
            connections.run_script(self.migration()).await?;
            found = self.find(connections).await?;
        }
        let version = found.version;
        let problem = match version {
            VERSION if found.has_additions => {
                let identity = self.identity(connections).await?;
                *self.last_found.lock() = Some((Instant::now(), identity));
                return Ok(identity);
            }
            0 => format!("the database has no archive in schema {self}, which --key-prefix names"),
            ..=VERSION => format!(
                "schema {self} is older than this build's: start a replica of this build to migrate it"
            ),
            _ => format!(
                "schema {self} is at version {version}, which is newer than this build's {VERSION}: \
                 use a newer build"
            ),
        };
        Err(ArchiveError::Misconfigured(problem))
    }

    async fn identity(&self, connections: &Connections) -> ArchiveResult<Uuid> {
        if !self.may_migrate {
            return Ok(Uuid::nil());
        }
        let statement = Statement::new(format!("SELECT id FROM {self}.identity"));
        match &connections.query(statement).await?[..] {
            [row] => Ok(row.try_get(0)?),
            _ => Err(ArchiveError::Misconfigured(format!(
                "{self}.identity must have one row"
            ))),
        }
    }

    async fn find(&self, connections: &Connections) -> ArchiveResult<Found> {
        let sql = "SELECT current_setting('server_encoding'), to_regclass($1) IS NOT NULL, to_regclass($2) IS NOT NULL,
            EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass($3) AND attname = $4)";
        let table = format!("{self}.schema_version");
        let statement = Statement::new(sql.into())
            .with(Type::TEXT, table.clone())
            .with(Type::TEXT, format!("{self}.identity"))
            .with(Type::TEXT, format!("{self}.game_rows"))
            .with(Type::TEXT, LAST_ADDED_COLUMN);
        let found = &connections.query(statement).await?[0];
        let (encoding, exists): (&str, bool) = (found.try_get(0)?, found.try_get(1)?);
        if encoding != "UTF8" {
            let problem = format!("the database's encoding is {encoding}, and must be UTF8");
            return Err(ArchiveError::Misconfigured(problem));
        }
        if !exists {
            return Ok(Found::default());
        }
        let statement = Statement::new(format!("SELECT coalesce(max(version), 0) FROM {table}"));
        Ok(Found {
            version: connections.query(statement).await?[0].try_get(0)?,
            has_identity: found.try_get(2)?,
            has_additions: found.try_get(3)?,
        })
    }

    /// One transaction, under a lock that ends with it. `CREATE SCHEMA IF NOT EXISTS` would need a
    /// right on the whole database even where the schema exists. The identity raises no version, so
    /// that replicas which know nothing of it go on.
    fn migration(&self) -> String {
        let steps: String = (1..)
            .zip(MIGRATIONS)
            .map(|(version, sql)| {
                let sql = sql.replace("{schema}", &self.to_string());
                format!(
                    "IF NOT EXISTS (SELECT FROM {self}.schema_version WHERE version >= {version}) THEN
                        {sql}
                        INSERT INTO {self}.schema_version VALUES ({version});
                    END IF;"
                )
            })
            .collect();
        let (name, additions) = (&self.name, ADDITIONS.replace("{schema}", &self.to_string()));
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
            SELECT pg_advisory_xact_lock(hashtextextended('meydan {name}', 0));
            DO $migration$ BEGIN
                IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '{name}') THEN
                    CREATE SCHEMA {self};
                END IF;
                CREATE TABLE IF NOT EXISTS {self}.schema_version (version integer PRIMARY KEY);
                {steps}
                IF (SELECT max(version) FROM {self}.schema_version) = {VERSION} THEN
                    {additions}
                END IF;
                CREATE TABLE IF NOT EXISTS {self}.identity AS SELECT gen_random_uuid() AS id;
            END $migration$;
            COMMIT;"
        )
    }
}
