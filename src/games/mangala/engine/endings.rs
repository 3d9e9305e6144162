//! The lead of every layout with few stones, worked out backwards from the end.

use std::sync::Arc;

use rayon::prelude::*;

use super::layout::{Layout, stones_in};
use super::numbering::{row_count, row_number, rows_with};
use crate::games::mangala::rules::Leftover;

/// The leads for one count of stones in each row, by the number of the mover's row and then the other's.
type Block = Arc<Vec<i8>>;

/// A clone shares the memory.
#[derive(Clone)]
pub(crate) struct Endings {
    pub leftover: Leftover,
    /// It has every layout of up to this many.
    pub stones: usize,
    /// By the stones in play, and then by the mover's.
    blocks: Vec<Block>,
}

impl Endings {
    pub fn empty(leftover: Leftover) -> Endings {
        Endings {
            leftover,
            stones: 0,
            blocks: vec![Arc::new(vec![0])],
        }
    }

    /// The size of the table of up to that many stones.
    pub fn bytes(stones: usize) -> u64 {
        (1..=12).fold(1, |ways, pits| ways * (stones as u64 + pits) / pits)
    }

    #[inline]
    pub fn lead(&self, layout: Layout) -> Option<i32> {
        self.find(layout).map(|&lead| lead.into())
    }

    /// Like [`Endings::lead`], but it does not wait for the memory yet.
    #[inline]
    pub fn find(&self, layout: Layout) -> Option<&i8> {
        let (own, opposing) = (stones_in(layout.own), stones_in(layout.opposing));
        let stones = own + opposing;
        let block = self.blocks.get(stones * (stones + 1) / 2 + own)?;
        Some(&block[place(layout)])
    }

    /// Adds the layouts with one stone more, on this thread.
    pub fn grow(&mut self) {
        let pairs = (0..=self.stones.div_ceil(2)).map(|fewer| self.next_pair(fewer));
        self.add(pairs.collect());
    }

    /// Like [`Endings::grow`], on rayon's threads.
    pub fn grow_in_parallel(&mut self) {
        let splits = (0..=self.stones.div_ceil(2)).into_par_iter();
        let pairs = splits.map(|fewer| self.next_pair(fewer));
        self.add(pairs.collect());
    }

    fn add(&mut self, pairs: Vec<[Block; 2]>) {
        self.stones += 1;
        for own in 0..=self.stones {
            let opposing = self.stones - own;
            let block = &pairs[own.min(opposing)][usize::from(own > opposing)];
            self.blocks.push(block.clone());
        }
    }

    /// The blocks in which one row has `fewer` stones: with that row to move, and with the other.
    /// A move that stores nothing leads from each into the other, and lowers the sown row's number,
    /// so in this order every lead that is needed is already known.
    fn next_pair(&self, fewer: usize) -> [Block; 2] {
        let (thin_rows, full_rows) = (rows_with(fewer), rows_with(self.stones + 1 - fewer));
        let size = thin_rows.len() * full_rows.len();
        let (mut thin_moves, mut full_moves) = (vec![0; size], vec![0; size]);
        // A layout with an empty row has ended, and nothing looks it up.
        let thin_rows = if fewer == 0 { &[] } else { &thin_rows[..] };
        for (thin_number, &thin) in thin_rows.iter().enumerate() {
            for (full_number, &full) in full_rows.iter().enumerate() {
                thin_moves[thin_number * full_rows.len() + full_number] =
                    self.best_lead(thin, full, &full_moves);
            }
            for (full_number, &full) in full_rows.iter().enumerate() {
                full_moves[full_number * thin_rows.len() + thin_number] =
                    self.best_lead(full, thin, &thin_moves);
            }
        }
        [thin_moves.into(), full_moves.into()]
    }

    #[inline]
    fn best_lead(&self, own: u64, opposing: u64, replies: &[i8]) -> i8 {
        let layout = Layout { own, opposing };
        let leads = layout.pits().map(|pit| {
            let step = layout.step(pit, self.leftover);
            let reply = || replies[place(step.next)].into();
            step.lead(self.lead(step.next).unwrap_or_else(reply))
        });
        leads.fold(i32::MIN, i32::max) as i8
    }
}

#[inline]
fn place(layout: Layout) -> usize {
    row_number(layout.own) * row_count(stones_in(layout.opposing)) + row_number(layout.opposing)
}
