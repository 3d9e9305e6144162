//! Does what has fallen due. There is no leader: any replica may sweep any partition, and the
//! commit's check makes each step take effect once.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::Instant;

use super::Failure;
use super::games::Games;
use super::indexing::Indexer;
use super::jobs::Jobs;
use super::presence::Checks;
use super::readiness::Readiness;
use super::results::Outbox;
use super::search::Bots;
use super::stuck_work::{Streak, StuckWork, Work};
use super::sweep_schedule::SweepSchedule;
use super::tasks::Tasks;
use crate::metrics::Metrics;
use crate::store::{Claimed, Job, LEASE, Quota, Store, StoreError, StoreResult, Task, Visit};
use crate::table::{Due, Event, EventKind, Outage};

const DEADLINES_A_CLAIM: usize = 32;
const WAIT_FOR_ROOM: Duration = Duration::from_millis(50);

pub(super) struct Sweep {
    pub store: Arc<dyn Store>,
    pub schedule: Arc<SweepSchedule>,
    pub games: Arc<Games>,
    pub bots: Arc<Bots>,
    pub outbox: Arc<Outbox>,
    pub indexer: Arc<Indexer>,
    pub checks: Arc<Checks>,
    pub jobs: Jobs,
    pub readiness: Arc<Readiness>,
    pub stuck_work: Arc<StuckWork>,
    pub metrics: Arc<Metrics>,
}

impl Sweep {
    /// Leaves a heartbeat in each partition before any game can be created there.
    pub async fn start(self, tasks: &Tasks) {
        let partitions = 0..self.store.partitions();
        let claim_nothing = |partition| self.claim(partition, Visit::Extra, Quota::default());
        join_all(partitions.clone().map(claim_nothing)).await;

        let sweep = Arc::new(self);
        for partition in partitions {
            tasks.spawn_until_stop(sweep.clone().keep_sweeping(partition));
        }
        tasks.spawn_until_stop(async move {
            tokio::join!(
                sweep.schedule.keep_spot_checking(),
                sweep.resume_when_ready()
            );
        });
    }

    async fn resume_when_ready(&self) {
        let mut readiness = self.readiness.subscribe();
        while readiness.changed().await.is_ok() {
            self.schedule.start_over();
        }
    }

    async fn keep_sweeping(self: Arc<Self>, partition: usize) {
        let mut streak = Streak::default();
        loop {
            let visit = self.schedule.next_visit(partition).await;
            let swept = self.sweep_batch(partition, visit).await;
            self.stuck_work
                .note(Work::Sweep, streak.age_at(&swept), &swept);
            if swept.is_err() {
                self.schedule.missed(partition);
            }
        }
    }

    /// A replica that takes no traffic must leave no heartbeat, or the outage would not show.
    async fn claim(&self, partition: usize, visit: Visit, quota: Quota) -> StoreResult<Claimed> {
        if !self.readiness.is_ready() {
            return Err(StoreError::unavailable("not ready", "no write succeeds"));
        }
        self.store.claim(partition, visit, quota).await
    }

    /// It waits only for deadlines and checks: results and indexes lie in other slots, and a shard that hangs
    /// would hold up the timeouts of a healthy one.
    async fn sweep_batch(&self, partition: usize, visit: Visit) -> StoreResult<()> {
        let (publishing, indexing) = (
            self.outbox.window(partition),
            self.indexer.window(partition),
        );
        let quota = Quota {
            deadlines: DEADLINES_A_CLAIM,
            bot_turns: self.bots.quota(),
            results: publishing.quota(),
            listings: indexing.quota(),
        };
        let lacks_room = quota.bot_turns == 0 || publishing.is_full() || indexing.is_full();
        let outages_known_until = Instant::now() + LEASE;
        let mut claimed = self.claim(partition, visit, quota).await?;
        self.schedule.visited(partition, visit, &claimed);
        if lacks_room {
            self.schedule.return_if_on_duty(partition, WAIT_FOR_ROOM);
        }

        let (mut deadlines, mut checks) = (Vec::new(), Vec::new());
        for job in &claimed.jobs {
            match job.queue.task {
                Task::BotTurn => self.bots.play_claimed(job.clone()),
                Task::Result => self.outbox.publish_claimed(job.clone()),
                Task::Deadline => {
                    let work = self.meet_deadline(job, &claimed.outages, outages_known_until);
                    deadlines.push(self.jobs.run(job, work));
                }
                Task::Check => {
                    let work = self
                        .checks
                        .check(&job.id, &claimed.outages, outages_known_until);
                    checks.push(self.jobs.run(job, work));
                }
            }
        }
        for listing in std::mem::take(&mut claimed.listings) {
            self.indexer.remove_soon(listing);
        }
        for listing in std::mem::take(&mut claimed.unindexed) {
            self.indexer.complete_soon(listing);
        }
        for &host in &claimed.lapsed {
            self.checks.release_soon(partition, host);
        }
        tokio::join!(join_all(deadlines), join_all(checks));
        Ok(())
    }

    async fn meet_deadline(
        &self,
        job: &Job,
        outages: &[Outage],
        outages_known_until: Instant,
    ) -> Result<(), Failure> {
        let game = self.games.load_if_due(job).await?;
        let Some(game) = game.filter(|_| Instant::now() <= outages_known_until) else {
            return Ok(());
        };
        let deadline = match game.due() {
            Due::Timeout(deadline) => deadline,
            Due::BotTurn { .. } => return Ok(()),
            Due::Result(_) => {
                return Ok(self.store.move_to_outbox(job, game.state.head).await?);
            }
        };
        let Some(applied) = self.games.time_out(game, outages).await? else {
            return Ok(());
        };
        let is_timeout =
            |event: &Event| matches!(event.kind, EventKind::Board(_) | EventKind::Ended(_));
        if applied.events.iter().any(is_timeout) {
            self.metrics.timeout(self.store.now().since(deadline));
        }
        Ok(())
    }
}
