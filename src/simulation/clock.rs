use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::table::Time;

/// The time of day on every shard.
pub struct StoreClock {
    start: Instant,
    time_at_start: Mutex<Time>,
}

impl StoreClock {
    pub fn new() -> StoreClock {
        StoreClock {
            start: Instant::now(),
            time_at_start: Mutex::new(Time::of_this_machine()),
        }
    }

    /// No two readings are the same, though tokio's clock moves only by milliseconds.
    pub fn read(&self) -> Time {
        self.jump_ahead(Duration::from_micros(1));
        *self.time_at_start.lock() + self.start.elapsed()
    }

    pub fn jump_ahead(&self, by: Duration) {
        let time = &mut *self.time_at_start.lock();
        *time = *time + by;
    }

    pub fn jump_back(&self, by: Duration) {
        let time = &mut *self.time_at_start.lock();
        *time = time.earlier_by(by);
    }
}
