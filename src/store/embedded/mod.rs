//! The store on SQLite: in a file, or in memory. It has one partition, and serves one replica.

mod amendments;
mod database;
mod engine;
mod facts;
mod file;
mod games;
mod index;
mod notices;
mod oversight;
mod presence;
mod pulse;
mod queues;
mod renaming;
mod results;
mod retention;
mod session;
mod signals;

use std::collections::HashSet;
use std::path::Path;

use parking_lot::Mutex;

use self::database::Database;
#[cfg(test)]
pub(crate) use self::engine::{Engine, Request};
use self::signals::SignalDebts;
use super::{Store, Topic};

pub(crate) struct EmbeddedStore {
    database: Database,
    topics: Mutex<HashSet<Topic>>,
    signal_debts: SignalDebts,
}

impl EmbeddedStore {
    /// It makes the file if there is none.
    pub async fn open(path: &Path) -> anyhow::Result<EmbeddedStore> {
        let database = Database::open(path)?;
        database.write(|session| session.record_time_away()).await?;
        Ok(EmbeddedStore::on(database))
    }

    pub fn in_memory() -> anyhow::Result<EmbeddedStore> {
        Ok(EmbeddedStore::on(Database::in_memory()?))
    }

    /// For the simulation, which carries its requests to the engine.
    #[cfg(test)]
    pub fn queued_for(engine: &Engine) -> (EmbeddedStore, tokio::sync::mpsc::Receiver<Request>) {
        let (database, requests) = Database::queued_for(engine);
        (EmbeddedStore::on(database), requests)
    }

    fn on(database: Database) -> EmbeddedStore {
        EmbeddedStore {
            database,
            topics: Mutex::default(),
            signal_debts: SignalDebts::default(),
        }
    }
}

impl Store for EmbeddedStore {
    fn close(&self) {
        self.database.close();
    }
}
