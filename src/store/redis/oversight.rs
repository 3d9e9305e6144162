use async_trait::async_trait;

use super::RedisStore;
use super::keys::{Key, Partition};
use super::record::{Input, Output, record};
use super::script::script;
use crate::store::oversight::queues_of_running_games;
use crate::store::pulse::{JOINABLE_GAP, OUTAGES_KEPT};
use crate::store::{
    GameRecords, Item, MaintenanceOrder, Oversight, Place, StoreError, StoreResult,
};
use crate::table::{GameId, Maintenance, Time};

/// Adds a game to the index of running games or removes it, as `lua/include/edits.lua` would edit a queue.
pub(super) fn index_edit(partition: &Partition, id: &GameId, is_running: bool) -> Input {
    record! {
        queue: partition.running_games(),
        item: id,
        change: if is_running { "add" } else { "remove" },
        due: is_running.then_some(Time(0)),
    }
}

pub(super) fn maintenance_until(millis: Option<u64>) -> Option<Maintenance> {
    millis
        .map(Time::from_millis)
        .map(|until| Maintenance { until })
}

fn queue_keys(partition: &Partition) -> Vec<Key> {
    let queues = queues_of_running_games().into_iter();
    queues.map(|queue| partition.queue(queue)).collect()
}

#[async_trait]
impl Oversight for RedisStore {
    async fn maintenance(&self, partition: usize) -> StoreResult<MaintenanceOrder> {
        let sweep = self.keys.partitions[partition].sweep();
        let fields = ("maintenance_serial", "maintenance_end");
        let (serial, end): (Option<u64>, _) = self
            .redis
            .query("maintenance", "HMGET", &sweep, fields)
            .await?;
        Ok(MaintenanceOrder {
            serial: serial.unwrap_or_default(),
            maintenance: maintenance_until(end).filter(|it| self.now() < it.until),
        })
    }

    async fn count_running(&self, partition: usize) -> StoreResult<u64> {
        let queues = queue_keys(&self.keys.partitions[partition]);
        self.redis
            .run(script!("count_running" using "running" { queues: queues }))
            .await
    }

    async fn set_maintenance(
        &self,
        partition: usize,
        order: MaintenanceOrder,
    ) -> StoreResult<bool> {
        let script = script!("set_maintenance" using "outages" {
            sweep: self.keys.partitions[partition].sweep(),
            serial: order.serial,
            finish: order.maintenance.map(|it| it.until),
            outages_kept: OUTAGES_KEPT,
            joinable_gap: JOINABLE_GAP,
        });
        self.redis.run_replicated(script).await
    }

    async fn running_games(
        &self,
        partition: usize,
        after: Option<&Place>,
        limit: usize,
    ) -> StoreResult<Vec<Place>> {
        let partition = &self.keys.partitions[partition];
        let from = match after {
            None => Some("-".into()),
            Some(place) => (!place.is_unindexed).then(|| format!("({}", place.id)),
        };
        let script = script!("running_games" using "running" {
            index: partition.running_games(),
            sweep: partition.sweep(),
            queues: queue_keys(partition),
            from: from,
            limit: limit,
        });
        let mut output: Output = self.redis.run(script).await?;
        let mut places = Vec::new();
        for (field, is_unindexed) in [("indexed", false), ("unindexed", true)] {
            for id in output.take::<Vec<String>>(field)? {
                let id = GameId::parse(&id).ok_or(StoreError::Corrupt("game id"))?;
                places.push(Place { is_unindexed, id });
            }
        }
        places.retain(|place| Some(place) > after);
        places.sort();
        places.truncate(limit);
        Ok(places)
    }
}
