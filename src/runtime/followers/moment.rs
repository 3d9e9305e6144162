use tokio::time::Instant;

use crate::table::{SHORTEST_OUTAGE, Time};

/// A reading of the store's clock that stays in the past, even if that clock is set back.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    time: Time,
    taken: Instant,
}

impl Moment {
    pub fn at(now: Time) -> Moment {
        Moment {
            time: now,
            taken: Instant::now(),
        }
    }

    /// By the clock that shows `now`.
    pub fn time(self, now: Time) -> Time {
        let counted_back = now.earlier_by(self.taken.elapsed());
        let is_set_back = self.time.since(counted_back) >= SHORTEST_OUTAGE;
        if is_set_back { counted_back } else { self.time }
    }
}
