//! Numbers for rows and layouts, without gaps, by the combinatorial number system.

use super::layout::{Layout, running_totals, stones_in};

/// There are fewer than 2²⁵ rows of up to 48 stones.
const ROW_BITS: u32 = 25;
pub(crate) const KEY_BITS: u32 = 2 * ROW_BITS;

/// `FEWER[n][stones]` is the ways to put fewer than that many stones in `n + 1` pits.
static FEWER: [[u32; 64]; 6] = {
    let mut table = [[0; 64]; 6];
    let mut stones = 1;
    while stones < 64 {
        let mut exactly = 1;
        let mut pit = 0;
        while pit < 6 {
            table[pit][stones] = table[pit][stones - 1] + exactly;
            exactly = table[pit][stones];
            pit += 1;
        }
        stones += 1;
    }
    table
};

/// How many rows hold exactly that many stones.
#[inline]
pub(crate) fn row_count(stones: usize) -> usize {
    FEWER[4][stones + 1] as usize
}

/// Its place among the rows with as many stones. Sowing within a row always lowers it.
#[inline]
pub(crate) fn row_number(row: u64) -> usize {
    let totals = running_totals(row);
    let terms = (0..5).map(|pit| FEWER[pit][usize::from(totals[pit] % 64)]);
    terms.sum::<u32>() as usize
}

/// The rows with that many stones, in the order of their numbers.
pub(crate) fn rows_with(stones: usize) -> Vec<u64> {
    fn filling(last_pit: u32, stones: u64) -> Vec<u64> {
        if last_pit == 0 {
            return vec![stones];
        }
        let with_last = |in_last: u64| {
            let before = filling(last_pit - 1, stones - in_last).into_iter();
            before.map(move |row| row | in_last << (8 * last_pit))
        };
        (0..=stones).rev().flat_map(with_last).collect()
    }
    filling(5, stones as u64)
}

/// No two layouts share one, and it fits in [`KEY_BITS`].
#[inline]
pub(crate) fn key(layout: Layout) -> u64 {
    let among_all = |row| u64::from(FEWER[5][stones_in(row) % 64]) + row_number(row) as u64;
    among_all(layout.own) << ROW_BITS | among_all(layout.opposing)
}
