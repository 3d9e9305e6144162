//! Runs the jobs of one kind. It owns the limit on those in flight, the backoff, and the age of what is stuck.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tracing::Instrument;

use super::Work;
use super::assignment::{Assignment, KnownOutages};
use super::throttle::Throttle;
use crate::retry;
use crate::runtime::{Failure, Shared, Snapshot, report_unreadable};
use crate::store::{Claimed, Demand, Job, JobKind, LEASE, LONGEST_BACKOFF};
use crate::vocabulary::stored::Unreadable;

const UNREADABLE_RETRY: Duration = Duration::from_secs(60);

#[async_trait]
pub(in crate::runtime) trait Handler: Send + Sync {
    /// A job comes back when its lease ends, until a write moves it or takes it out of its queue. Two
    /// replicas may run it at once. After [`Failure::GameNotFound`] it is dropped.
    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure>;

    fn policy(&self) -> Policy {
        Policy::USUAL
    }

    /// While it is not, its jobs are left to other replicas.
    fn is_ready(&self, _: &Shared) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub(in crate::runtime) struct Policy {
    pub lease: Duration,
    /// From one queue.
    pub jobs_a_claim: usize,
    /// On a replica, shared out among the partitions. Claims stop at half of it.
    pub most_running: usize,
    /// All its jobs need one and the same server, so a failure slows the partition's others down.
    pub fails_together: bool,
    /// Its jobs free memory, so they are claimed even while the store is full and takes no beat.
    pub makes_room: bool,
    /// Its jobs change running games, so they wait for maintenance to end.
    pub is_for_play: bool,
    /// Otherwise a replica that is stopping drops its jobs.
    pub delays_stop: bool,
    /// The name under which the age of its failing jobs is shown.
    pub shown_as: Option<Work>,
}

impl Policy {
    pub const USUAL: Policy = Policy {
        lease: LEASE,
        jobs_a_claim: 32,
        most_running: 4096,
        fails_together: false,
        makes_room: false,
        is_for_play: false,
        delays_stop: false,
        shown_as: None,
    };
    pub const FOR_PLAY: Policy = Policy {
        is_for_play: true,
        ..Policy::USUAL
    };
}

pub(in crate::runtime) struct Worker {
    pub(super) kind: JobKind,
    handler: Arc<dyn Handler>,
    pub(super) policy: Policy,
    most_in_partition: usize,
    /// One for each partition, so that a sick shard holds up no other's jobs.
    throttles: Vec<Mutex<Throttle>>,
    shared: Arc<Shared>,
}

impl Worker {
    pub(super) fn new(kind: JobKind, handler: Arc<dyn Handler>, shared: Arc<Shared>) -> Worker {
        let (policy, partitions) = (handler.policy(), shared.store.partitions());
        let most_in_partition = policy.most_running / partitions;
        let throttle = |_| Mutex::new(Throttle::new(most_in_partition / 2));
        Worker {
            throttles: (0..partitions).map(throttle).collect(),
            kind,
            handler,
            policy,
            most_in_partition,
            shared,
        }
    }

    /// For a job that this replica has just queued. If there is no room, it is left to the sweep.
    pub fn start_now(self: &Arc<Self>, job: Job, written_game: Option<Snapshot>) {
        if self.throttles[job.partition].lock().running < self.most_in_partition {
            self.spawn(job, written_game, None);
        }
    }

    /// One for each of its queues.
    pub(super) fn demands(&self, partition: usize) -> Vec<Demand> {
        let limit = self.room(partition).min(self.policy.jobs_a_claim);
        let lease = self.policy.lease;
        let demand = |queue| Demand {
            queue,
            limit,
            lease,
        };
        self.kind.queues().into_iter().map(demand).collect()
    }

    /// Takes its own share of a claim.
    pub(super) fn start_claimed(
        self: &Arc<Self>,
        partition: usize,
        claimed: &[Claimed],
        outages: Option<&KnownOutages>,
    ) {
        let own = claimed.iter().filter(|each| each.queue.kind == self.kind);
        let until_next = own.clone().map(|each| each.until_next).min();
        for job in own.flat_map(|each| &each.jobs) {
            self.spawn(job.clone(), None, outages.cloned());
        }
        let has_backlog = until_next == Some(Duration::ZERO);
        self.throttles[partition].lock().has_backlog = has_backlog;
        if has_backlog {
            self.claim_again_if_there_is_room(partition);
        } else if let Some(wait) = until_next.filter(|_| self.kind.is_punctual()) {
            self.shared.schedule.return_if_on_shift(partition, wait);
        }
    }

    fn room(&self, partition: usize) -> usize {
        match self.handler.is_ready(&self.shared) {
            true => self.throttles[partition].lock().room(),
            false => 0,
        }
    }

    fn claim_again_if_there_is_room(&self, partition: usize) {
        if self.handler.is_ready(&self.shared) && self.throttles[partition].lock().wants_claim() {
            self.shared.schedule.visit_now(partition);
        }
    }

    fn spawn(self: &Arc<Self>, job: Job, game: Option<Snapshot>, outages: Option<KnownOutages>) {
        self.throttles[job.partition].lock().running += 1;
        let game_id = game.as_ref().map(|written| written.game.id.clone());
        let span = tracing::error_span!("upkeep", game_id = game_id.as_ref().map(|id| id.as_str()));
        let running = Running(self.clone(), job.partition);
        let assignment = Assignment {
            job,
            written_game: game,
            waiting_since: None,
            game_id,
            outages,
            shared: self.shared.clone(),
        };
        let work = async move { running.0.run(assignment).instrument(span).await };
        match self.policy.delays_stop {
            true => self.shared.tasks.spawn_to_finish(work),
            false => self.shared.tasks.spawn_until_stop(work),
        }
    }

    async fn run(&self, mut assignment: Assignment) {
        let Shared {
            store,
            metrics,
            stuck_work,
            ..
        } = &*self.shared;
        let outcome = self.handler.handle(&mut assignment).await;
        let (job, game_id, now) = (&assignment.job, assignment.game_id.as_ref(), store.now());
        let age = assignment.waiting_since.map(|since| now.since(since));
        if let Some((work, age)) = self.policy.shown_as.zip(age) {
            stuck_work.note(work, age, &outcome);
        }

        let is_unavailable = matches!(
            outcome,
            Err(Failure::Unavailable { .. } | Failure::ArchiveUnavailable)
        );
        match is_unavailable && self.policy.fails_together {
            true => self.throttles[job.partition].lock().slow_down(),
            false => self.throttles[job.partition].lock().widen(),
        }
        // If one of these writes fails, the job's lease brings it back.
        let put_off = |usual| store.postpone(job, now + retry::jittered(usual), None);
        let _ = match (outcome, game_id, age) {
            (Err(Failure::GameNotFound), Some(id), _) => store.ack(job, Some((id, None))).await,
            (Err(Failure::Unreadable(error)), ..) => {
                if let (Unreadable::Corrupt(_), Some(id)) = (error, game_id) {
                    report_unreadable(metrics, id, error);
                }
                put_off(UNREADABLE_RETRY).await
            }
            (Err(_), _, Some(age)) => put_off(age.clamp(LEASE, LONGEST_BACKOFF.div_f64(1.5))).await,
            _ => Ok(()),
        };
    }
}

/// Counts a job as running in that partition, until it ends in any way.
struct Running(Arc<Worker>, usize);

impl Drop for Running {
    fn drop(&mut self) {
        let Running(worker, partition) = self;
        worker.throttles[*partition].lock().running -= 1;
        worker.claim_again_if_there_is_room(*partition);
    }
}
