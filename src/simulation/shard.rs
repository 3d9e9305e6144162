//! One shard: a primary, and a replica that has all that it has unless it is lagging.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::backup::Backup;
use tokio::time::sleep;

use super::clock::StoreClock;
use super::switch::Switch;
use crate::store::Engine;

pub struct Shard {
    pub engine: Mutex<Engine>,
    /// Operations wait, and run when it wakes, even if their callers have given up.
    pub hung: Switch,
    pub down: Switch,
    pub full: Switch,
    pub lagging: Switch,
    failovers: AtomicU32,
}

impl Shard {
    pub fn new(clock: Arc<StoreClock>) -> Shard {
        Shard {
            engine: Mutex::new(Engine::in_memory(Arc::new(move || clock.read())).unwrap()),
            hung: Switch::default(),
            down: Switch::default(),
            full: Switch::default(),
            lagging: Switch::default(),
            failovers: AtomicU32::new(0),
        }
    }

    pub fn failovers(&self) -> u32 {
        self.failovers.load(Relaxed)
    }

    /// Its replica lags, and is then promoted without the writes of that time. One that is lagging
    /// already has no copy of the present, so it only lags on.
    pub async fn fail_over(&self, lag: Duration, downtime: Duration) {
        if self.lagging.is_on() {
            return self.lagging.hold_for(lag).await;
        }
        let mut earlier = Connection::open_in_memory().unwrap();
        copy(&self.engine.lock().connection, &mut earlier);
        let failing = async move {
            sleep(lag).await;
            self.down.hold_for(downtime).await;
            copy(&earlier, &mut self.engine.lock().connection);
            self.failovers.fetch_add(1, Relaxed);
        };
        self.lagging.hold_during(failing).await;
    }
}

fn copy(from: &Connection, to: &mut Connection) {
    Backup::new(from, to).unwrap().step(-1).unwrap();
}
