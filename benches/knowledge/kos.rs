//! Teaches Kös's evaluation by self-play, with temporal differences: TD(λ).

use rand::RngExt;
use rand::rngs::StdRng;

use crate::fit::{self, Course, Sample};
use crate::games::kos::bot::evaluation::{self, Evaluation};
use crate::games::kos::bot::search;
use crate::games::kos::bot::valuation::Valuation;
use crate::games::kos::rules::{Position, Rules, Seats, Sticks, Throw};
use crate::vocabulary::{BotLevel, Budget};

/// λ: how much of a turn's target comes from later than the next turn.
const LAMBDA: f32 = 0.7;
/// Enough for all but the longest chains.
const POSITIONS_A_MOVE: u64 = 256;
/// How often a game has each of the options.
const OPTION_SHARE: f64 = 0.15;

pub fn learn() -> Vec<u8> {
    let course = Course {
        name: "Kös",
        inputs: evaluation::INPUTS,
        rounds: 600,
        samples_a_round: 10_000,
        first_rate: 0.002,
    };
    fit::learn::<{ evaluation::WIDTH }>(course, |network, wanted, rng| {
        let (evaluation, mut samples) = (Evaluation(network), Vec::new());
        while samples.len() < wanted {
            play(Valuation::Learnt(&evaluation), &mut samples, rng);
        }
        samples
    })
}

fn play(valuation: Valuation<'_>, samples: &mut Vec<Sample>, rng: &mut StdRng) {
    let mut has_option = || rng.random_bool(OPTION_SHARE);
    let rules = Rules {
        must_raid: has_option(),
        enemies_block: has_option(),
        must_move: has_option(),
        ..Rules::default()
    };
    let mut position = Position::new(
        rules,
        if has_option() {
            Seats::Four
        } else {
            Seats::Two
        },
    );
    let mut turns = Vec::new();
    while let Some(seat) = position.seat() {
        play_turn(valuation, &mut position, rng);
        turns.push((position, seat));
    }

    let (ending, last_seat) = turns.pop().unwrap();
    let mut later_target = valuation.value(&ending, last_seat);
    for (position, seat) in turns.iter().rev() {
        // The sides take turns.
        let target = -later_target;
        let material = Valuation::Material.value(position, *seat);
        samples.push((
            evaluation::inputs(position, *seat).to_vec(),
            target - material,
        ));
        later_target = LAMBDA * target + (1.0 - LAMBDA) * valuation.value(position, *seat);
    }
}

fn play_turn(valuation: Valuation<'_>, position: &mut Position, rng: &mut StdRng) {
    let chain = Throw::chain(|| Sticks::from_bits(rng.random()));
    position.throw(&chain).unwrap();
    while !position.rights().is_empty() {
        let budget = &mut Budget::of_positions(POSITIONS_A_MOVE, &|| false);
        match search::choose_by(valuation, position, BotLevel::Expert, budget, rng) {
            Some(legal) => _ = position.play(legal.from, legal.to).unwrap(),
            None => _ = position.waive().unwrap(),
        }
    }
}
