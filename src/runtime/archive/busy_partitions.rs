//! Which partitions have lately had games for the archive. The others are seldom looked at.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const LATELY: Duration = Duration::from_secs(5);

pub(in crate::runtime) struct BusyPartitions(Vec<Mutex<Instant>>);

impl BusyPartitions {
    /// At first any of them may have some.
    pub fn new(partitions: usize) -> BusyPartitions {
        BusyPartitions((0..partitions).map(|_| Instant::now().into()).collect())
    }

    pub fn note(&self, partition: usize) {
        *self.0[partition].lock() = Instant::now();
    }

    pub(super) fn has_had_some(&self, partition: usize) -> bool {
        self.0[partition].lock().elapsed() < LATELY
    }
}
