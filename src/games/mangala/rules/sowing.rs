use super::{Pit, Place};
use crate::vocabulary::Side;

/// What the last stone of a sowing did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing: the turn passes.
    None,
    /// It fell into the mover's store, so the mover plays again.
    ExtraTurn,
    /// It made an opponent's pit even, and took that pit.
    EvenCapture,
    /// It fell into an empty pit of the mover's, and took the stones facing it.
    OppositeCapture,
}

/// A move that has been played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sowing {
    /// The mover.
    pub side: Side,
    /// The pit played.
    pub pit: Pit,
    /// The stones that it held.
    pub stones: u8,
    /// What the last stone did.
    pub effect: Effect,
    /// The stones that a capture put into the mover's store.
    pub captured: u8,
}

impl Sowing {
    /// Where each stone that left the pit fell, in order.
    pub fn drops(&self) -> impl Iterator<Item = Place> + use<> {
        let (side, start) = (self.side, self.pit.index());
        (1..=stones_sown(self.stones)).map(move |step| match ((start + step) % LAP) as u8 {
            place @ 0..STORE => Place::Pit(side, Pit::at(place)),
            STORE => Place::Store(side),
            place => Place::Pit(!side, Pit::at(place - STORE - 1)),
        })
    }

    /// The pits that the capture emptied, the opponent's first.
    pub fn captured_from(&self) -> impl Iterator<Item = (Side, Pit)> + use<> {
        let pits = match (self.effect, self.drops().last()) {
            (Effect::EvenCapture, Some(Place::Pit(side, pit))) => [Some((side, pit)), None],
            (Effect::OppositeCapture, Some(Place::Pit(side, pit))) => {
                [Some((!side, pit.facing())), Some((side, pit))]
            }
            _ => [None, None],
        };
        pits.into_iter().flatten()
    }
}

/// The places of a lap: the mover's pits, their store, then the opponent's pits.
pub(super) const LAP: usize = 13;
pub(super) const STORE: u8 = 6;

pub(super) const fn stones_sown(stones: u8) -> usize {
    if stones > 1 { stones as usize - 1 } else { 1 }
}
