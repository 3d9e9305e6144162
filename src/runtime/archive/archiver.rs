//! Copies held games into the archive, and only then lets them expire. Every step can be repeated.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::Attachment;
use crate::archive::{Archive, ArchiveError, NewRow};
use crate::codec::stored::{LogWriter, TaggedEvents};
use crate::metrics::Metrics;
use crate::retry;
use crate::runtime::{Snapshot, report_unreadable};
use crate::store::{Archived, Copies, Job, JobKind, Listing, Records, Store, StoreError};
use crate::table::GameId;
use crate::vocabulary::stored::Unreadable;

/// A move waits in Redis behind all the reads that were sent before it.
const READS_AT_ONCE: usize = 8;
const EVENTS_A_READ: u32 = 2048;
/// A longer log is inserted by itself, so that it cannot make a whole batch too slow.
const LONG_LOG_BYTES: usize = 64 << 10;
const OUTAGE_RETRY: Duration = Duration::from_secs(2);
const BAD_GAME_RETRY: Duration = Duration::from_secs(60);

pub(in crate::runtime) struct Archiver {
    pub store: Arc<dyn Store>,
    pub archive: Arc<Archive>,
    pub attachment: Arc<Attachment>,
    pub metrics: Arc<Metrics>,
    /// How long a game stays in the store afterwards.
    pub retention: Duration,
    /// How long after its end its id stays taken, if that is longer.
    pub id_retention: Option<Duration>,
}

/// Why a game stays held.
#[derive(Clone, Debug, thiserror::Error)]
pub(in crate::runtime) enum ArchivingError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl ArchivingError {
    /// Whether other games would meet it too.
    fn is_outage(&self) -> bool {
        matches!(
            self,
            ArchivingError::Store(StoreError::Unavailable { .. })
                | ArchivingError::Archive(ArchiveError::Away(_) | ArchiveError::Misconfigured(_))
        )
    }
}

pub(super) struct Held {
    pub job: Job,
    pub id: GameId,
}

/// A held game, as the store had it and as the archive takes it.
struct Packed<'a> {
    held: &'a Held,
    records: Records,
    row: NewRow,
}

type Failed<'a> = Vec<(&'a Held, ArchivingError)>;

impl Archiver {
    /// Archives all of the games that it can, and puts the others off. It fails only for an outage.
    pub(super) async fn archive_batch(&self, games: &[Held]) -> Result<(), ArchivingError> {
        let mut reads = Vec::new();
        for few in games.chunks(READS_AT_ONCE) {
            reads.extend(join_all(few.iter().map(|held| self.read(held))).await);
        }
        let (mut packed, mut failed, mut writer) = (Vec::new(), Vec::new(), LogWriter::new());
        for (held, read) in games.iter().zip(reads) {
            match async { self.pack_or_drop(held, read?, &mut writer).await }.await {
                Ok(game) => packed.extend(game),
                Err(error) => failed.push((held, error)),
            }
            // Moves that are waiting on this thread go first.
            tokio::task::yield_now().await;
        }

        let (long, usual): (Vec<_>, Vec<_>) = packed
            .into_iter()
            .partition(|game| game.row.log_bytes() > LONG_LOG_BYTES);
        for batch in [usual.as_slice()].into_iter().chain(long.chunks(1)) {
            match self.insert_and_mark(batch).await {
                Ok(()) => {}
                Err(outage) if outage.is_outage() => failed.extend(for_each(batch, outage)),
                Err(_) => failed.extend(self.insert_one_by_one(batch).await),
            }
        }

        join_all(failed.iter().map(|(held, error)| self.put_off(held, error))).await;
        let outage = failed.into_iter().find(|(_, error)| error.is_outage());
        outage.map_or(Ok(()), |(_, error)| Err(error))
    }

    pub async fn archive_one(&self, ended: &Snapshot) -> Result<(), ArchivingError> {
        let (id, queue) = (
            ended.game.id.clone(),
            JobKind::Archiving.queue_in(ended.storage.format()),
        );
        let held = &Held {
            job: self.store.job(queue, &id, &id),
            id,
        };
        let read = self.read(held).await?;
        let packed = self.pack_or_drop(held, read, &mut LogWriter::new()).await?;
        self.insert_and_mark(packed.as_slice()).await
    }

