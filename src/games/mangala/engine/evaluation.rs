//! A guess at a layout's lead, learnt by self-play.

use std::sync::LazyLock;

use super::layout::Layout;
use crate::games::mangala::rules::{Leftover, STONES};
use crate::vocabulary::network::{Network, VALUE_UNIT};

/// Estimates are in eighths of a stone.
pub(crate) const STONE: i32 = 8;
pub(crate) const WIDTH: usize = 128;
/// Fuller pits are rare, and share the last input.
const COUNTS: u16 = 20;
/// One for each count in each pit, and one for each count in play.
#[allow(dead_code, reason = "training reads it")]
pub(crate) const INPUTS: usize = 12 * COUNTS as usize + STONES as usize + 1;

pub(crate) struct Evaluation(pub Network);

impl Evaluation {
    pub fn learnt(leftover: Leftover) -> &'static Evaluation {
        static OWNER: LazyLock<Evaluation> =
            LazyLock::new(|| read(include_bytes!("data/owner.network")));
        static EMPTY_SIDE: LazyLock<Evaluation> =
            LazyLock::new(|| read(include_bytes!("data/empty-side.network")));
        match leftover {
            Leftover::Owner => &OWNER,
            Leftover::EmptySide => &EMPTY_SIDE,
        }
    }

    #[inline]
    pub fn estimate(&self, layout: Layout) -> i32 {
        let at_stake = STONE * layout.stones();
        let estimate = self.0.value(&inputs(layout)) / (VALUE_UNIT / STONE);
        estimate.clamp(-at_stake, at_stake)
    }
}

fn read(weights: &[u8]) -> Evaluation {
    Evaluation(Network::from_bytes(weights, WIDTH))
}

#[inline]
pub(crate) fn inputs(layout: Layout) -> [u16; 13] {
    let mut inputs = [12 * COUNTS + layout.stones() as u16; 13];
    for pit in 0..6 {
        let grade = |row: u64| u16::from((row >> (8 * pit)) as u8).min(COUNTS - 1);
        inputs[pit] = pit as u16 * COUNTS + grade(layout.own);
        inputs[6 + pit] = (6 + pit as u16) * COUNTS + grade(layout.opposing);
    }
    inputs
}
