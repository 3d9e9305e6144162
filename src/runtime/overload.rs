//! A replica that turns callers away keeps players from their games, though every pulse goes on.
//! So it reports that time as an outage, and nobody loses by it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use super::Shared;
use crate::logs::Throttle;

/// What one report covers.
const REPORTED_LENGTH: Duration = Duration::from_secs(1);
/// Shorter, so that the reports of a long overload join up.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Overload {
    everywhere: watch::Sender<()>,
    in_partition: Vec<Notify>,
    shared: Arc<Shared>,
    warning: Throttle,
}

impl Overload {
    pub(super) fn start(shared: &Arc<Shared>) -> Arc<Overload> {
        let Shared { store, tasks, .. } = &**shared;
        let overload = Arc::new(Overload {
            everywhere: watch::Sender::default(),
            in_partition: (0..store.partitions()).map(|_| Notify::new()).collect(),
            shared: shared.clone(),
            warning: Throttle::new(),
        });
        for partition in 0..store.partitions() {
            tasks.spawn_until_stop(overload.clone().keep_reporting(partition));
        }
        overload
    }

    /// For a caller who met a limit of the whole replica, and may have come for any game.
    pub fn note(&self, too_many: &str) {
        self.everywhere.send_replace(());
        self.tell_operator(too_many);
    }

    /// For a player who is kept from playing in that partition, though it takes beats.
    pub(super) fn note_in(&self, partition: usize, too_many: &str) {
        self.in_partition[partition].notify_one();
        self.tell_operator(too_many);
    }

    fn tell_operator(&self, too_many: &str) {
        self.shared.metrics.turned_away.inc();
        if self.warning.is_due() {
            tracing::warn!(too_many, "turning callers away, so no time runs out");
        }
    }

    async fn keep_reporting(self: Arc<Self>, partition: usize) {
        let store = &self.shared.store;
        let mut everywhere = self.everywhere.subscribe();
        loop {
            tokio::select! {
                _ = everywhere.changed() => {}
                () = self.in_partition[partition].notified() => {}
            }
            // A later try would be too late to save a turn.
            let _ = store.report_outage(partition, REPORTED_LENGTH).await;
            sleep(REPORT_INTERVAL).await;
        }
    }
}
