//! The newest games of one list, as a replica has heard of them.

use std::collections::VecDeque;

use crate::store::Entry;

/// A follower that is further behind reads the index.
const KEPT: usize = 256;

#[derive(Default)]
pub(in crate::runtime) struct Announcements {
    /// Counts what was heard, and each time that something may have been missed.
    serial: u64,
    /// All since the last miss, or the newest of those. Oldest first.
    entries: VecDeque<Entry>,
}

impl Announcements {
    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub(super) fn hear(&mut self, entry: Entry) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.serial += 1;
    }

    pub(super) fn miss(&mut self) {
        self.entries = VecDeque::new();
        self.serial += 1;
    }

    /// What it has of the games announced after that serial, and whether that is all of them.
    pub fn since(&self, serial: u64) -> (Vec<Entry>, bool) {
        let wanted = (self.serial - serial) as usize;
        let newest = self
            .entries
            .iter()
            .skip(self.entries.len().saturating_sub(wanted));
        (newest.cloned().collect(), wanted <= self.entries.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Time;

    #[test]
    fn it_says_when_a_miss_or_an_overflow_has_left_something_out() {
        let entry = |time| Entry::just_before(Time(time), Default::default());
        let heard = &mut Announcements::default();
        heard.hear(entry(1));
        heard.miss();
        heard.hear(entry(2));
        assert_eq!(heard.since(1), (vec![entry(2)], false));
        assert_eq!(heard.since(2), (vec![entry(2)], true));
        assert_eq!(heard.since(3), (vec![], true));
        (0..KEPT).for_each(|_| heard.hear(entry(3)));
        assert_eq!([2, 3].map(|serial| heard.since(serial).1), [false, true]);
    }
}
