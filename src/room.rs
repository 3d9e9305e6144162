//! Counts what is in use against a limit. Nobody waits for room.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) struct Room {
    size: usize,
    used: AtomicUsize,
}

/// It is given back when it is dropped.
pub(crate) struct Taken {
    room: Arc<Room>,
    count: usize,
}

impl Room {
    pub fn new(size: usize) -> Arc<Room> {
        let used = AtomicUsize::new(0);
        Arc::new(Room { size, used })
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn is_full(&self) -> bool {
        self.used() >= self.size
    }

    /// Whether some of the last quarter is in use. That is kept for play.
    pub fn is_crowded(&self) -> bool {
        self.used() > self.size - self.size / 4
    }

    /// Whether half of that quarter is.
    pub fn is_nearly_full(&self) -> bool {
        self.used() > self.size - self.size / 8
    }

    pub fn take(self: &Arc<Self>, count: usize) -> Option<Taken> {
        let mut taken = self.overfill(0);
        taken.resize(count).then_some(taken)
    }

    /// For what exists already, whether it fits or not.
    pub fn overfill(self: &Arc<Self>, count: usize) -> Taken {
        self.used.fetch_add(count, Relaxed);
        let room = self.clone();
        Taken { room, count }
    }
}

impl Taken {
    pub fn count(&self) -> usize {
        self.count
    }

    /// False if there is no room for that many, and then nothing changes.
    pub fn resize(&mut self, count: usize) -> bool {
        let Room { size, used } = &*self.room;
        let if_it_fits = |used| {
            let then_used = used - self.count + count;
            (count <= self.count || then_used <= *size).then_some(then_used)
        };
        let fits = used.fetch_update(Relaxed, Relaxed, if_it_fits).is_ok();
        if fits {
            self.count = count;
        }
        fits
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        self.room.used.fetch_sub(self.count, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_crowded_past_three_quarters_and_a_refusal_takes_nothing() {
        let room = Room::new(8);
        let mut taken = room.take(6).unwrap();
        assert!(!room.is_crowded() && room.take(3).is_none());
        assert!(taken.resize(7) && room.is_crowded());
        assert!(!taken.resize(9));
        let surplus = room.overfill(5);
        assert!(taken.resize(4) && room.is_full());
        drop((taken, surplus));
        assert_eq!(room.used(), 0);
    }
}
