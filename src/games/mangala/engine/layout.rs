//! The stones in play, as the mover sees them. What the mover will still gain on the opponent, its
//! **lead**, depends on nothing else, so stores and sides play no part in a search.

use arrayvec::ArrayVec;

use crate::games::mangala::rules::packed::{self, EACH_PIT, PITS, STORE_SHIFT};
use crate::games::mangala::rules::{Effect, Leftover, Pit, Pits, Position};

/// Packed rows without their stores. The default has no stones, and stands for any ended set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub own: u64,
    pub opposing: u64,
}

/// A move, and where it leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub pit: Pit,
    /// What it adds to the mover's lead at once, with the leftover stones if it ends the set.
    pub gain: i32,
    pub plays_again: bool,
    /// As whoever moves next sees it.
    pub next: Layout,
}

impl Layout {
    #[inline]
    pub fn of(position: &Position) -> Layout {
        let pack = |side| {
            let [a, b, c, d, e, f] = position.row(side).pits;
            u64::from_le_bytes([a, b, c, d, e, f, 0, 0])
        };
        position.to_move().map_or(Layout::default(), |side| Layout {
            own: pack(side),
            opposing: pack(!side),
        })
    }

    /// A lead lies within this many either way, and is odd exactly if this is.
    #[inline]
    pub fn stones(self) -> i32 {
        stones_in(self.own + self.opposing) as i32
    }

    #[inline]
    pub fn pits(self) -> Pits {
        packed::filled_pits(self.own)
    }

    #[inline]
    pub fn steps(self, leftover: Leftover) -> ArrayVec<Step, 6> {
        self.pits().map(|pit| self.step(pit, leftover)).collect()
    }

    #[inline]
    pub fn step(self, pit: Pit, leftover: Leftover) -> Step {
        let Layout {
            mut own,
            mut opposing,
        } = self;
        let (effect, _) = packed::sow(&mut own, &mut opposing, pit);
        let mut gain = (own >> STORE_SHIFT) as i32;
        own &= PITS;
        if own == 0 || opposing == 0 {
            let surplus = stones_in(own) as i32 - stones_in(opposing) as i32;
            gain += if leftover == Leftover::Owner {
                surplus
            } else {
                -surplus
            };
            (own, opposing) = (0, 0);
        }
        let plays_again = effect == Effect::ExtraTurn;
        if !plays_again {
            (own, opposing) = (opposing, own);
        }
        Step {
            pit,
            gain,
            plays_again,
            next: Layout { own, opposing },
        }
    }
}

impl Step {
    /// The mover's lead by this move, given the lead of whoever moves next.
    #[inline]
    pub fn lead(&self, next_lead: i32) -> i32 {
        self.gain + self.for_mover(next_lead)
    }

    /// The inverse of [`Step::lead`].
    #[inline]
    pub fn next_lead(&self, lead: i32) -> i32 {
        self.for_mover(lead - self.gain)
    }

    #[inline]
    pub fn for_mover(&self, next_lead: i32) -> i32 {
        if self.plays_again {
            next_lead
        } else {
            -next_lead
        }
    }
}

/// Byte `n` is the stones in the row's first `n + 1` pits.
#[inline]
pub(super) fn running_totals(row: u64) -> [u8; 8] {
    row.wrapping_mul(EACH_PIT).to_le_bytes()
}

#[inline]
pub(super) fn stones_in(row: u64) -> usize {
    running_totals(row)[5].into()
}
