//! Small positions, and their values by plain minimax.

use std::collections::HashMap;

use rand::RngExt;
use rand::rngs::StdRng;

use crate::games::mangala::rules::{Leftover, Pit, Position, Row, Rules, Setup};
use crate::vocabulary::{Budget, BySide, Side};

pub fn unhurried() -> Budget<'static> {
    Budget::of_positions(u64::MAX, &|| false)
}

pub fn scattered(stones: u8, rng: &mut StdRng) -> Position {
    loop {
        let mut rows = BySide::from_fn(|_| Row {
            store: rng.random_range(0..10),
            ..Row::default()
        });
        (0..stones).for_each(|_| {
            rows[Side::ALL[rng.random_range(0..2)]].pits[rng.random_range(0..6)] += 1
        });
        let rules = Rules {
            leftover: [Leftover::Owner, Leftover::EmptySide][rng.random_range(0..2)],
            ..Rules::default()
        };
        if let Ok(position) = Position::from_setup(
            &Setup {
                rows,
                to_move: Side::ALL[rng.random_range(0..2)],
            },
            rules,
        ) {
            return position;
        }
    }
}

/// The first side's final lead under best play.
fn minimax(position: Position, known: &mut HashMap<Position, i32>) -> i32 {
    if let Some(result) = position.result() {
        return i32::from(result.stones[Side::First]) - i32::from(result.stones[Side::Second]);
    }
    if let Some(&lead) = known.get(&position) {
        return lead;
    }
    let leads = position
        .legal_pits()
        .map(|pit| minimax(after(position, pit), known));
    let lead = if position.to_move() == Some(Side::First) {
        leads.max()
    } else {
        leads.min()
    };
    *known.entry(position).or_insert(lead.unwrap())
}

pub fn after(mut position: Position, pit: Pit) -> Position {
    position.sow(pit).unwrap();
    position
}

/// Each pit with the mover's final lead by it, stores included.
pub fn true_scores(position: Position) -> Vec<(Pit, i32)> {
    let known = &mut HashMap::new();
    let sign = if position.to_move() == Some(Side::First) {
        1
    } else {
        -1
    };
    let score = |pit| (pit, sign * minimax(after(position, pit), known));
    position.legal_pits().map(score).collect()
}

pub fn best_pits(position: Position) -> Vec<Pit> {
    let scores = true_scores(position);
    let best = scores.iter().map(|(_, score)| *score).max();
    let pits = scores.into_iter().filter(|(_, score)| Some(*score) == best);
    pits.map(|(pit, _)| pit).collect()
}

pub fn stored_lead(position: Position) -> i32 {
    let side = position.to_move().unwrap();
    i32::from(position.row(side).store) - i32::from(position.row(!side).store)
}
