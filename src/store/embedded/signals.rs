//! How fast each seat sends signals. One replica has the store, so this needs no table.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::table::{GameId, SIGNAL_BURST, SIGNAL_INTERVAL, Time};

/// For each seat that has sent any lately, when an interval will have passed for each of them.
#[derive(Default)]
pub(super) struct SignalDebts(Mutex<HashMap<(GameId, u8), Time>>);

impl SignalDebts {
    /// False if the seat has sent too many.
    pub fn charge(&self, id: &GameId, seat: u8, now: Time) -> bool {
        let mut debts = self.0.lock();
        if debts.len() == debts.capacity() {
            debts.retain(|_, paid| *paid > now);
        }
        let paid = debts.entry((id.clone(), seat)).or_default();
        let later = now.max(*paid) + SIGNAL_INTERVAL;
        let latest = now + SIGNAL_INTERVAL * SIGNAL_BURST;
        // The bound also forgives what a clock that was set back would add.
        *paid = if later <= latest {
            later
        } else {
            latest.min(*paid)
        };
        later <= latest
    }
}
