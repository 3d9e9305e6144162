use std::time::Duration;

use async_trait::async_trait;

use super::RedisStore;
use super::keys::{self, Key, PARTITIONS, Partition};
use super::record::{Input, Output, record};
use super::script::script;
use crate::store::{
    Backlog, Claimed, Demand, GameRecords, IfAt, Job, JobKind, Peek, Queue, QueueChange, QueueEdit,
    Queues, StoreResult,
};
use crate::table::{GameId, Time};

/// As `lua/include/edits.lua` takes them.
pub(super) fn edit_records<'a>(
    partition: &Partition,
    edits: impl IntoIterator<Item = &'a QueueEdit>,
) -> Vec<Input> {
    let record = |edit: &QueueEdit| {
        let change = name_of(edit.change);
        let (queue, due) = (partition.queue(edit.queue), edit.change.due());
        record! { queue: queue, item: edit.item, change: change, due: due }
    };
    edits.into_iter().map(record).collect()
}

pub(super) fn name_of(change: QueueChange) -> &'static str {
    match change {
        QueueChange::Add(_) => "add",
        QueueChange::AddNoLaterThan(_) => "add_no_later",
        QueueChange::Move(_) => "move",
        QueueChange::BringForward(_) => "bring_forward",
        QueueChange::Remove => "remove",
    }
}

/// The queue of notifications, if any of the edits is to that.
pub(super) fn edited_notifications(partition: &Partition, edits: &[QueueEdit]) -> Option<Key> {
    let is_of_notification = |edit: &QueueEdit| edit.queue.kind == JobKind::Notification;
    let is_edited = edits.iter().any(is_of_notification);
    is_edited.then(|| partition.notifications())
}

impl RedisStore {
    async fn read_job(
        &self,
        partition: usize,
        queue: Queue,
        member: Vec<u8>,
    ) -> StoreResult<Option<Job>> {
        let key = self.keys.partitions[partition].queue(queue);
        let job = |item: &str| {
            Some(Job {
                partition,
                queue,
                item: item.into(),
            })
        };
        self.parse_member(&key, member, job).await
    }
}

#[async_trait]
impl Queues for RedisStore {
    fn partitions(&self) -> usize {
        PARTITIONS
    }

    fn partition_of(&self, id: &GameId) -> usize {
        keys::partition_of(id)
    }

    async fn claim(&self, partition: usize, demands: &[Demand]) -> StoreResult<Vec<Claimed>> {
        let record = |demand: &Demand| {
            let queue = self.keys.partitions[partition].queue(demand.queue);
            record! { queue: queue, limit: demand.limit, lease: demand.lease }
        };
        let script = script!("claim" { demands: Vec::from_iter(demands.iter().map(record)) });
        let mut claimed = Vec::new();
        for mut output in self.redis.run::<Vec<Output>>(script).await? {
            let (queue, mut jobs) = (demands[output.take::<usize>("demand")?].queue, Vec::new());
            for member in output.take::<Vec<Vec<u8>>>("items")? {
                jobs.extend(self.read_job(partition, queue, member).await?);
            }
            let until_next = Duration::from_millis(output.take("until_next")?);
            claimed.push(Claimed {
                queue,
                jobs,
                until_next,
            });
        }
        Ok(claimed)
    }

    async fn edit_queues(
        &self,
        partition: usize,
        edits: &[QueueEdit],
        if_at: Option<IfAt<'_>>,
    ) -> StoreResult<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let partition = &self.keys.partitions[partition];
        let script = script!("edit_queues" using "edits" {
            edits: edit_records(partition, edits),
            if_at: if_at.map(|(id, read)| {
                let (format, head) = read.unzip();
                record! { game: partition.game(id), format: format, head: head }
            }),
            channel: edited_notifications(partition, edits),
            pubsub: self.pubsub.name(),
        });
        self.redis.run(script).await
    }

    async fn peek(
        &self,
        partition: usize,
        queue: Queue,
        peek: Peek<'_>,
    ) -> StoreResult<Vec<(Job, Time)>> {
        let key = self.keys.partitions[partition].queue(queue);
        let members = match peek {
            Peek::Between { from, to, limit } => {
                self.members_by_score(&key, from.millis(), to.millis(), limit)
                    .await?
            }
            Peek::Among(items) => {
                let script = script!("peek" { queue: key, items: Vec::from_iter(items) });
                self.redis.run(script).await?
            }
        };
        let mut found = Vec::new();
        for (member, score) in members {
            let job = self.read_job(partition, queue, member).await?;
            found.extend(job.map(|job| (job, Time::from_millis(score as u64))));
        }
        Ok(found)
    }

    async fn backlog(&self, partition: usize, queue: Queue) -> StoreResult<Backlog> {
        let key = &self.keys.partitions[partition].queue(queue);
        let first = self.members_by_score(key, 0, Time::NEVER.millis(), 1);
        let Some(&(_, first_due)) = first.await?.first() else {
            return Ok(Backlog::default());
        };
        Ok(Backlog {
            size: self
                .redis
                .query("backlog", "ZCARD", key, None::<u8>)
                .await?,
            longest_wait: self.now().since(Time::from_millis(first_due as u64)),
        })
    }
}
