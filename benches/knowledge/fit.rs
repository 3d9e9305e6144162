//! Fits a network by stochastic gradient descent.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::vocabulary::network::{Network, WEIGHT_UNIT};

/// The inputs that are on, and the value that the network should give for them.
pub type Sample = (Vec<u16>, f32);

/// An error beyond this is mostly luck, and pulls no harder.
const LARGEST_ERROR: f32 = 4.0;
/// The output's weights take part in every sample, so they need smaller steps than an input's.
const OUTPUT_PACE: f32 = 0.1;

pub struct Course {
    pub name: &'static str,
    pub inputs: usize,
    pub rounds: u32,
    pub samples_a_round: usize,
    /// The size of a step in the first round. It falls to almost nothing by the last.
    pub first_rate: f32,
}

/// In each round the network plays games against itself, and is fitted to what they showed.
/// Gives its weights as the crate stores them.
pub fn learn<const WIDTH: usize>(
    course: Course,
    mut play_games: impl FnMut(Network, usize, &mut StdRng) -> Vec<Sample>,
) -> Vec<u8> {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut weights = Weights::<WIDTH>::random(course.inputs, rng);
    for round in 0..course.rounds {
        let network = Network::from_bytes(&weights.to_bytes(), WIDTH);
        let mut samples = play_games(network, course.samples_a_round, rng);
        samples.shuffle(rng);
        let still_to_go = 1.0 - round as f32 / course.rounds as f32;
        let rate = course.first_rate * still_to_go * still_to_go;
        let errors = samples
            .iter()
            .map(|sample| weights.step(sample, rate).abs());
        let mean_error = errors.sum::<f32>() / samples.len() as f32;
        if (round + 1) % (course.rounds / 10) == 0 {
            println!(
                "{}: round {}, mean error {mean_error:.3}",
                course.name,
                round + 1
            );
        }
    }
    weights.to_bytes()
}

struct Weights<const WIDTH: usize> {
    output: [f32; WIDTH],
    inputs: Vec<[f32; WIDTH]>,
}

impl<const WIDTH: usize> Weights<WIDTH> {
    fn random(inputs: usize, rng: &mut StdRng) -> Self {
        let mut row = |most: f32| std::array::from_fn(|_| rng.random_range(-most..most));
        Weights {
            output: row(0.3),
            inputs: (0..inputs).map(|_| row(0.05)).collect(),
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let weights = self.output.iter().chain(self.inputs.as_flattened());
        let rounded = weights.map(|weight| (weight * WEIGHT_UNIT as f32).round() as i16);
        rounded.flat_map(i16::to_le_bytes).collect()
    }

    /// Gives the error before the step.
    fn step(&mut self, (inputs, target): &Sample, rate: f32) -> f32 {
        let mut neurons = [0.0f32; WIDTH];
        for &input in inputs {
            add(&mut neurons, &self.inputs[usize::from(input)]);
        }
        let neurons = neurons.map(|sum| sum.max(0.0));
        let value: f32 = neurons
            .iter()
            .zip(&self.output)
            .map(|(neuron, weight)| neuron * weight)
            .sum();
        let error = target - value;
        let pull = rate * error.clamp(-LARGEST_ERROR, LARGEST_ERROR);

        let change = std::array::from_fn(|n| {
            if neurons[n] > 0.0 {
                pull * self.output[n]
            } else {
                0.0
            }
        });
        for &input in inputs {
            add(&mut self.inputs[usize::from(input)], &change);
        }
        add(
            &mut self.output,
            &neurons.map(|neuron| OUTPUT_PACE * pull * neuron),
        );
        error
    }
}

fn add<const WIDTH: usize>(sums: &mut [f32; WIDTH], terms: &[f32; WIDTH]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term);
}
