//! A small neural network that values a position. It counts in integers, so every machine agrees.

use wide::{i16x8, i32x4};

/// What 1.0 is stored as, in the weights of the inputs and in those of the output.
pub(crate) const WEIGHT_UNIT: i32 = 256;
/// What 1.0 is in a network's answer.
pub(crate) const VALUE_UNIT: i32 = WEIGHT_UNIT * WEIGHT_UNIT;
/// As many neurons as stay in registers while the inputs are added up.
const BANK: usize = 64;

/// A weight for each neuron of a bank.
type Weights = [i16x8; BANK / 8];

/// One hidden layer of rectified neurons. Each input is on or off.
pub(crate) struct Network(Vec<Bank>);

struct Bank {
    output: Weights,
    inputs: Vec<Weights>,
}

impl Network {
    /// Rows of `width` little-endian weights of 16 bits: the output's, then each input's. The width
    /// is a multiple of 64.
    pub fn from_bytes(bytes: &[u8], width: usize) -> Network {
        let (pairs, _) = bytes.as_chunks();
        let weights: Vec<i16> = pairs.iter().copied().map(i16::from_le_bytes).collect();
        let (vectors, _) = weights.as_chunks();
        let vectors: Vec<i16x8> = vectors.iter().copied().map(i16x8::from_array).collect();
        let (parts, _) = vectors.as_chunks();
        let bank_count = width / BANK;
        let banks = (0..bank_count).map(|bank| Bank {
            output: parts[bank],
            inputs: parts[bank..]
                .iter()
                .step_by(bank_count)
                .skip(1)
                .copied()
                .collect(),
        });
        Network(banks.collect())
    }

    /// In [`VALUE_UNIT`]s, given the inputs that are on.
    #[inline]
    pub fn value(&self, inputs: &[u16]) -> i32 {
        let mut sums = i32x4::ZERO;
        for bank in &self.0 {
            let mut neurons = [i16x8::ZERO; BANK / 8];
            for &input in inputs {
                for (neuron, weight) in neurons.iter_mut().zip(&bank.inputs[usize::from(input)]) {
                    *neuron += *weight;
                }
            }
            for (neuron, weight) in neurons.into_iter().zip(bank.output) {
                sums += neuron.max(i16x8::ZERO).dot(weight);
            }
        }
        sums.reduce_add()
    }
}
