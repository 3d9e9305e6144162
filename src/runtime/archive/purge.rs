//! Deletes archived games that are past `--archive-retention`. Every replica does, and they skip
//! each other's rows.

use std::sync::Arc;
use std::time::Duration;

use crate::archive::Archive;
use crate::retry;
use crate::runtime::Shared;

const INTERVAL: Duration = Duration::from_secs(5);
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(50);

pub(super) async fn keep_purging(shared: Arc<Shared>, archive: Arc<Archive>, retention: Duration) {
    loop {
        let oldest_kept = shared.store.now().earlier_by(retention);
        let pause = match archive.delete_batch(oldest_kept).await {
            Ok(true) => PAUSE_BETWEEN_BATCHES,
            Ok(false) => INTERVAL,
            Err(error) => {
                tracing::warn!(%error, "cannot delete old games from the archive");
                shared.metrics.archive_failures.inc();
                INTERVAL
            }
        };
        retry::pause(pause).await;
    }
}
