//! What a seed's run is like.

use std::time::Duration;

use rand::seq::{IndexedRandom, SliceRandom};

use super::faults::Fault::{self, *};
use super::workloads::Allowance;

#[derive(Debug)]
pub struct Plan {
    pub replicas: usize,
    pub shards: usize,
    pub has_copies: bool,
    pub weather: Weather,
    /// A few kinds at a time reach further than all at once, which mostly just stop play.
    pub faults: Vec<Fault>,
    pub longest_calm: Duration,
    /// Of the faults that outlast every timeout and lease.
    pub long_share: f64,
    pub allowance: Allowance,
}

/// A fault of one replica stops no clock, and a run of them can keep a player from every working
/// replica. So the harder the weather, the more time the regulars' games must allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weather {
    /// Faults overlap, but none leaves a replica running that cannot serve.
    ForAllAlike,
    /// A replica may also freeze or lose all its links, but no two faults overlap.
    OneAtATime,
    /// Anything, at any time.
    Storm,
}

impl Plan {
    pub fn draw() -> Plan {
        let rng = &mut rand::rng();
        let weather = *[Weather::ForAllAlike, Weather::OneAtATime, Weather::Storm]
            .choose(rng)
            .unwrap();
        let heartbeat = *[5, 15].choose(rng).unwrap();
        let (left_out, turn_seconds, absence_seconds): (&[Fault], u64, u64) = match weather {
            Weather::ForAllAlike => (
                &[FreezeReplica, CutReplica, CutLink, SlowLink, LossyLink],
                15,
                2,
            ),
            Weather::OneAtATime => (&[CutLink, SlowLink, LossyLink], 3 * heartbeat + 30, 2),
            Weather::Storm => (&[], 3 * heartbeat + 30, 25),
        };
        let has_copies = rand::random_bool(0.7);
        let mut faults = Fault::ALL.to_vec();
        faults.retain(|fault| !left_out.contains(fault));
        faults.retain(|fault| has_copies || !matches!(fault, LagShard | FailOver));
        faults.shuffle(rng);
        faults.truncate(rand::random_range(2..=faults.len()));
        Plan {
            replicas: rand::random_range(2..=4),
            shards: rand::random_range(1..=3),
            has_copies,
            weather,
            faults,
            longest_calm: Duration::from_millis(rand::random_range(500..3000)),
            long_share: *[0.0, 0.01, 0.04].choose(rng).unwrap(),
            allowance: Allowance {
                heartbeat: Duration::from_secs(heartbeat),
                turn_seconds,
                absence_seconds,
            },
        }
    }
}
