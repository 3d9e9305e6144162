//! Games between bots. Openings and throws are seeded, but a search that stops on time can still
//! vary from run to run.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::games::kos::bot::search as kos_search;
use crate::games::kos::rules::{self as kos, Ending, Seats, Sticks, Throw};
use crate::games::mangala::bot::{expert, search as mangala_search};
use crate::games::mangala::rules::{self as mangala, Leftover, Pit};
use crate::share;
use crate::vocabulary::{BotLevel, Budget, BySide, Side};

#[derive(Clone, Copy, Debug)]
pub enum Player {
    Random,
    /// Captures whenever it can, and otherwise plays at random.
    Capturing,
    Bot(BotLevel),
    /// The hard bot, but one move in ten is random.
    Deviating,
}

#[derive(Clone, Copy, Debug)]
pub enum Game {
    /// So many random moves keep the games apart.
    Mangala {
        leftover: Leftover,
        random_moves: usize,
    },
    Kos(Seats),
}

/// The longest that any one move of the latest contest took.
static SLOWEST_MOVE: Mutex<Duration> = Mutex::new(Duration::ZERO);

fn think<T>(level: BotLevel, search: impl FnOnce(&mut Budget) -> T) -> T {
    let start = Instant::now();
    let found = search(&mut Budget::new(start + level.thinking_time(), &|| false));
    let mut slowest = SLOWEST_MOVE.lock();
    *slowest = start.elapsed().max(*slowest);
    found
}

pub fn mangala_move(player: Player, position: &mangala::Position, rng: &mut StdRng) -> Pit {
    let captures = |pit: &Pit| { *position }.sow(*pit).unwrap().captured > 0;
    let pit = match player {
        Player::Random => None,
        Player::Capturing => position.legal_pits().filter(captures).choose(rng),
        Player::Deviating if rng.random_bool(0.1) => None,
        Player::Deviating => Some(mangala_move(Player::Bot(BotLevel::Hard), position, rng)),
        Player::Bot(level @ BotLevel::Expert) => {
            think(level, |budget| expert::choose(position, budget, rng))
        }
        Player::Bot(level) => think(level, |budget| {
            mangala_search::choose(position, level, budget, rng)
        }),
    };
    pit.or_else(|| position.legal_pits().choose(rng)).unwrap()
}

pub fn mangala_start(leftover: Leftover) -> mangala::Position {
    mangala::Position::new(mangala::Rules {
        leftover,
        ..Default::default()
    })
}

fn play_mangala(
    players: BySide<Player>,
    seed: u64,
    leftover: Leftover,
    random_moves: usize,
) -> Option<Side> {
    let (rng, mut position) = (&mut StdRng::seed_from_u64(seed), mangala_start(leftover));
    for ply in 0.. {
        let Some(side) = position.to_move() else {
            break;
        };
        let player = if ply < random_moves {
            Player::Random
        } else {
            players[side]
        };
        position.sow(mangala_move(player, &position, rng)).unwrap();
    }
    position.result().unwrap().winner
}

fn play_kos(players: BySide<Player>, seed: u64, seats: Seats) -> Option<Side> {
    let (sticks, rng) = (
        &mut StdRng::seed_from_u64(seed),
        &mut StdRng::seed_from_u64(!seed),
    );
    let mut position = kos::Position::new(Default::default(), seats);
    while let Some(seat) = position.seat() {
        let moves = position.legal_moves();
        if moves.is_empty() {
            let chain = Throw::chain(|| Sticks::from_bits(sticks.random()));
            position.throw(&chain).unwrap();
            continue;
        }
        let play = match players[Side::of_seat(seat)] {
            Player::Random | Player::Deviating => moves.choose(rng).copied(),
            Player::Capturing => moves
                .iter()
                .filter(|legal| legal.captures)
                .choose(rng)
                .or(moves.choose(rng))
                .copied(),
            Player::Bot(level) => think(level, |budget| {
                kos_search::choose(&position, level, budget, rng)
            }),
        };
        match play {
            Some(legal) => _ = position.play(legal.from, legal.to).unwrap(),
            None => _ = position.waive().unwrap(),
        }
    }
    if let Some(Ending::Won(side)) = position.ending() {
        Some(side)
    } else {
        None
    }
}

/// Plays each seed once on each of `our_sides`, and prints the result.
pub fn contest(game: Game, ours: Player, theirs: Player, our_sides: &[Side], seeds: u64) {
    *SLOWEST_MOVE.lock() = Duration::ZERO;
    let play = |(seed, side): (u64, Side)| {
        let players = BySide::from_fn(|each| if each == side { ours } else { theirs });
        let winner = match game {
            Game::Mangala {
                leftover,
                random_moves,
            } => play_mangala(players, seed, leftover, random_moves),
            Game::Kos(seats) => play_kos(players, seed, seats),
        };
        winner.map(|winner| winner == side)
    };
    let pairings = (0..seeds).flat_map(|seed| our_sides.iter().map(move |&side| (seed, side)));
    let results: Vec<Option<bool>> = pairings.par_bridge().map(play).collect();
    let [wins, draws] =
        [Some(true), None].map(|kind| results.iter().filter(|&&result| result == kind).count());
    println!(
        "{game:?}: {ours:?} against {theirs:?}: won {}, and drew {draws}; slowest move {:.0?}",
        share(wins, results.len()),
        SLOWEST_MOVE.lock(),
    );
}
