//! The job of a held game: copying it into the archive, and only then letting it expire. Every step can
//! be repeated.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{ArchivingError, GATHERING_TIME, POLICY};
use crate::archive::{Archive, ArchiveError, ArchiveResult, NewRow};
use crate::batch::Batches;
use crate::codec::stored::LogWriter;
use crate::retry;
use crate::runtime::jobs::{Assignment, Handler, Policy, Streak, Work};
use crate::runtime::{Failure, Shared};
use crate::store::{Archived, Copies, Job, Listing, Log, Records};
use crate::table::GameId;
use crate::vocabulary::stored::Unreadable;

const EVENTS_A_READ: u32 = 2048;
/// With the size of a batch and the time that it gathers for, it bounds what a backlog takes from play.
const BATCHES_AT_ONCE: usize = 4;
/// A longer log is inserted by itself, so that it cannot make a whole batch too slow.
const LONG_LOG_BYTES: usize = 64 << 10;
const REJECTED_RETRY: Duration = Duration::from_secs(60);

pub(in crate::runtime) struct Archiver {
    shared: Arc<Shared>,
    pub archive: Arc<Archive>,
    /// One read at a time in each partition, since a move waits in Redis behind all that was sent before it.
    reads: Vec<Semaphore>,
    log_writer: Mutex<LogWriter>,
    inserts: Batches<Arc<NewRow>, ArchiveResult<()>>,
    outage: Mutex<Streak>,
}

/// Whether a game that was lost on time waits until its trail can take no more late moves.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::runtime) enum Haste {
    AwaitsTrail,
    AtOnce,
}

#[async_trait]
impl Handler for Archiver {
    fn policy(&self) -> Policy {
        POLICY
    }

    fn is_ready(&self, shared: &Shared) -> bool {
        shared.attachment.is_usable()
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(id) = assignment.item::<GameId>().await? else {
            return Ok(());
        };
        let (shared, job) = (&self.shared, &assignment.job);
        let archived = self.archive(job, &id, Haste::AwaitsTrail).await;
        shared
            .metrics
            .archive_failures
            .inc_by(archived.is_err().into());
        match &archived {
            Err(ArchivingError::Archive(error @ ArchiveError::Rejected(_))) => {
                tracing::error!(game_id = id.as_str(), %error, "cannot archive this game");
                let next_try = shared.store.now() + retry::jittered(REJECTED_RETRY);
                return Ok(shared.store.postpone(job, next_try, None).await?);
            }
            Err(ArchivingError::Unreadable(_)) => {}
            _ => {
                // A game may have ended long before it was held, so the age is that of the outage.
                let age = self.outage.lock().age_at(&archived);
                shared.stuck_work.note(Work::Archive, age, &archived);
                assignment.waiting_since = Some(shared.store.now().earlier_by(age));
            }
        }
        Ok(archived?)
    }
}

impl Archiver {
    pub fn new(shared: Arc<Shared>, archive: Arc<Archive>) -> Archiver {
        Archiver {
            reads: Vec::from_iter((0..shared.store.partitions()).map(|_| Semaphore::new(1))),
            shared,
            archive,
            log_writer: Mutex::new(LogWriter::new()),
            inserts: Batches::new(BATCHES_AT_ONCE, GATHERING_TIME),
            outage: Mutex::default(),
        }
    }

    pub async fn archive(
        &self,
        job: &Job,
        id: &GameId,
        haste: Haste,
    ) -> Result<(), ArchivingError> {
        let (store, settings) = (&self.shared.store, &self.shared.settings);
        self.shared.attachment.check().await?;
        let permit = self.reads[job.partition].acquire().await;
        let read = self.read(id).await?;
        drop(permit);
        let as_read = (id, read.records.as_ref().map(Records::format_and_head));
        let records = read
            .records
            .filter(|it| Some(it.format) == job.queue.format);
        let pack = |records| {
            NewRow::new(
                records,
                read.events,
                read.trail,
                &mut self.log_writer.lock(),
            )
        };
        let row = records.as_ref().map(pack).transpose()?.flatten();
        let Some((records, row)) = records.zip(row.map(Arc::new)) else {
            // A replica without an archive can let a held game expire, and another may have its id by now.
            return Ok(store.ack(job, Some(as_read)).await?);
        };

        let trail_closes = row.lineup().trail_open_until();
        if let Some(time) = trail_closes.filter(|&it| haste == Haste::AwaitsTrail && read.now < it)
        {
            return Ok(store.postpone(job, time, Some(as_read)).await?);
        }

        // Or the archive could reveal the seed of a game that a failover then brings back.
        let (lineup, copies) = (row.lineup(), Copies::for_ending_of(row.lineup().game));
        store
            .confirm_ending(id, records.format, records.head, copies)
            .await?;
        self.insert(&row).await?;
        self.shared.metrics.games_archived.inc();

        // An id that the service chose is in no request that could be repeated.
        let has_chosen_id = id.as_uid() != Some(lineup.game.uid);
        let id_retention = settings.id_retention.filter(|_| has_chosen_id);
        let archived = Archived {
            listing: &Listing::of(lineup),
            records: &records,
            expiry: store.now() + settings.retention,
            id_taken_until: id_retention.map(|length| row.end_time() + length),
        };
        Ok(store.mark_archived(archived).await?)
    }

    /// The game that has that id, with its whole log. It has no records if there is none, or it has changed
    /// during the read.
    async fn read(&self, id: &GameId) -> Result<Log, ArchivingError> {
        let store = &self.shared.store;
        let mut log = store.read_log(id, 0, EVENTS_A_READ).await?;
        let Some(head) = log.records.as_ref().map(|records| records.head) else {
            return Ok(log);
        };
        for after in (EVENTS_A_READ..head.version).step_by(EVENTS_A_READ as usize) {
            let next = store.read_log(id, after, EVENTS_A_READ).await?;
            if next.records.is_none_or(|now| now.head != head) {
                return Ok(Log {
                    records: None,
                    ..log
                });
            }
            if next.events.is_empty() {
                return Err(Unreadable::Corrupt("log length").into());
            }
            log.events.extend(next.events);
        }
        Ok(log)
    }

    async fn insert(&self, row: &Arc<NewRow>) -> ArchiveResult<()> {
        let insert_all = async |rows: Vec<Arc<NewRow>>| {
            let rows = Vec::from_iter(rows.iter().map(Arc::as_ref));
            vec![self.archive.insert(&rows).await; rows.len()]
        };
        if row.log_bytes() <= LONG_LOG_BYTES {
            match self.inserts.submit(row.clone(), insert_all).await {
                // Each then tries alone, so that the game at fault blocks no other.
                Some(Err(ArchiveError::Rejected(_))) | None => {}
                Some(inserted) => return inserted,
            }
        }
        self.archive.insert(&[row]).await
    }
}
