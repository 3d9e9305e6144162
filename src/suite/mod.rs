//! What every game must do. Each test here runs on every game in the list, and names none.

mod banks;
mod bots;
mod clocks;
mod corruption;
mod formats;
mod lag;
mod own_time;
mod play;
mod replay;
mod requests;
mod retrace;
mod service;
mod storage;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::games::{Board, GameKind};
use crate::testing::Sitting;

/// A failure's output then begins with the game's name.
fn kinds() -> impl Iterator<Item = GameKind> {
    GameKind::ALL
        .iter()
        .copied()
        .inspect(|kind| println!("{kind:?}"))
}

fn openings() -> impl Iterator<Item = Board> {
    kinds().flat_map(|kind| {
        let openings = kind.sample_openings();
        assert!(!openings.is_empty());
        openings
    })
}

/// Whole games of one kind, in which everything that can happen sometimes does. `visit` sees every
/// state on the way.
fn random_games(kind: GameKind, count: usize, mut visit: impl FnMut(&Sitting)) -> Vec<Sitting> {
    let (rng, openings) = (&mut StdRng::seed_from_u64(1), kind.sample_openings());
    let play = |_| Sitting::random(openings.choose(rng).unwrap().clone(), rng, &mut visit);
    (0..count).map(play).collect()
}
