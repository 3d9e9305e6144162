//! Ends a store's tie to its archive.

use std::time::Duration;

use anyhow::ensure;
use tokio::time::sleep;

use super::attachment::ATTACHMENT_INTERVAL;
use crate::runtime::Snapshot;
use crate::store::{Archived, Fact, Job, JobKind, Loaded, Peek, Records, Store};
use crate::table::{GameId, Time};

const GAMES_A_READ: usize = 256;

/// Games that waited for the archive then stay for `retention`. It gives their number.
pub(crate) async fn detach_archive(store: &dyn Store, retention: Duration) -> anyhow::Result<u64> {
    store.replace_fact(Fact::Archive, None).await?;
    // By then every replica has stopped holding games, or else has attached its archive again.
    sleep(3 * ATTACHMENT_INTERVAL).await;
    ensure!(
        store.fact(Fact::Archive).await?.is_none(),
        "a replica has attached its archive again. First take --archive-url from every replica"
    );
    let (from, to, limit) = (Time(0), Time::NEVER, GAMES_A_READ);
    let mut count = 0;
    for partition in 0..store.partitions() {
        for queue in JobKind::Archiving.queues() {
            while let held = store
                .peek(partition, queue, Peek::Between { from, to, limit })
                .await?
                && !held.is_empty()
            {
                for (job, _) in &held {
                    count += u64::from(end_hold(store, job, retention).await?);
                }
            }
        }
    }
    Ok(count)
}

/// False if the job had no ended game.
async fn end_hold(store: &dyn Store, job: &Job, retention: Duration) -> anyhow::Result<bool> {
    let Some(id) = store.item_of::<GameId>(job).await? else {
        return Ok(false);
    };
    let Loaded { records, now, .. } = store.load(&id, None).await?;
    let as_read = (&id, records.as_ref().map(Records::format_and_head));
    if let Some(records) = records.filter(|records| Some(records.format) == job.queue.format) {
        let game = Snapshot::read(Some(records.clone()), now).map_err(|failure| {
            anyhow::anyhow!("game {id}: {failure}. Repair or delete it, and try again")
        })?;
        if game.state.has_ended() {
            let archived = Archived {
                listing: &game.listing(),
                records: &records,
                expiry: now + retention,
                id_taken_until: None,
            };
            return Ok(store.mark_archived(archived).await.map(|()| true)?);
        }
    }
    Ok(store.ack(job, Some(as_read)).await.map(|()| false)?)
}
