//! Visits each partition, leaves a beat and claims what has fallen due. There is no leader: any
//! replica may sweep any partition, and the commit's check makes each step take effect once.

use std::sync::Arc;

use futures_util::future::join_all;

use super::assignment::KnownOutages;
use super::{Handler, Streak, Work, Worker};
use crate::runtime::Shared;
use crate::store::{Beat, JobKind, StoreError, StoreResult, Visit};
use crate::vocabulary::Format;

pub(in crate::runtime) struct Sweep {
    shared: Arc<Shared>,
    workers: Vec<Arc<Worker>>,
}

impl Sweep {
    pub fn new(shared: Arc<Shared>) -> Sweep {
        let workers = Vec::new();
        Sweep { shared, workers }
    }

    pub fn add(&mut self, kind: JobKind, handler: Arc<dyn Handler>) -> Arc<Worker> {
        let worker = Arc::new(Worker::new(kind, handler, self.shared.clone()));
        self.workers.push(worker.clone());
        worker
    }

    /// Leaves a beat in each partition before any game can be created there.
    pub async fn start(self) {
        let (tasks, partitions) = (self.shared.tasks.clone(), 0..self.shared.store.partitions());
        // Gateways' streams claim the first of these, and the others need an archive.
        let optional = [JobKind::Notification, JobKind::Archiving, JobKind::Removal];
        for kind in JobKind::ALL.iter().filter(|it| !optional.contains(it)) {
            let is_handled = self.workers.iter().any(|worker| worker.kind == *kind);
            assert!(is_handled, "wiring.rs gives {kind:?} no handler");
        }
        let first_beat = |partition| self.beat(partition, Visit::Extra);
        join_all(partitions.clone().map(first_beat)).await;

        let sweep = Arc::new(self);
        for partition in partitions {
            tasks.spawn_until_stop(sweep.clone().keep_sweeping(partition));
        }
        tasks.spawn_until_stop(async move {
            let spot_checks = sweep.shared.schedule.keep_spot_checking();
            let forgetting = sweep.shared.stuck_work.keep_forgetting();
            tokio::join!(spot_checks, forgetting, sweep.resume_when_ready());
        });
    }

    async fn resume_when_ready(&self) {
        let mut readiness = self.shared.is_ready.subscribe();
        while readiness.changed().await.is_ok() {
            self.shared.schedule.start_over();
        }
    }

    async fn keep_sweeping(self: Arc<Self>, partition: usize) {
        let (shared, mut streak) = (&self.shared, Streak::default());
        loop {
            let visit = shared.schedule.next_visit(partition).await;
            let swept = self.sweep(partition, visit).await;
            let age = streak.age_at(&swept);
            shared.stuck_work.note(Work::Sweep, age, &swept);
            if swept.is_err() {
                shared.schedule.missed(partition);
            }
        }
    }

    /// A replica that takes no traffic must leave no beat, or the outage would not show.
    async fn beat(&self, partition: usize, visit: Visit) -> StoreResult<Beat> {
        if !*self.shared.is_ready.borrow() {
            return Err(StoreError::unavailable("not ready", "no write succeeds"));
        }
        let beat = self.shared.store.beat(partition, visit).await?;
        self.shared.maintenance.note(partition, beat.maintenance);
        Ok(beat)
    }

    async fn sweep(&self, partition: usize, visit: Visit) -> StoreResult<()> {
        let beat = self.beat(partition, visit).await;
        let is_in_maintenance = beat.as_ref().is_ok_and(|it| it.maintenance.is_some());
        let outages = beat.map(|beat| {
            self.shared.schedule.visited(partition, visit, &beat);
            KnownOutages {
                all: beat.outages.into(),
                beat_time: beat.time,
            }
        });
        let may_claim = |worker: &&Arc<Worker>| match worker.policy.is_for_play {
            true => outages.is_ok() && !is_in_maintenance,
            false => outages.is_ok() || worker.policy.makes_room,
        };
        let workers = Vec::from_iter(self.workers.iter().filter(may_claim));
        let mut demands = Vec::from_iter(workers.iter().flat_map(|it| it.demands(partition)));
        if !demands.is_empty() {
            // The queues that are seldom empty come first, which makes the claim cheaper.
            let is_rare = |format| format != Format::LOWEST;
            demands.sort_by_key(|it| (it.queue.format.is_some_and(is_rare), it.queue.kind));
            let claimed = self.shared.store.claim(partition, &demands).await?;
            for worker in workers {
                worker.start_claimed(partition, &claimed, outages.as_ref().ok());
            }
        }
        outages.map(drop)
    }
}
