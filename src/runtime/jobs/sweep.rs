//! Visits each partition, leaves its heartbeat and claims what has fallen due. There is no leader: any
//! replica may sweep any partition, and the commit's check makes each step take effect once.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::time::Instant;

use super::assignment::KnownOutages;
use super::{Handler, JobContext, Streak, Work, Worker};
use crate::runtime::readiness::Readiness;
use crate::store::{Beat, JobKind, LEASE, StoreError, StoreResult, Visit};
use crate::vocabulary::Format;

pub(in crate::runtime) struct Sweep {
    context: Arc<JobContext>,
    readiness: Arc<Readiness>,
    workers: Vec<Arc<Worker>>,
}

impl Sweep {
    pub fn new(context: Arc<JobContext>, readiness: Arc<Readiness>) -> Sweep {
        Sweep {
            context,
            readiness,
            workers: Vec::new(),
        }
    }

    pub fn add(&mut self, kind: JobKind, handler: Arc<dyn Handler>) -> Arc<Worker> {
        let worker = Arc::new(Worker::new(kind, handler, self.context.clone()));
        self.workers.push(worker.clone());
        worker
    }

    /// Leaves a heartbeat in each partition before any game can be created there.
    pub async fn start(self) {
        let (tasks, partitions) = (
            self.context.tasks.clone(),
            0..self.context.store.partitions(),
        );
        let first_beat = |partition| self.beat(partition, Visit::Extra);
        join_all(partitions.clone().map(first_beat)).await;

        let sweep = Arc::new(self);
        for partition in partitions {
            tasks.spawn_until_stop(sweep.clone().keep_sweeping(partition));
        }
        tasks.spawn_until_stop(async move {
            let schedule = &sweep.context.schedule;
            tokio::join!(schedule.keep_spot_checking(), sweep.resume_when_ready());
        });
    }

    async fn resume_when_ready(&self) {
        let mut readiness = self.readiness.subscribe();
        while readiness.changed().await.is_ok() {
            self.context.schedule.start_over();
        }
    }

    async fn keep_sweeping(self: Arc<Self>, partition: usize) {
        let (context, mut streak) = (&self.context, Streak::default());
        loop {
            let visit = context.schedule.next_visit(partition).await;
            let swept = self.sweep(partition, visit).await;
            let age = streak.age_at(&swept);
            context.stuck_work.note(Work::Sweep, age, &swept);
            if swept.is_err() {
                context.schedule.missed(partition);
            }
        }
    }

    /// A replica that takes no traffic must leave no heartbeat, or the outage would not show.
    async fn beat(&self, partition: usize, visit: Visit) -> StoreResult<Beat> {
        if !self.readiness.is_ready() {
            return Err(StoreError::unavailable("not ready", "no write succeeds"));
        }
        self.context.store.beat(partition, visit).await
    }

    async fn sweep(&self, partition: usize, visit: Visit) -> StoreResult<()> {
        let complete_until = Instant::now() + LEASE;
        let beat = self.beat(partition, visit).await?;
        self.context.schedule.visited(partition, visit, &beat);
        let outages = KnownOutages {
            all: beat.outages.into(),
            complete_until,
        };

        let mut demands = Vec::from_iter(self.workers.iter().flat_map(|it| it.demands(partition)));
        // The queues that are seldom empty come first, which makes the claim cheaper.
        let is_rare = |format| format != Format::LOWEST;
        demands.sort_by_key(|it| (it.queue.format.is_some_and(is_rare), it.queue.kind));
        let claimed = self.context.store.claim(partition, &demands).await?;
        for worker in &self.workers {
            worker.start_claimed(partition, &claimed, &outages);
        }
        Ok(())
    }
}
