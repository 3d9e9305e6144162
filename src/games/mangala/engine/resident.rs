//! The endings that a process keeps for bots, analysis and reviews. They are built when first needed.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::endings::Endings;
use crate::games::mangala::rules::Leftover;
use crate::vocabulary::Budget;

/// 29 MiB for each leftover rule. Reviews depend on it.
pub(crate) const MOST_STONES: usize = 16;
/// A search against the clock may wait for the endings of up to this many, which are a tenth as large.
const MOST_STONES_AWAITED: usize = 12;
const PERCENT_FOR_WAITING: u32 = 15;

pub(crate) struct Resident {
    leftover: Leftover,
    /// By their stones. They share memory.
    tables: [OnceLock<Endings>; MOST_STONES + 1],
    /// The most stones that a thread has been started for.
    ordered: AtomicUsize,
}

impl Resident {
    pub fn of(leftover: Leftover) -> &'static Resident {
        static OWNER: Resident = Resident::new(Leftover::Owner);
        static EMPTY_SIDE: Resident = Resident::new(Leftover::EmptySide);
        match leftover {
            Leftover::Owner => &OWNER,
            Leftover::EmptySide => &EMPTY_SIDE,
        }
    }

    pub const fn new(leftover: Leftover) -> Resident {
        Resident {
            leftover,
            tables: [const { OnceLock::new() }; MOST_STONES + 1],
            ordered: AtomicUsize::new(0),
        }
    }

    /// A repeatable search waits for all that it can use. Any other takes what is ready, and leaves
    /// the rest to a thread, which on Linux inherits its low priority.
    pub fn for_search(&'static self, stones: usize, budget: &mut Budget) -> &'static Endings {
        let wanted = stones.min(MOST_STONES);
        if budget.is_repeatable() {
            return self.built(wanted);
        }
        budget.spend_percent(PERCENT_FOR_WAITING, |budget| {
            let sizes = 0..=wanted.min(MOST_STONES_AWAITED);
            for size in sizes.take_while(|_| budget.positions_left() > 0) {
                self.built(size);
            }
        });
        if self.ordered.fetch_max(wanted, Relaxed) < wanted {
            // Without the thread, searches are only slower.
            let builder = std::thread::Builder::new().name("endings".into());
            let _ = builder.spawn(move || self.built(wanted));
        }
        let largest = self.tables.iter().rev().find_map(OnceLock::get);
        largest.unwrap_or_else(|| self.built(0))
    }

    pub fn built(&self, stones: usize) -> &Endings {
        self.tables[stones].get_or_init(|| match stones.checked_sub(1) {
            None => Endings::empty(self.leftover),
            Some(fewer) => {
                let mut endings = self.built(fewer).clone();
                endings.grow();
                endings
            }
        })
    }
}
