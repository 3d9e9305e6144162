use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::session::Session;
use crate::store::{
    Backlog, Claimed, Demand, IfAt, Job, JobKind, Peek, Queue, QueueChange, QueueEdit, Queues,
    StoreResult, Topic,
};
use crate::table::{GameId, NOTIFICATION_LIFETIME, Time};

impl Session<'_> {
    /// `None` unless the item is queued.
    pub fn due(&self, queue: Queue, item: &str) -> Result<Option<Time>> {
        self.value(
            "SELECT due FROM jobs WHERE queue = ? AND item = ?",
            (queue, item),
        )
    }

    pub fn is_queued(&self, queue: Queue, id: &GameId) -> Result<bool> {
        Ok(self.due(queue, id.as_str())?.is_some())
    }

    pub fn size_of(&self, queue: Queue) -> Result<u64> {
        let size = self.value("SELECT size FROM queue_sizes WHERE queue = ?", [queue]);
        size.map(Option::unwrap_or_default)
    }

    pub fn enqueue(&self, queue: Queue, item: &str, due: Time) -> Result<()> {
        let sql = "INSERT INTO jobs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET due = excluded.due";
        self.execute(sql, (queue, item, due)).map(drop)
    }

    /// False if it was not queued.
    pub fn dequeue(&self, queue: Queue, item: &str) -> Result<bool> {
        let sql = "DELETE FROM jobs WHERE queue = ? AND item = ?";
        Ok(self.execute(sql, (queue, item))? == 1)
    }

    pub fn apply_edits(&self, edits: &[QueueEdit]) -> Result<()> {
        for edit in edits {
            let (queue, item) = (edit.queue, &edit.item);
            let old = || self.due(queue, item);
            let new = match edit.change {
                QueueChange::Add(due) => Some(due),
                QueueChange::AddNoLaterThan(due) => Some(old()?.map_or(due, |old| old.min(due))),
                QueueChange::Move(due) => old()?.and(Some(due)),
                QueueChange::BringForward(due) => old()?.map(|old| old.min(due)),
                QueueChange::Remove => None,
            };
            match new {
                Some(due) => self.enqueue(queue, item, due)?,
                None => _ = self.dequeue(queue, item)?,
            }
        }
        if edits
            .iter()
            .any(|it| it.queue.kind == JobKind::Notification)
        {
            self.drop_stale_notifications()?;
            self.publish(Topic::Notifications(0), Vec::new());
        }
        Ok(())
    }

    /// They go in time even if no gateway ever takes them.
    pub fn drop_stale_notifications(&self) -> Result<()> {
        let (queue, stale) = (
            JobKind::Notification.queue(),
            self.now.earlier_by(NOTIFICATION_LIFETIME),
        );
        self.execute(
            "DELETE FROM jobs WHERE queue = ? AND due <= ?",
            (queue, stale),
        )
        .map(drop)
    }

    fn first_due(&self, queue: Queue) -> Result<Option<Time>> {
        self.value("SELECT min(due) FROM jobs WHERE queue = ?", [queue])
    }

    fn due_between(
        &self,
        queue: Queue,
        from: Time,
        to: Time,
        limit: usize,
    ) -> Result<Vec<(String, Time)>> {
        let sql = "SELECT item, due FROM jobs WHERE queue = ? AND due BETWEEN ? AND ? ORDER BY due, item LIMIT ?";
        self.rows(sql, (queue, from, to, limit))
    }

    fn claim(&self, partition: usize, demand: Demand) -> Result<Option<Claimed>> {
        let (queue, mut jobs) = (demand.queue, Vec::new());
        if self.first_due(queue)?.is_none() {
            return Ok(None);
        }
        for (item, _) in self.due_between(queue, Time(0), self.now, demand.limit)? {
            self.enqueue(queue, &item, self.now + demand.lease)?;
            jobs.push(Job {
                partition,
                queue,
                item,
            });
        }
        let until_next = self.first_due(queue)?.unwrap_or_default().since(self.now);
        Ok(Some(Claimed {
            queue,
            jobs,
            until_next,
        }))
    }
}

#[async_trait]
impl Queues for EmbeddedStore {
    fn partitions(&self) -> usize {
        1
    }

    fn partition_of(&self, _: &GameId) -> usize {
        0
    }

    async fn claim(&self, partition: usize, demands: &[Demand]) -> StoreResult<Vec<Claimed>> {
        let demands = demands.to_vec();
        let claiming = self.database.write(move |db| {
            let claim = |demand| db.claim(partition, demand).transpose();
            demands.into_iter().filter_map(claim).collect()
        });
        claiming.await
    }

    async fn edit_queues(
        &self,
        _: usize,
        edits: &[QueueEdit],
        if_at: Option<IfAt<'_>>,
    ) -> StoreResult<()> {
        let (edits, if_at) = (edits.to_vec(), if_at.map(|(id, read)| (id.clone(), read)));
        let editing = self.database.write(move |db| {
            if let Some((id, read)) = if_at
                && db.game(&id)?.map(|game| game.records.format_and_head()) != read
            {
                return Ok(());
            }
            db.apply_edits(&edits)
        });
        editing.await
    }

    async fn peek(
        &self,
        partition: usize,
        queue: Queue,
        peek: Peek<'_>,
    ) -> StoreResult<Vec<(Job, Time)>> {
        let found = match peek {
            Peek::Between { from, to, limit } => {
                self.database
                    .read(move |db| db.due_between(queue, from, to, limit))
                    .await?
            }
            Peek::Among(items) => {
                let items = items.to_vec();
                let reading = self.database.read(move |db| {
                    let mut found = Vec::new();
                    for item in items {
                        found.extend(db.due(queue, &item)?.map(|due| (item, due)));
                    }
                    Ok(found)
                });
                reading.await?
            }
        };
        let job = |(item, due)| {
            (
                Job {
                    partition,
                    queue,
                    item,
                },
                due,
            )
        };
        Ok(found.into_iter().map(job).collect())
    }

    async fn backlog(&self, _: usize, queue: Queue) -> StoreResult<Backlog> {
        let reading = self.database.read(move |db| {
            let size = db.size_of(queue)?;
            let longest_wait = db.now.since(db.first_due(queue)?.unwrap_or(db.now));
            Ok(Backlog { size, longest_wait })
        });
        reading.await
    }
}
