//! Lets an archived game leave the store only once the archive has shown again that it has the game.
//! PostgreSQL may have been set back since, by a restore or a failover.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use super::{Archiver, ArchivingError, BusyPartitions};
use crate::retry;
use crate::runtime::Snapshot;
use crate::store::{Entry, JobKind, Peek, StoreResult};
use crate::table::Time;

const GAMES_A_BATCH: usize = 256;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(16);
/// With the batch's size, it bounds what a backlog takes from play.
const INTERVAL_WHILE_BEHIND: Duration = Duration::from_millis(200);

pub(in crate::runtime) struct Removals {
    pub archiver: Arc<Archiver>,
    pub busy_partitions: Arc<BusyPartitions>,
    /// `--archive-retention`, past which the archive lacks a game on purpose.
    pub kept_for: Option<Duration>,
}

impl Removals {
    pub async fn keep_checking(self: Arc<Self>, lane: Range<usize>) {
        let interval = (self.archiver.retention / 32).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        loop {
            let has_more = self
                .check_batch(lane.clone())
                .await
                .unwrap_or_else(|error| {
                    tracing::debug!(%error, "archived games stay in the store for now");
                    false
                });
            sleep(retry::jittered(if has_more {
                INTERVAL_WHILE_BEHIND
            } else {
                interval
            }))
            .await;
        }
    }

    /// True if more may be due.
    async fn check_batch(&self, lane: Range<usize>) -> Result<bool, ArchivingError> {
        let Archiver {
            store,
            archive,
            attachment,
            ..
        } = &*self.archiver;
        let (from, to, limit) = (Time(0), store.now(), GAMES_A_BATCH / lane.len());
        let peek = |it| {
            store.peek(
                it,
                JobKind::Removal.queue(),
                Peek::Between { from, to, limit },
            )
        };
        let due = join_all(lane.map(peek)).await;
        let has_more = due.iter().flatten().any(|jobs| jobs.len() == limit);
        let mut entries: Vec<Entry> = Vec::new();
        for (job, _) in due.iter().flatten().flatten() {
            entries.extend(store.item_of(job).await?);
        }
        if entries.is_empty() {
            return Ok(false);
        }

        attachment.check().await?;
        let archived = archive
            .among(entries.iter().map(|entry| entry.uid).collect())
            .await?;
        let settle = async |entry: &Entry| match archived.contains(&entry.uid) {
            true => store.settle_removal(entry, None).await,
            false => self.archive_again(entry).await,
        };
        let settled = join_all(entries.iter().map(settle)).await;
        settled.into_iter().collect::<StoreResult<()>>()?;
        Ok(has_more)
    }

    async fn archive_again(&self, entry: &Entry) -> StoreResult<()> {
        let store = &self.archiver.store;
        let loaded = store.load(&entry.id, None).await?;
        let Some(format) = loaded.records.as_ref().map(|records| records.format) else {
            return store.settle_removal(entry, None).await;
        };
        let game = Snapshot::read(loaded.records, loaded.now).ok();
        let age = game.and_then(|game| Some(loaded.now.since(game.state.outcome()?.end_time)));
        if age
            .zip(self.kept_for)
            .is_some_and(|(age, kept_for)| age >= kept_for)
        {
            return store.settle_removal(entry, None).await;
        }
        tracing::warn!(
            game_id = entry.id.as_str(),
            "the archive has lost this game, so it is archived again"
        );
        store.settle_removal(entry, Some(format)).await?;
        self.busy_partitions.note(store.partition_of(&entry.id));
        Ok(())
    }
}
