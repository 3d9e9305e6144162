//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1453), failure_persistence: None, ..Config::default() }
}
