//! Turns maintenance on and off, and keeps this replica's streams told of it.
//!
//! The store alone enforces it: each partition refuses creates and commits, and makes an outage of that time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::{Failure, Shared};
use crate::store::MaintenanceOrder;
use crate::table::{Maintenance, Time};

/// Lets the beats of all partitions come in before streams are woken again.
const GATHERING_TIME: Duration = Duration::from_millis(50);
/// While the partitions disagree.
const RECHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Each partition's maintenance, as this replica's latest beat there found it. A replica makes a
/// beat somewhere five times a second, and looks at all partitions once one has changed.
pub(crate) struct KnownMaintenance {
    /// Zero for none.
    ends: Vec<AtomicU64>,
    changed: Notify,
}

impl KnownMaintenance {
    pub(super) fn new(partitions: usize) -> KnownMaintenance {
        KnownMaintenance {
            ends: (0..partitions).map(|_| AtomicU64::new(0)).collect(),
            changed: Notify::new(),
        }
    }

    pub(super) fn of(&self, partition: usize) -> Option<Maintenance> {
        let until = Time(self.ends[partition].load(SeqCst));
        (until != Time(0)).then_some(Maintenance { until })
    }

    pub(super) fn note(&self, partition: usize, found: Option<Maintenance>) {
        let Time(end) = found.map(|it| it.until).unwrap_or_default();
        if self.ends[partition].swap(end, SeqCst) != end {
            self.changed.notify_one();
        }
    }

    fn all(&self) -> impl Iterator<Item = Option<Maintenance>> {
        (0..self.ends.len()).map(|partition| self.of(partition))
    }

    fn is_uniform(&self) -> bool {
        self.all().all(|each| each == self.of(0))
    }

    pub(super) async fn keep_streams_told(shared: Arc<Shared>) {
        let known = &shared.maintenance;
        loop {
            let wait = if known.is_uniform() {
                Duration::MAX
            } else {
                RECHECK_INTERVAL
            };
            if timeout(wait, known.changed.notified()).await.is_ok() {
                let is_on = known.all().any(|each| each.is_some());
                shared.metrics.maintenance.set(is_on.into());
                shared.hub.wake_watchers();
            }
            if !known.is_uniform() {
                shared.schedule.visit_all_now();
            }
            sleep(GATHERING_TIME).await;
        }
    }
}

impl Shared {
    /// Turns it on for that long, or else off. If a shard is away it fails, but the others have obeyed.
    pub async fn set_maintenance(
        &self,
        length: Option<Duration>,
    ) -> Result<Option<Maintenance>, Failure> {
        let (store, partitions) = (&self.store, 0..self.store.partitions());
        let standing = join_all(partitions.clone().map(|it| store.maintenance(it))).await;
        let last_serial = standing.iter().flatten().map(|it| it.serial).max();
        // The time puts it after any earlier order that is still on its way. If the clock has been set
        // back, chance keeps two orders apart.
        let least_serial = last_serial.unwrap_or_default() + rand::random_range(1..1000);
        // Redis keeps whole milliseconds.
        let end = |length| Time::from_millis(Time::NEVER.min(store.now() + length).millis());
        let order = MaintenanceOrder {
            serial: least_serial.max(store.now().0),
            maintenance: length.map(|length| Maintenance { until: end(length) }),
        };

        let answers = join_all(partitions.map(|it| store.set_maintenance(it, order))).await;
        self.schedule.visit_all_now();
        for is_obeyed in answers {
            if !is_obeyed? {
                let summary = "another call has set maintenance meanwhile";
                return Err(Failure::Unavailable { summary });
            }
        }
        Ok(order.maintenance)
    }
}
