//! Finds the archiver its work. It runs apart from the sweep, because it must go on while Redis is full.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use tokio::time::{Instant, sleep, sleep_until};

use super::archiver::Held;
use super::removals::Removals;
use super::{Archiver, ArchivingError, BusyPartitions};
use crate::retry;
use crate::runtime::jobs::{Streak, StuckWork, Work};
use crate::runtime::tasks::Tasks;
use crate::store::{Demand, Entry, Item, JobKind, ORPHAN_AGE, Peek, StoreResult};
use crate::table::Time;

/// Neighbouring partitions mostly share a shard, so a shard that hangs holds up few others.
const PARTITIONS_A_LANE: usize = 8;
const GAMES_A_BATCH: usize = 64;
/// It outlasts one write to the archive.
const BATCH_LEASE: Duration = Duration::from_secs(15);
const LISTINGS_A_SEARCH: usize = 16;
const INTERVAL: Duration = Duration::from_secs(1);
/// With the batch's size, it bounds what a backlog takes from play.
const INTERVAL_WHILE_BEHIND: Duration = Duration::from_millis(200);
/// Between searches of a partition that has had no games, unless they expire sooner.
const INTERVAL_WHILE_QUIET: Duration = Duration::from_secs(16);

pub(in crate::runtime) struct Drain {
    pub archiver: Arc<Archiver>,
    pub busy_partitions: Arc<BusyPartitions>,
    pub stuck_work: Arc<StuckWork>,
    /// `--archive-retention`.
    pub kept_for: Option<Duration>,
}

impl Drain {
    pub fn start(self, tasks: &Tasks) {
        let count = self.archiver.store.partitions();
        let removals = Arc::new(Removals {
            archiver: self.archiver.clone(),
            busy_partitions: self.busy_partitions.clone(),
            kept_for: self.kept_for,
        });
        let drain = Arc::new(self);
        for partition in 0..count {
            tasks.spawn_until_stop(drain.clone().keep_holding_expiring(partition));
        }
        for first in (0..count).step_by(PARTITIONS_A_LANE) {
            let lane = first..count.min(first + PARTITIONS_A_LANE);
            tasks.spawn_until_stop(removals.clone().keep_checking(lane.clone()));
            tasks.spawn_until_stop(drain.clone().keep_archiving(lane));
        }
    }

    /// It needs only the store, so games are kept and counted however the archive fares.
    async fn keep_holding_expiring(self: Arc<Self>, partition: usize) {
        let (mut counted, mut streak) = (0, Streak::default());
        loop {
            let start = Instant::now();
            let has_more = self.hold_expiring(partition).await;
            if let Ok(held) = self.count_held(partition).await {
                self.archiver.metrics.archive_backlog.inc_by(held - counted);
                counted = held;
            }
            if counted > 0 || has_more.is_err() {
                self.busy_partitions.note(partition);
            }
            let has_more = has_more.map_err(ArchivingError::from);
            self.report(&has_more, &mut streak);
            pause_after(start, matches!(has_more, Ok(true))).await;
            self.rest_while_quiet(partition).await;
        }
    }

    /// Holds some of the games that were retired without being archived, soonest to expire first. True
    /// if there were any.
    async fn hold_expiring(&self, partition: usize) -> StoreResult<bool> {
        let (store, to, limit) = (&self.archiver.store, Time::NEVER, LISTINGS_A_SEARCH);
        // The listings of failed creates may fill the first search, but lie before the second.
        for from in [store.now(), store.now() + ORPHAN_AGE] {
            let peek = Peek::Between { from, to, limit };
            let listings = store
                .peek(partition, JobKind::Unlisting.queue(), peek)
                .await?;
            let holds = listings.iter().filter_map(|(job, _)| {
                // Only its first line is read, so that a listing of a later format is understood too.
                let entry = Entry::parse(job.item.split('\n').next()?)?;
                Some(async move { store.hold_expiring(&entry, &job.item).await })
            });
            let has_held_some = try_join_all(holds).await?.contains(&true);
            if has_held_some || listings.len() < limit {
                return Ok(has_held_some);
            }
        }
        Ok(false)
    }

    async fn count_held(&self, partition: usize) -> StoreResult<i64> {
        let backlog = |queue| self.archiver.store.backlog(partition, queue);
        let backlogs = try_join_all(JobKind::Archiving.queues().into_iter().map(backlog)).await?;
        Ok(backlogs.iter().map(|it| it.size.cast_signed()).sum())
    }

    async fn rest_while_quiet(&self, partition: usize) {
        let longest = INTERVAL_WHILE_QUIET.min(self.archiver.retention / 8);
        let end = Instant::now() + retry::jittered(longest);
        while !self.busy_partitions.has_had_some(partition) && Instant::now() + INTERVAL < end {
            sleep(INTERVAL).await;
        }
    }

    async fn keep_archiving(self: Arc<Self>, lane: Range<usize>) {
        let mut streak = Streak::default();
        loop {
            let start = Instant::now();
            let outcome = self.archive_batch(lane.clone()).await;
            if !matches!(outcome, Ok(Batch::AllPutOff)) {
                self.report(&outcome, &mut streak);
            }
            pause_after(start, matches!(outcome, Ok(Batch::MoreDue))).await;
        }
    }

    async fn archive_batch(&self, lane: Range<usize>) -> Result<Batch, ArchivingError> {
        let Archiver {
            store, attachment, ..
        } = &*self.archiver;
        attachment.check().await?;
        let (limit, lease) = (GAMES_A_BATCH / lane.len(), BATCH_LEASE);
        let queues = JobKind::Archiving.queues().into_iter();
        let demands = Vec::from_iter(queues.map(|queue| Demand {
            queue,
            limit,
            lease,
        }));
        let busy = lane.filter(|&partition| self.busy_partitions.has_had_some(partition));
        let claims = join_all(busy.map(|partition| store.claim(partition, &demands))).await;

        let is_busy = !claims.is_empty();
        let failed_claim = claims.iter().find_map(|claim| claim.clone().err());
        let (mut games, mut has_more) = (Vec::new(), false);
        for claimed in claims.into_iter().flatten().flatten() {
            has_more |= claimed.until_next.is_zero();
            for job in claimed.jobs {
                games.extend(store.item_of(&job).await?.map(|id| Held { job, id }));
            }
        }
        if !games.is_empty() {
            self.archiver.archive_batch(&games).await?;
        }
        match failed_claim {
            Some(error) => Err(error.into()),
            None if has_more => Ok(Batch::MoreDue),
            None if is_busy && games.is_empty() => Ok(Batch::AllPutOff),
            None => Ok(Batch::Done),
        }
    }

    fn report<T>(&self, outcome: &Result<T, ArchivingError>, streak: &mut Streak) {
        self.stuck_work
            .note(Work::Archive, streak.age_at(outcome), outcome);
        if outcome.is_err() {
            self.archiver.metrics.archive_failures.inc();
        }
    }
}

enum Batch {
    Done,
    MoreDue,
    /// Any games that are held wait for a later try, so nothing shows whether archiving works.
    AllPutOff,
}

async fn pause_after(start: Instant, is_behind: bool) {
    let interval = if is_behind {
        INTERVAL_WHILE_BEHIND
    } else {
        INTERVAL
    };
    sleep_until(start + retry::jittered(interval)).await;
}
