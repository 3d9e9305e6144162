use std::time::Instant;

use parking_lot::Mutex;

use crate::table::Time;

/// The store's time, carried forward from its latest reading by this machine's monotonic clock.
/// It runs behind the store by the time that a reply takes, and never ahead.
pub(super) struct Clock(Mutex<(Time, Instant)>);

impl Clock {
    pub fn new() -> Clock {
        Clock(Mutex::new((Time::of_this_machine(), Instant::now())))
    }

    pub fn set(&self, reading: Time) -> Time {
        *self.0.lock() = (reading, Instant::now());
        reading
    }

    pub fn now(&self) -> Time {
        let (reading, taken) = *self.0.lock();
        reading + taken.elapsed()
    }
}
