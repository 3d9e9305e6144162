//! Teaches Mangala's evaluation to foresee what a short search would find.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::fit::{self, Course, Sample};
use crate::games::mangala::engine::endings::Endings;
use crate::games::mangala::engine::estimator::{BEYOND_ANY, Estimator};
use crate::games::mangala::engine::evaluation::{self, Evaluation, STONE};
use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::rules::{Leftover, Position, Rules};
use crate::vocabulary::Budget;

const ENDING_STONES: usize = 18;
/// Below this the endings nearly always answer.
const FEWEST_STONES: i32 = 13;
const DEPTH: u8 = 4;
/// A search meets many poor moves, so the games have them too.
const RANDOM_SHARE: f64 = 0.25;

pub fn learn(name: &'static str, leftover: Leftover) -> Vec<u8> {
    let mut endings = Endings::empty(leftover);
    (0..ENDING_STONES).for_each(|_| endings.grow());
    let course = Course {
        name,
        inputs: evaluation::INPUTS,
        rounds: 300,
        samples_a_round: 100_000,
        first_rate: 0.003,
    };
    fit::learn::<{ evaluation::WIDTH }>(course, |network, wanted, rng| {
        let (evaluation, mut samples) = (Evaluation(network), Vec::new());
        let mut estimator = Estimator::new(&endings, &evaluation, 0);
        while samples.len() < wanted {
            play(&mut estimator, leftover, &mut samples, rng);
        }
        samples
    })
}

fn play(
    estimator: &mut Estimator<'_>,
    leftover: Leftover,
    samples: &mut Vec<Sample>,
    rng: &mut StdRng,
) {
    let budget = &mut Budget::of_positions(u64::MAX, &|| false);
    let mut layout = Layout::of(&Position::new(Rules::default()));
    while layout.stones() >= FEWEST_STONES {
        let steps = layout.steps(leftover);
        let (mut best, mut chosen) = (-BEYOND_ANY, &steps[0]);
        for step in &steps {
            let lead = estimator.lead_by(step, DEPTH, best, budget).unwrap();
            if lead > best {
                (best, chosen) = (lead, step);
            }
        }
        samples.push((
            evaluation::inputs(layout).into(),
            best as f32 / STONE as f32,
        ));
        if rng.random_bool(RANDOM_SHARE) {
            chosen = steps.choose(rng).unwrap();
        }
        layout = chosen.next;
    }
}
