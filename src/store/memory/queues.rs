use async_trait::async_trait;

use super::timers::Timers;
use super::{Data, MemoryStore};
use crate::store::{
    Backlog, Claimed, Demand, GameRecords, IfAt, Job, JobKind, Peek, Queue, QueueChange, QueueEdit,
    Queues, StoreResult, Topic,
};
use crate::table::{GameId, NOTIFICATION_LIFETIME, Time};

impl Data {
    pub(super) fn queue(&mut self, queue: Queue) -> &mut Timers<String> {
        self.queues.entry(queue).or_default()
    }

    pub(super) fn has_job(&mut self, queue: Queue, id: &GameId) -> bool {
        self.queue(queue).time_of(&id.to_string()).is_some()
    }
}

impl MemoryStore {
    pub(super) fn apply_edits(&self, data: &mut Data, edits: &[QueueEdit]) {
        for QueueEdit {
            queue,
            item,
            change,
        } in edits
        {
            let timers = data.queue(*queue);
            let old = timers.time_of(item);
            let new = match *change {
                QueueChange::Add(due) => Some(due),
                QueueChange::AddNoLaterThan(due) => Some(old.map_or(due, |old| old.min(due))),
                QueueChange::Move(due) => old.and(Some(due)),
                QueueChange::BringForward(due) => old.map(|old| old.min(due)),
                QueueChange::Remove => None,
            };
            match new {
                Some(due) => timers.set(item.clone(), due),
                None => _ = timers.remove(item),
            }
            if queue.kind == JobKind::Notification {
                timers.take_due(self.now().earlier_by(NOTIFICATION_LIFETIME), usize::MAX);
                self.publish(Topic::Notifications(0), &[]);
            }
        }
    }
}

fn job(queue: Queue, item: String) -> Job {
    Job {
        partition: 0,
        queue,
        item,
    }
}

#[async_trait]
impl Queues for MemoryStore {
    fn partitions(&self) -> usize {
        1
    }

    fn partition_of(&self, _: &GameId) -> usize {
        0
    }

    async fn claim(&self, _: usize, demands: &[Demand]) -> StoreResult<Vec<Claimed>> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        let claim = |&Demand {
                         queue,
                         limit,
                         lease,
                     }| {
            let timers = data.queue(queue);
            let items = timers.take_due(now, limit);
            for item in &items {
                timers.set(item.clone(), now + lease);
            }
            Some(Claimed {
                queue,
                jobs: items.into_iter().map(|item| job(queue, item)).collect(),
                until_next: timers.first_time()?.since(now),
            })
        };
        Ok(demands.iter().filter_map(claim).collect())
    }

    async fn edit_queues(
        &self,
        _: usize,
        edits: &[QueueEdit],
        if_at: Option<IfAt<'_>>,
    ) -> StoreResult<()> {
        let data = &mut *self.data.lock();
        if if_at.is_none_or(|if_at| data.is_at(if_at)) {
            self.apply_edits(data, edits);
        }
        Ok(())
    }

    async fn peek(&self, _: usize, queue: Queue, peek: Peek<'_>) -> StoreResult<Vec<(Job, Time)>> {
        let mut data = self.data.lock();
        let timers = data.queue(queue);
        let found = |item: &String| Some((job(queue, item.clone()), timers.time_of(item)?));
        Ok(match peek {
            Peek::Between { from, to, limit } => {
                let up_to = timers.iter().take_while(|(due, _)| *due <= to);
                let between = up_to.filter(|(due, _)| *due >= from).take(limit);
                between.filter_map(|(_, item)| found(item)).collect()
            }
            Peek::Among(items) => items.iter().filter_map(found).collect(),
        })
    }

    async fn backlog(&self, _: usize, queue: Queue) -> StoreResult<Backlog> {
        let (now, mut data) = (self.now(), self.data.lock());
        let timers = data.queue(queue);
        Ok(Backlog {
            size: timers.count() as u64,
            longest_wait: now.since(timers.first_time().unwrap_or(now)),
        })
    }
}
