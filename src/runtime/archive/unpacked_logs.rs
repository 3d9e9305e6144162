//! The archive has each log as one compressed record, which is unpacked once for all its pages and
//! readers. A log names no player, so an erasure leaves these as they are.

use std::sync::Arc;

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::archive::ArchivedLog;
use crate::codec::stored::TaggedEvents;
use crate::runtime::bulk::{Account, Work};
use crate::runtime::snapshot::StateKey;
use crate::runtime::{Failure, Snapshot};

/// They take about 64 MiB.
const EVENTS_KEPT: u64 = 1_000_000;
/// A longer log would hold up moves, so it is unpacked on another thread.
const LONGEST_SHORT_LOG: u32 = 2000;
const LONG_LOGS_AT_ONCE: usize = 2;
/// To unpack an event takes this many times less than to read it.
const EVENTS_UNPACKED_FOR_ONE: usize = 8;

pub(super) struct UnpackedLogs {
    kept: Cache<StateKey, Arc<TaggedEvents>, ByEvents>,
    unpacking: Arc<Semaphore>,
}

#[derive(Clone)]
struct ByEvents;

impl Weighter<StateKey, Arc<TaggedEvents>> for ByEvents {
    fn weight(&self, _: &StateKey, log: &Arc<TaggedEvents>) -> u64 {
        log.len() as u64 + 2
    }
}

impl UnpackedLogs {
    pub fn new() -> UnpackedLogs {
        // In one shard, since a log that is larger than a shard is not kept.
        let options = OptionsBuilder::new()
            .shards(1)
            .weight_capacity(EVENTS_KEPT)
            .estimated_items_capacity(10_000)
            .build();
        let options = options.expect("valid options");
        UnpackedLogs {
            kept: Cache::with_options(options, ByEvents, Default::default(), Default::default()),
            unpacking: Arc::new(Semaphore::new(LONG_LOGS_AT_ONCE)),
        }
    }

    pub async fn get(
        &self,
        of: &Snapshot,
        account: &Account,
        fetch: impl Future<Output = Result<ArchivedLog, Failure>>,
    ) -> Result<Arc<TaggedEvents>, Failure> {
        let head = of.state.head;
        let (key, is_long) = (of.key(), head.version > LONGEST_SHORT_LOG);
        let unpack = async {
            if !account.has_credit() {
                return Err(Failure::TooMany("games and events read by this player"));
            }
            let events = head.version as usize / EVENTS_UNPACKED_FOR_ONE;
            account.charge(Work::CALL + Work::events(events));
            if !is_long {
                return Ok(fetch.await?.records()?.into());
            }
            let permit = self.unpacking.clone().acquire_owned().await;
            let log = fetch.await?;
            let unpacked = spawn_blocking(move || (log.records(), permit)).await;
            let (records, _) = unpacked.map_err(|_| Failure::Stopping)?;
            Ok(records?.into())
        };
        self.kept.get_or_insert_async(&key, unpack).await
    }
}
