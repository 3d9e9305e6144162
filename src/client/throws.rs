use std::collections::HashMap;

use crate::v1::game_event::Kind;
use crate::v1::{Actor, Game, GameEvent, Outcome, SticksThrown, Throw};
use crate::vocabulary::Seed;

/// Whether a game's throws follow from the seed whose hash was published at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fairness {
    /// The game has none.
    None,
    /// The end will reveal the seed.
    Pending,
    /// They do, with this session's entropy if it was the first that its seat sent.
    Verified,
    /// They do not.
    Failed,
}

/// This session's share in a game's throws, and the check of them.
pub(super) struct ThrowCheck {
    pub entropy: [u8; 16],
    /// The version from which this session first threw.
    pub first_thrown_after: Option<u32>,
}

impl ThrowCheck {
    pub fn new() -> ThrowCheck {
        ThrowCheck {
            entropy: rand::random(),
            first_thrown_after: None,
        }
    }

    pub fn judge(&self, game: &Game, outcome: Option<&Outcome>, events: &[GameEvent]) -> Fairness {
        let seed = outcome.map(|outcome| outcome.seed.as_slice().try_into().map(Seed::new));
        match seed {
            _ if game.seed_hash.is_empty() => Fairness::None,
            None => Fairness::Pending,
            Some(Ok(seed)) if game.seed_hash == seed.hash() && self.all_hold(&seed, events) => {
                Fairness::Verified
            }
            Some(_) => Fairness::Failed,
        }
    }

    fn all_hold(&self, seed: &Seed, events: &[GameEvent]) -> bool {
        let mut throws = events.iter().filter_map(|event| match &event.kind {
            Some(Kind::SticksThrown(thrown)) => Some((event, thrown)),
            _ => None,
        });
        let own_start = self.first_thrown_after.unwrap_or(u32::MAX);
        let first_own = throws.clone().find(|(event, _)| event.version > own_start);
        let first_own = first_own.map(|(event, _)| (event.version, event.actor()));
        let mut entropy_of_seat: HashMap<u32, &[u8]> = HashMap::new();
        (0..).zip(&mut throws).all(|(index, (event, thrown))| {
            // A seat keeps the first entropy that it sent, from whichever device.
            let entropy = entropy_of_seat.entry(event.seat).or_default();
            if entropy.is_empty() {
                let is_ours = first_own == Some((event.version, Actor::Player));
                *entropy = if is_ours {
                    &self.entropy
                } else {
                    &thrown.entropy
                };
            }
            thrown.entropy == *entropy && shows(thrown, seed.byte(index, entropy))
        })
    }
}

fn shows(thrown: &SticksThrown, bits: u8) -> bool {
    let open = [0, 1, 2, 3].map(|stick| bits >> stick & 1 == 1);
    let result = match (bits & 0b1111).count_ones() {
        0 => Throw::Alti as i32,
        count => count as i32,
    };
    thrown.open == open && thrown.result == result
}
