//! Holds the games that were retired before the store had an archive, so that they do not expire
//! unarchived. It needs only the store, so they are kept however the archive fares.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;

use crate::retry;
use crate::runtime::Shared;
use crate::store::{Entry, Item, JobKind, ORPHAN_AGE, Peek, Store, StoreResult};
use crate::table::Time;

const LISTINGS_A_SEARCH: usize = 16;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(16);
/// With the size of a search, it bounds what a backlog takes from play.
const INTERVAL_WHILE_BEHIND: Duration = Duration::from_millis(200);

pub(super) async fn keep_holding_expiring(shared: Arc<Shared>, partition: usize) {
    let usual = (shared.settings.retention / 8).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
    loop {
        let interval = match hold_some(&*shared.store, partition).await {
            Ok(true) => INTERVAL_WHILE_BEHIND,
            Ok(false) => usual,
            Err(error) => {
                tracing::debug!(%error, "cannot look for games that expire unarchived");
                shared.metrics.archive_failures.inc();
                SHORTEST_INTERVAL
            }
        };
        retry::pause(interval).await;
    }
}

/// The soonest to expire come first. True if there were any.
async fn hold_some(store: &dyn Store, partition: usize) -> StoreResult<bool> {
    let (queue, to, limit) = (JobKind::Unlisting.queue(), Time::NEVER, LISTINGS_A_SEARCH);
    // The listings of failed creates may fill the first search, but lie before the second.
    for from in [store.now(), store.now() + ORPHAN_AGE] {
        let peek = Peek::Between { from, to, limit };
        let listings = store.peek(partition, queue, peek).await?;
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