    /// The game that has that id, with its whole log. `None` if there is none, or it has changed
    /// during the read.
    async fn read(&self, held: &Held) -> Result<Option<(Records, TaggedEvents)>, ArchivingError> {
        let first = self.store.read_log(&held.id, 0, EVENTS_A_READ).await?;
        let (Some(records), mut log) = (first.records, first.events) else {
            return Ok(None);
        };
        for after in (0..records.head.version)
            .step_by(EVENTS_A_READ as usize)
            .skip(1)
        {
            let next = self.store.read_log(&held.id, after, EVENTS_A_READ).await?;
            if next.records.is_none_or(|now| now.head != records.head) {
                return Ok(None);
            }
            if next.events.is_empty() {
                return Err(Unreadable::Corrupt("log length").into());
            }
            log.extend(next.events);
        }
        Ok(Some((records, log)))
    }

    /// A replica without an archive can let a held game expire, and another may have its id by now.
    async fn pack_or_drop<'a>(
        &self,
        held: &'a Held,
        read: Option<(Records, TaggedEvents)>,
        writer: &mut LogWriter,
    ) -> Result<Option<Packed<'a>>, ArchivingError> {
        let found = read.as_ref().map(|(records, _)| records.head);
        if let Some((records, log)) = read
            && Some(records.format) == held.job.queue.format
            && let Some(row) = NewRow::new(&records, log, writer)?
        {
            // Or the archive could reveal the seed of a game that a failover then brings back.
            let copies = Copies::for_ending_of(row.lineup().game);
            self.store
                .confirm_ending(&held.id, records.format, records.head, copies)
                .await?;
            return Ok(Some(Packed { held, records, row }));
        }
        self.store.ack(&held.job, Some((&held.id, found))).await?;
        Ok(None)
    }

    /// For a batch that PostgreSQL has rejected, so that the game at fault blocks no other.
    async fn insert_one_by_one<'a>(&self, batch: &[Packed<'a>]) -> Failed<'a> {
        let mut failed = Vec::new();
        for (index, alone) in batch.chunks(1).enumerate() {
            match self.insert_and_mark(alone).await {
                Ok(()) => {}
                Err(outage) if outage.is_outage() => {
                    failed.extend(for_each(&batch[index..], outage));
                    break;
                }
                Err(rejection) => failed.extend(for_each(alone, rejection)),
            }
        }
        failed
    }

    async fn insert_and_mark(&self, batch: &[Packed<'_>]) -> Result<(), ArchivingError> {
        if batch.is_empty() {
            return Ok(());
        }
        let rows: Vec<&NewRow> = batch.iter().map(|game| &game.row).collect();
        self.archive.insert(&rows).await?;
        self.metrics.games_archived.inc_by(rows.len() as u64);

        let expiry = self.store.now() + self.retention;
        let mark = async |game: &Packed<'_>| {
            let lineup = game.row.lineup();
            // An id that the service chose is in no request that could be repeated.
            let has_chosen_id = lineup.game.id.as_uid() != Some(lineup.game.uid);
            let id_retention = self.id_retention.filter(|_| has_chosen_id);
            let archived = Archived {
                listing: &Listing::of(lineup),
                records: &game.records,
                expiry,
                id_taken_until: id_retention.map(|length| game.row.end_time() + length),
            };
            self.store.mark_archived(archived).await
        };
        let marked = join_all(batch.iter().map(mark)).await;
        Ok(marked.into_iter().collect::<Result<(), _>>()?)
    }

    async fn put_off(&self, held: &Held, error: &ArchivingError) {
        let pause = if error.is_outage() {
            OUTAGE_RETRY
        } else {
            self.report_bad_game(held, error);
            BAD_GAME_RETRY
        };
        // If this fails, the game's lease brings it back.
        let next_try = self.store.now() + retry::jittered(pause);
        let _ = self.store.postpone(&held.job, next_try, None).await;
    }

    fn report_bad_game(&self, held: &Held, error: &ArchivingError) {
        self.metrics.archive_failures.inc();
        match *error {
            ArchivingError::Store(StoreError::Corrupt(what))
            | ArchivingError::Unreadable(Unreadable::Corrupt(what)) => {
                report_unreadable(&self.metrics, &held.id, Unreadable::Corrupt(what));
            }
            _ => tracing::error!(game_id = held.id.as_str(), %error, "cannot archive this game"),
        }
    }
}

fn for_each<'a>(games: &[Packed<'a>], error: ArchivingError) -> Failed<'a> {
    games
        .iter()
        .map(|game| (game.held, error.clone()))
        .collect()
}
