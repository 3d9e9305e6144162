use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::session::Session;
use crate::store::oversight::queues_of_running_games;
use crate::store::{MaintenanceOrder, Oversight, Place, StoreResult};

impl Session<'_> {
    fn maintenance_serial(&self) -> Result<u64> {
        let (serial,) = self.row("SELECT serial FROM maintenance", [])?;
        Ok(serial)
    }

    fn set_maintenance(&self, order: MaintenanceOrder) -> Result<bool> {
        if order.serial < self.maintenance_serial()? {
            return Ok(false);
        }
        if order.maintenance.is_none() || self.maintenance()?.is_none() {
            self.end_maintenance()?;
        }
        if let Some(maintenance) = order.maintenance {
            let sql = "UPDATE maintenance SET start = coalesce(start, ?), finish = ?";
            self.execute(sql, [self.now, maintenance.until])?;
        }
        self.execute("UPDATE maintenance SET serial = ?", [order.serial])?;
        Ok(true)
    }
}

#[async_trait]
impl Oversight for EmbeddedStore {
    async fn maintenance(&self, _: usize) -> StoreResult<MaintenanceOrder> {
        let reading = self.database.read(|db| {
            let (serial, maintenance) = (db.maintenance_serial()?, db.maintenance()?);
            Ok(MaintenanceOrder {
                serial,
                maintenance,
            })
        });
        reading.await
    }

    async fn count_running(&self, _: usize) -> StoreResult<u64> {
        let queues = queues_of_running_games().into_iter();
        self.database
            .read(|db| queues.map(|it| db.size_of(it)).sum())
            .await
    }

    async fn set_maintenance(&self, _: usize, order: MaintenanceOrder) -> StoreResult<bool> {
        self.database
            .write(move |db| db.set_maintenance(order))
            .await
    }

    async fn running_games(
        &self,
        _: usize,
        after: Option<&Place>,
        limit: usize,
    ) -> StoreResult<Vec<Place>> {
        let after = after.map(|it| it.id.to_string()).unwrap_or_default();
        let reading = self.database.read(move |db| {
            let sql = "SELECT item FROM jobs WHERE queue = ? AND item > ? ORDER BY item LIMIT ?";
            let mut ids = Vec::new();
            for queue in queues_of_running_games() {
                ids.extend(db.column(sql, (queue, &after, limit))?);
            }
            ids.sort();
            let place = |id| Place {
                is_unindexed: false,
                id,
            };
            Ok(ids.into_iter().take(limit).map(place).collect())
        });
        reading.await
    }
}
