//! Watches for what would make Redis lose games: eviction, no second copy, or a replica that is behind.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{bail, ensure};
use tokio::time::{Instant, sleep};

use super::facts::set_fact;
use super::keys::Keys;
use super::link::{Link, Report};
use super::{RedisStore, WaitReplicas};
use crate::metrics::Metrics;
use crate::store::{Fact, Facts, StoreError, StoreResult};

const INTERVAL: Duration = Duration::from_millis(500);
/// After this, a replica that has gone counts as removed on purpose.
const REPLICA_MISSED_FOR: Duration = Duration::from_secs(15 * 60);

/// Each with its label in the metric, and what the log says of it.
const CAUSES: [(&str, &str); 3] = [
    (
        "eviction",
        "Redis may evict games, so none is created: set maxmemory-policy noeviction",
    ),
    (
        "volatile",
        "Redis has neither AOF nor a replica, so its restart would lose games",
    ),
    (
        "replica",
        "a Redis replica is lost or lags, so moves are now at risk in a failover",
    ),
];

pub(super) struct Risks {
    redis: Arc<Link>,
    /// The operator has accepted eviction and the lack of a second copy.
    allows_volatile: bool,
    keys: Arc<Keys>,
    is_evicting: AtomicBool,
    has_recorded_replica: AtomicBool,
}

impl Risks {
    pub fn new(redis: Arc<Link>, keys: Arc<Keys>, allows_volatile: bool) -> Arc<Risks> {
        Arc::new(Risks {
            redis,
            allows_volatile,
            keys,
            is_evicting: AtomicBool::new(false),
            has_recorded_replica: AtomicBool::new(false),
        })
    }

    pub fn refuse_if_evicting(&self) -> StoreResult<()> {
        if self.is_evicting.load(Relaxed) {
            let detail = "set maxmemory-policy noeviction";
            return Err(StoreError::unavailable("Redis may evict games", detail));
        }
        Ok(())
    }

    pub async fn keep_watching(self: Arc<Self>, metrics: Arc<Metrics>) {
        let mut most_replicas = HighWater::new();
        let mut before = [false; CAUSES.len()];
        loop {
            let now = self.look(&mut most_replicas);
            for (index, (cause, warning)) in CAUSES.into_iter().enumerate() {
                metrics.redis_at_risk(cause, now[index]);
                match (before[index], now[index]) {
                    (false, true) => tracing::warn!("{warning}"),
                    (true, false) => tracing::info!(cause, "a risk to Redis's data has passed"),
                    _ => {}
                }
            }
            before = now;
            self.record_any_replica().await;
            sleep(INTERVAL).await;
        }
    }

    /// Even beside AOF, since a failover may promote a replica that has none.
    async fn record_any_replica(&self) {
        let has_seen_replica = self.redis.primaries.policy.has_seen_replica();
        if has_seen_replica && !self.has_recorded_replica.load(Relaxed) {
            let script = set_fact(&self.keys, Fact::HadReplica, Some("1"), false);
            let recorded: StoreResult<()> = self.redis.run(script).await;
            self.has_recorded_replica.store(recorded.is_ok(), Relaxed);
        }
    }

    /// Which of the [`CAUSES`] hold.
    fn look(&self, most_replicas: &mut HighWater) -> [bool; CAUSES.len()] {
        let nodes = self.redis.primaries.nodes();
        let reports: Vec<Report> = nodes
            .iter()
            .filter_map(|node| node.replication.report())
            .collect();
        let is_evicting =
            !self.allows_volatile && reports.iter().any(|report| report.eviction.is_some());
        self.is_evicting.store(is_evicting, Relaxed);
        let is_volatile = !self.allows_volatile && reports.iter().any(Report::is_volatile);

        // With a number, writes fail instead of going on at a risk.
        let is_auto = self.redis.primaries.policy.setting == WaitReplicas::Auto;
        let online = reports.iter().map(Report::online_replicas).sum();
        let has_lost_one = online < most_replicas.raise_to(online);
        let has_laggard = nodes.iter().any(|node| node.replication.has_laggard());
        [
            is_evicting,
            is_volatile,
            is_auto && (has_lost_one || has_laggard),
        ]
    }
}

/// The most replicas that have lately been online at once.
struct HighWater {
    count: u32,
    last_reached: Instant,
}

impl HighWater {
    fn new() -> HighWater {
        HighWater {
            count: 0,
            last_reached: Instant::now(),
        }
    }

    fn raise_to(&mut self, count: u32) -> u32 {
        if count >= self.count || self.last_reached.elapsed() > REPLICA_MISSED_FOR {
            *self = HighWater {
                count,
                last_reached: Instant::now(),
            };
        }
        self.count
    }
}

impl RedisStore {
    /// At start-up. A shard that is away is left to [`Risks::keep_watching`].
    pub(super) async fn refuse_if_volatile(&self) -> anyhow::Result<()> {
        let mut reports = Vec::new();
        for node in self.redis.primaries.nodes() {
            match node.replication.report() {
                Some(report) => reports.push((node.address.clone(), report)),
                None if node.is_silent() => {}
                None => tracing::warn!(
                    node = node.address,
                    "Redis refuses INFO, so its eviction and persistence are unchecked, and \
                     --wait-replicas auto waits for no replica. Allow +info in its ACL"
                ),
            }
        }
        if self.risks.allows_volatile {
            return Ok(());
        }
        const WAY_OUT: &str = "If losing games is acceptable, give --allow-volatile-redis";
        for (address, report) in &reports {
            if let Some(policy) = &report.eviction {
                bail!(
                    "Redis at {address} may evict games, since its maxmemory-policy is {policy}. \
                     Set it to noeviction. {WAY_OUT}"
                );
            }
        }
        if let Some((address, _)) = reports.iter().find(|(_, report)| report.is_volatile()) {
            // If the shard that knows is away, that is no reason to keep the others from play.
            let has_never_passed = self.fact(Fact::HadReplica).await == Ok(None);
            ensure!(
                !has_never_passed,
                "Redis at {address} has neither AOF nor a replica, so its restart would lose \
                 games. Set appendonly yes. {WAY_OUT}"
            );
        }
        self.risks.record_any_replica().await;
        Ok(())
    }
}
