//! Layouts near the standard start, as the solver proved them.

use super::layout::Layout;
use super::numbering;
use super::prover::Solution;
use crate::games::mangala::rules::Leftover;

/// An entry is eight bytes, big-endian so that entries sort by key: the layout's key, its lead plus
/// [`OFFSET`] in seven bits, and in six the best pits, pit 1 lowest.
type Entry = [u8; 8];
const KEY_SHIFT: u32 = 13;
const LEAD_SHIFT: u32 = 6;
const OFFSET: i32 = 64;

/// Its entries ascend.
#[derive(Clone, Copy)]
pub(crate) struct Book<'a>(pub &'a [Entry]);

impl Book<'_> {
    pub fn of(leftover: Leftover) -> Book<'static> {
        let bytes: &[u8] = match leftover {
            Leftover::Owner => include_bytes!("data/owner.book"),
            Leftover::EmptySide => include_bytes!("data/empty-side.book"),
        };
        Book(bytes.as_chunks().0)
    }

    pub fn solution(self, layout: Layout) -> Option<Solution> {
        let key_of = |entry: &Entry| u64::from_be_bytes(*entry) >> KEY_SHIFT;
        let place = self
            .0
            .binary_search_by_key(&numbering::key(layout), key_of)
            .ok()?;
        let entry = u64::from_be_bytes(self.0[place]);
        Some(Solution {
            lead: (entry >> LEAD_SHIFT & 0x7f) as i32 - OFFSET,
            best: layout
                .pits()
                .filter(|pit| entry >> pit.index() & 1 == 1)
                .collect(),
        })
    }
}

#[allow(dead_code, reason = "the book's maker calls it")]
pub(crate) fn entry(layout: Layout, solution: &Solution) -> Entry {
    let best: u64 = solution.best.iter().map(|pit| 1 << pit.index()).sum();
    let lead = (solution.lead + OFFSET) as u64;
    (numbering::key(layout) << KEY_SHIFT | lead << LEAD_SHIFT | best).to_be_bytes()
}
