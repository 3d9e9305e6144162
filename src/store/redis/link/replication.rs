//! Decides how many of a primary's replicas a write waits for.
//!
//! With `auto`, that is those which keep up. A write that waits for one in vain is acknowledged all
//! the same, and later writes leave that replica out until a report shows that it has caught up.

use std::collections::VecDeque;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use redis::RedisResult;
use tokio::time::Instant;

use super::Report;
use crate::store::Copies;

/// The code of the error that stands for a `WAIT` that came short.
pub(super) const TOO_FEW_COPIES: &str = "UNREPLICATED";
/// How long a write waits for a replica that it will then do without. It is long enough for the
/// Sentinels to tell that they have promoted that replica.
pub(super) const PATIENCE: Duration = Duration::from_millis(1700);
/// How long a write waits for a replica that it cannot do without.
const STRICT_PATIENCE: Duration = Duration::from_secs(1);
/// A replica that is not asked tells its offset once a second.
const USUAL_LAG: Duration = Duration::from_millis(1250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitReplicas {
    Auto,
    Exactly(u32),
}

impl FromStr for WaitReplicas {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<WaitReplicas, &'static str> {
        if text == "auto" {
            return Ok(WaitReplicas::Auto);
        }
        let count = text.parse().map_err(|_| "must be auto or a number")?;
        Ok(WaitReplicas::Exactly(count))
    }
}

/// What the primaries of one store share.
pub(in crate::store::redis) struct Policy {
    pub setting: WaitReplicas,
    has_seen_replica: AtomicBool,
}

impl Policy {
    pub(super) fn new(setting: WaitReplicas) -> Arc<Policy> {
        Arc::new(Policy {
            setting,
            has_seen_replica: AtomicBool::new(false),
        })
    }

    /// It stays true when the replicas go, since one of them may have become the primary.
    pub fn waits(&self) -> bool {
        match self.setting {
            WaitReplicas::Auto => self.has_seen_replica.load(Relaxed),
            WaitReplicas::Exactly(count) => count > 0,
        }
    }
}

/// What one write asks of `WAIT`.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub replicas: u32,
    pub patience: Duration,
    /// Whether the write fails if fewer have it.
    is_strict: bool,
}

pub(in crate::store::redis) struct Replication {
    policy: Arc<Policy>,
    keeping_up: AtomicU32,
    /// Whether the last wait for a fixed number came short.
    lacks_replicas: AtomicBool,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    report: Option<Report>,
    /// The primary's offsets, back to the newest that is older than [`USUAL_LAG`].
    offsets: VecDeque<(Instant, u64)>,
}

impl Replication {
    pub(super) fn new(policy: Arc<Policy>) -> Replication {
        Replication {
            policy,
            keeping_up: AtomicU32::new(0),
            lacks_replicas: AtomicBool::new(false),
            seen: Mutex::default(),
        }
    }

    /// The latest. `None` if the primary has given none.
    pub fn report(&self) -> Option<Report> {
        self.seen.lock().report.clone()
    }

    /// For a new connection, behind whose address there may be another server.
    pub(super) fn forget_offsets(&self) {
        self.seen.lock().offsets.clear();
    }

    pub(super) fn note(&self, report: Report) {
        if report.connected_replicas > 0 {
            self.policy.has_seen_replica.store(true, Relaxed);
        }
        let mut seen = self.seen.lock();
        let is_first = seen.offsets.is_empty();
        seen.offsets.push_back((Instant::now(), report.offset));
        let is_old = |&(time, _): &(Instant, u64)| time.elapsed() >= USUAL_LAG;
        while seen.offsets.get(1).is_some_and(is_old) {
            seen.offsets.pop_front();
        }
        if is_first {
            self.keeping_up.store(report.online_replicas(), Relaxed);
        } else {
            let (_, earlier_offset) = seen.offsets[0];
            let offsets = report.replica_offsets.iter();
            let caught_up = offsets.filter(|&&offset| offset >= earlier_offset).count();
            // Only a wait lowers it, so that a replica gets its time to come back.
            self.keeping_up.fetch_max(caught_up as u32, Relaxed);
        }
        seen.report = Some(report);
    }

    pub(super) fn is_auto(&self) -> bool {
        self.policy.setting == WaitReplicas::Auto
    }

    /// Whether a replica is online that writes no longer wait for.
    pub fn has_laggard(&self) -> bool {
        let seen = self.seen.lock();
        let online = seen.report.as_ref().map_or(0, Report::online_replicas);
        self.is_auto() && online > self.keeping_up.load(Relaxed)
    }

    pub(super) fn lacks_replicas(&self) -> bool {
        self.lacks_replicas.load(Relaxed)
    }

    pub(super) fn demand(&self, copies: Copies) -> Demand {
        let strict = |replicas| Demand {
            replicas,
            patience: STRICT_PATIENCE,
            is_strict: true,
        };
        match (self.policy.setting, copies) {
            (WaitReplicas::Exactly(count), _) => strict(count),
            (WaitReplicas::Auto, Copies::All) => {
                strict(self.report().as_ref().map_or(0, Report::online_replicas))
            }
            (WaitReplicas::Auto, Copies::Usual) => Demand {
                replicas: self.keeping_up.load(Relaxed),
                patience: PATIENCE,
                is_strict: false,
            },
        }
    }

    /// `made` is the answer of `WAIT`.
    pub(super) fn settle(&self, demand: Demand, made: u32) -> RedisResult<()> {
        let is_short = made < demand.replicas;
        if !self.is_auto() {
            self.lacks_replicas.store(is_short, Relaxed);
        }
        if is_short && demand.is_strict {
            return Err(too_few_copies("WAIT timed out"));
        }
        if is_short {
            self.keeping_up.fetch_min(made, Relaxed);
        }
        Ok(())
    }
}

pub(super) fn too_few_copies(detail: &str) -> redis::RedisError {
    redis::make_extension_error(TOO_FEW_COPIES.into(), Some(detail.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(offset: u64, replica_offsets: &[u64]) -> Report {
        Report {
            offset,
            replica_offsets: replica_offsets.into(),
            ..Report::default()
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_replica_is_left_out_from_a_wait_in_vain_until_it_has_caught_up() {
        let replication = Replication::new(Policy::new(WaitReplicas::Auto));
        let awaited = || replication.demand(Copies::Usual).replicas;
        replication.note(report(10, &[10, 10]));
        let demand = replication.demand(Copies::Usual);
        for _ in 0..7 {
            tokio::time::advance(Duration::from_millis(250)).await;
            replication.note(report(20, &[20, 10]));
        }
        assert_eq!((awaited(), replication.has_laggard()), (2, false));

        replication.settle(demand, 1).unwrap();
        replication.note(report(30, &[30, 10]));
        assert_eq!((awaited(), replication.has_laggard()), (1, true));
        assert!(
            replication
                .settle(replication.demand(Copies::All), 1)
                .is_err()
        );

        replication.note(report(40, &[40, 30]));
        assert_eq!((awaited(), replication.has_laggard()), (2, false));
    }
}
