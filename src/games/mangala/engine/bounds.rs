//! What has been proven of each layout's lead, shared between threads without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::layout::Layout;
use super::numbering::{self, KEY_BITS};

/// The low bits of a mixed key, which an entry keeps.
const CHECK_BITS: u32 = 42;
const CHECK: u64 = (1 << CHECK_BITS) - 1;
/// With this many, the keys of one bucket all differ in their checks, so none is ever taken for another.
const FEWEST_BUCKETS: u64 = 1 << (KEY_BITS - CHECK_BITS);
/// Added to a lead to store it. No entry is then all zeros, as a free one is.
const OFFSET: i32 = 64;

/// A lead is at least `lower` and at most `upper`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    #[inline]
    pub fn exactly(lead: i32) -> Bounds {
        Bounds {
            lower: lead,
            upper: lead,
        }
    }

    #[inline]
    pub fn of_any(layout: Layout) -> Bounds {
        Bounds {
            lower: -layout.stones(),
            upper: layout.stones(),
        }
    }
}

/// Each entry has, from the top: the work that it saves, the upper bound, the lower bound, and the check.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

pub(crate) struct BoundsTable(Vec<Bucket>);

impl BoundsTable {
    /// It takes at least 8 KiB. `None` if the memory is not to be had.
    pub fn of_bytes(bytes: u64) -> Option<BoundsTable> {
        let count = (bytes / size_of::<Bucket>() as u64).max(FEWEST_BUCKETS);
        let count = usize::try_from(count).ok()?;
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(count).ok()?;
        buckets.resize_with(count, Bucket::default);
        Some(BoundsTable(buckets))
    }

    #[inline]
    pub fn slot(&self, layout: Layout) -> Slot<'_> {
        // An odd factor mixes the keys without merging any two.
        let mixed = numbering::key(layout).wrapping_mul(0x2_78dd_e6e5_fd29) % (1 << KEY_BITS);
        let index = (u128::from(mixed) * self.0.len() as u128) >> KEY_BITS;
        Slot {
            bucket: &self.0[index as usize],
            check: mixed & CHECK,
        }
    }
}

/// Where one layout's entry is, if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    bucket: &'a Bucket,
    check: u64,
}

impl Slot<'_> {
    /// Brings the bucket into the processor's cache.
    #[inline]
    pub fn touch(self) {
        std::hint::black_box(self.bucket.0[0].load(Relaxed));
    }

    #[inline]
    pub fn get(self) -> Option<Bounds> {
        let mut entries = self.bucket.0.iter().map(|entry| entry.load(Relaxed));
        entries
            .find(|&entry| is_for(entry, self.check))
            .map(bounds_in)
    }

    /// A full bucket gives up the entry that took the fewest `positions` to prove. Of two threads
    /// that write one entry at once only one is heard, which costs time and never truth.
    #[inline]
    pub fn narrow(self, mut bounds: Bounds, positions: u64) {
        let Slot { bucket, check } = self;
        let entries = bucket.0.iter().map(|cell| (cell, cell.load(Relaxed)));
        let by_worth = |&(_, entry): &(_, u64)| if is_for(entry, check) { 0 } else { entry + 1 };
        let (cell, old) = entries.min_by_key(by_worth).expect("a bucket has entries");
        let mut work = u64::from(positions.max(1).ilog2());
        if is_for(old, check) {
            bounds.lower = bounds.lower.max(bounds_in(old).lower);
            bounds.upper = bounds.upper.min(bounds_in(old).upper);
            work = work.max(old >> (CHECK_BITS + 14));
        }
        let [lower, upper] = [bounds.lower, bounds.upper].map(|lead| (lead + OFFSET) as u64);
        cell.store(
            (work << 14 | upper << 7 | lower) << CHECK_BITS | check,
            Relaxed,
        );
    }
}

#[inline]
fn is_for(entry: u64, check: u64) -> bool {
    entry & CHECK == check && entry != 0
}

#[inline]
fn bounds_in(entry: u64) -> Bounds {
    let lead = |shift: u32| (entry >> (CHECK_BITS + shift) & 0x7f) as i32 - OFFSET;
    Bounds {
        lower: lead(0),
        upper: lead(7),
    }
}
