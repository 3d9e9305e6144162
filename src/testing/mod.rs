//! What the unit tests share.

mod random_play;
mod sitting;

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
pub(crate) use sitting::{IDLE_LIMIT, Sitting, clock, secs};

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1453),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Mostly in range, so that a fair share of requests gets past the first check.
pub(crate) fn number(usual: RangeInclusive<u32>) -> impl Strategy<Value = u32> {
    prop_oneof![60 => usual, 1 => any::<u32>(), 1 => 0..300u32]
}

#[allow(dead_code, reason = "the tests of the whole service use the rest")]
#[path = "../../tests/support"]
pub(crate) mod servers {
    mod process;
    mod redis;
    mod wait;

    pub(crate) use self::process::{Finish, Process};
    pub(crate) use self::redis::Redis;
    pub(crate) use self::wait::{in_time, until};
}
