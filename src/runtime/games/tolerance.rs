use std::time::Duration;

use crate::store::{LONGEST_CREATE, Timing};
use crate::table::{Game, Time};

/// How late a write may reach the store. It carries the time at which it was judged, and the next
/// turn counts from then, so any delay comes off that player's clock.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tolerance(Duration);

impl Tolerance {
    pub const FIRST_TRY: Tolerance = Tolerance(Duration::from_millis(100));

    /// After a late write. Over a link that is always slow, a fixed tolerance would stop all play.
    pub fn widen(&mut self) {
        self.0 = self.0.saturating_mul(4).min(LONGEST_CREATE);
    }

    /// For a time that is only this replica's estimate, which needs checking in any game.
    pub fn around(self, time: Time) -> Timing {
        Timing {
            time,
            tolerance: self.0,
            no_outage_since: None,
        }
    }

    /// For a time read from the store. Without a clock, a delay costs nobody anything.
    pub fn if_clocked(self, game: &Game, time: Time) -> Option<Timing> {
        game.terms.clock.map(|_| self.around(time))
    }
}
