//! A row as one `u64`: a byte a pit, then the store, so that a sowing is two additions.

use super::sowing::{LAP, STORE, stones_sown};
use super::{Effect, Pit, Pits, STONES};

pub(crate) const PITS: u64 = 0x0000_ffff_ffff_ffff;
pub(crate) const EACH_PIT: u64 = 0x0000_0101_0101_0101;
pub(crate) const STORE_SHIFT: u8 = 8 * STORE;

#[inline]
pub(crate) fn filled_pits(row: u64) -> Pits {
    // No pit holds 128 stones, so adding 127 sets the top bit of exactly the bytes above zero.
    let marks = ((row & PITS) + 0x7f * EACH_PIT) & (0x80 * EACH_PIT);
    Pits { marks }
}

/// Sows a pit that has stones, and stores any capture. Gives the effect and the stones captured.
#[inline]
pub(crate) fn sow(own: &mut u64, opposing: &mut u64, pit: Pit) -> (Effect, u8) {
    let stones = take(own, pit.index() as u8);
    let spread = &SPREADS[pit.index()][usize::from(stones)];
    *own += spread.own;
    *opposing += spread.opposing;

    let (effect, captured) = match spread.last {
        STORE => (Effect::ExtraTurn, 0),
        last @ 0..STORE if count(*own, last) == 1 && count(*opposing, 5 - last) > 0 => (
            Effect::OppositeCapture,
            take(own, last) + take(opposing, 5 - last),
        ),
        last if last > STORE && count(*opposing, last - STORE - 1).is_multiple_of(2) => {
            (Effect::EvenCapture, take(opposing, last - STORE - 1))
        }
        _ => (Effect::None, 0),
    };
    *own += u64::from(captured) << STORE_SHIFT;
    (effect, captured)
}

#[inline]
pub(super) fn count(row: u64, index: u8) -> u8 {
    (row >> (8 * index)) as u8
}

#[inline]
fn take(row: &mut u64, index: u8) -> u8 {
    let stones = count(*row, index);
    *row &= !(0xff << (8 * index));
    stones
}

/// What a sowing adds to each row, a byte a place, and the place of the lap where it ends.
#[derive(Clone, Copy)]
struct Spread {
    own: u64,
    opposing: u64,
    last: u8,
}

/// Indexed by pit, then by the stones in it.
static SPREADS: [[Spread; STONES as usize + 1]; 6] = {
    let mut table = [[Spread {
        own: 0,
        opposing: 0,
        last: 0,
    }; STONES as usize + 1]; 6];
    let mut pit = 0;
    while pit < 6 {
        let mut stones = 1;
        while stones <= STONES {
            let spread = &mut table[pit][stones as usize];
            if stones > 1 {
                spread.own = 1 << (8 * pit);
            }
            let mut step = 1;
            while step <= stones_sown(stones) {
                spread.last = ((pit + step) % LAP) as u8;
                if spread.last <= STORE {
                    spread.own += 1 << (8 * spread.last);
                } else {
                    spread.opposing += 1 << (8 * (spread.last - STORE - 1));
                }
                step += 1;
            }
            stones += 1;
        }
        pit += 1;
    }
    table
};
