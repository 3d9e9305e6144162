//! Decides how many of a primary's replicas a write waits for.
//!
//! With `auto`, that is those which keep up. A replica is left out once a write has waited for it in
//! vain, or once it has stayed behind. It counts again when a report shows it caught up.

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
/// How long a write waits for a replica under `auto`. It is long enough for the Sentinels to tell
/// that they have promoted that replica.
pub(super) const PATIENCE: Duration = Duration::from_millis(1700);
/// How long a write waits when `--wait-replicas` is a number.
const FIXED_COUNT_PATIENCE: Duration = Duration::from_secs(1);
/// A replica that lacks writes older than this is behind.
const USUAL_LAG: Duration = Duration::from_millis(400);
/// How often a replica tells its offset when no write asks. In between it may seem behind.
const ACK_INTERVAL: Duration = Duration::from_secs(1);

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
pub(in crate::store::redis) struct WaitPolicy {
    pub setting: WaitReplicas,
    has_seen_replica: AtomicBool,
}

impl WaitPolicy {
    pub(super) fn new(setting: WaitReplicas) -> Arc<WaitPolicy> {
        Arc::new(WaitPolicy {
            setting,
            has_seen_replica: AtomicBool::new(false),
        })
    }

    pub fn has_seen_replica(&self) -> bool {
        self.has_seen_replica.load(Relaxed)
    }

    /// It stays true when the replicas go, since one of them may have become the primary.
    pub fn waits(&self) -> bool {
        match self.setting {
            WaitReplicas::Auto => self.has_seen_replica(),
            WaitReplicas::Exactly(count) => count > 0,
        }
    }
}

/// What one write asks of `WAIT`.
#[derive(Clone, Copy)]
pub(super) struct Quorum {
    pub replicas: u32,
    pub patience: Duration,
    /// Whether the write fails if fewer have it.
    is_strict: bool,
}

pub(in crate::store::redis) struct Replication {
    policy: Arc<WaitPolicy>,
    /// A copy of [`Seen::awaited`], so that a move takes no lock.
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
    /// When each awaited replica was last seen caught up. They go by their places in the reports,
    /// since behind a proxy they may all have one address.
    caught_up_at: Vec<Option<Instant>>,
    last_report_time: Option<Instant>,
    /// When a report last showed fewer online than the one before.
    last_loss: Option<Instant>,
}

impl Seen {
    fn note(&mut self, report: Report) {
        let now = Instant::now();
        let online = report.replica_offsets.len();
        match self.last_report_time.replace(now) {
            None => self.caught_up_at = vec![Some(now); online],
            // The primary's silence says nothing against its replicas.
            Some(time) if now - time > ACK_INTERVAL => {
                let awaited = self.caught_up_at.iter_mut().flatten();
                awaited.for_each(|time| *time = now);
            }
            Some(_) => {}
        }
        if report.online_replicas() < self.online() {
            self.last_loss = Some(now);
        }

        let needed_offset = self.offset_before_usual_lag(report.offset);
        let places = online.max(self.caught_up_at.len());
        self.caught_up_at.resize(places, None);
        for (place, time) in self.caught_up_at.iter_mut().enumerate() {
            let offset = report.replica_offsets.get(place);
            if offset.is_some_and(|&offset| offset >= needed_offset) {
                *time = Some(now);
            }
            time.take_if(|time| now - *time > ACK_INTERVAL + PATIENCE);
        }
        self.report = Some(report);
    }

    fn offset_before_usual_lag(&mut self, offset_now: u64) -> u64 {
        self.offsets.push_back((Instant::now(), offset_now));
        let is_old = |&(time, _): &(Instant, u64)| time.elapsed() >= USUAL_LAG;
        while self.offsets.get(1).is_some_and(is_old) {
            self.offsets.pop_front();
        }
        self.offsets[0].1
    }

    /// It leaves out those that have been behind for longest.
    fn await_at_most(&mut self, count: u32) {
        let mut awaited: Vec<_> = self.caught_up_at.iter_mut().collect();
        awaited.sort();
        for time in awaited.into_iter().rev().skip(count as usize) {
            *time = None;
        }
    }

    fn awaited(&self) -> u32 {
        self.caught_up_at.iter().flatten().count() as u32
    }

    fn online(&self) -> u32 {
        self.report.as_ref().map_or(0, Report::online_replicas)
    }
}

impl Replication {
    pub(super) fn new(policy: Arc<WaitPolicy>) -> Replication {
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
        seen.note(report);
        self.keeping_up.store(seen.awaited(), Relaxed);
    }

    /// Until then, a replica that has gone may turn out to have been promoted.
    pub(super) fn end_of_doubt(&self) -> Option<Instant> {
        let end = self.seen.lock().last_loss? + PATIENCE;
        (end > Instant::now()).then_some(end)
    }

    pub(super) fn is_auto(&self) -> bool {
        self.policy.setting == WaitReplicas::Auto
    }

    /// Whether a write may wait for as long as [`PATIENCE`].
    pub(super) fn is_patient(&self) -> bool {
        self.is_auto() && self.policy.waits()
    }

    /// Whether a replica is online that writes no longer wait for.
    pub fn has_laggard(&self) -> bool {
        let seen = self.seen.lock();
        self.is_auto() && seen.online() > seen.awaited()
    }

    pub(super) fn lacks_replicas(&self) -> bool {
        self.lacks_replicas.load(Relaxed)
    }

    pub(super) fn quorum(&self, copies: Copies) -> Quorum {
        match (self.policy.setting, copies) {
            (WaitReplicas::Exactly(count), _) => Quorum {
                replicas: count,
                patience: FIXED_COUNT_PATIENCE,
                is_strict: true,
            },
            (WaitReplicas::Auto, Copies::All) => Quorum {
                replicas: self.seen.lock().online(),
                patience: PATIENCE,
                is_strict: true,
            },
            (WaitReplicas::Auto, Copies::Usual) => Quorum {
                replicas: self.keeping_up.load(Relaxed),
                patience: PATIENCE,
                is_strict: false,
            },
        }
    }

    /// `made` is the answer of `WAIT`.
    pub(super) fn settle(&self, quorum: Quorum, made: u32) -> RedisResult<()> {
        let is_short = made < quorum.replicas;
        if !self.is_auto() {
            self.lacks_replicas.store(is_short, Relaxed);
        }
        if is_short && quorum.is_strict {
            return Err(too_few_copies("WAIT timed out"));
        }
        if is_short {
            let mut seen = self.seen.lock();
            seen.await_at_most(made);
            self.keeping_up.store(seen.awaited(), Relaxed);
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

    /// Reports four times a second, on a primary that writes a byte a millisecond.
    struct Primary {
        replication: Replication,
        offset: u64,
    }

    impl Primary {
        fn with_replicas(count: usize) -> Primary {
            let (replication, offset) = (
                Replication::new(WaitPolicy::new(WaitReplicas::Auto)),
                10_000,
            );
            replication.note(report(offset, &vec![offset; count]));
            Primary {
                replication,
                offset,
            }
        }

        /// Gives how many replicas a write waits for afterwards.
        async fn run(&mut self, millis: u64, lags: &[u64]) -> u32 {
            for _ in 0..millis / 250 {
                tokio::time::advance(Duration::from_millis(250)).await;
                self.offset += 250;
                let offsets: Vec<u64> = lags.iter().map(|lag| self.offset - lag).collect();
                self.replication.note(report(self.offset, &offsets));
            }
            self.replication.quorum(Copies::Usual).replicas
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_replica_is_left_out_from_a_wait_in_vain_until_it_has_caught_up() {
        let mut primary = Primary::with_replicas(2);
        assert_eq!(primary.run(1000, &[0, 5000]).await, 2);
        let quorum = primary.replication.quorum(Copies::Usual);
        primary.replication.settle(quorum, 1).unwrap();
        assert_eq!(primary.run(250, &[0, 5000]).await, 1);
        assert!(primary.replication.has_laggard());
        let for_a_seed = primary.replication.quorum(Copies::All);
        assert!(primary.replication.settle(for_a_seed, 1).is_err());

        assert_eq!(primary.run(250, &[0, 100]).await, 2);
        assert!(!primary.replication.has_laggard());
    }

    #[tokio::test(start_paused = true)]
    async fn a_steady_lag_leaves_a_replica_out_though_no_wait_is_in_vain() {
        let mut primary = Primary::with_replicas(1);
        assert_eq!(primary.run(2500, &[1200]).await, 1);
        assert_eq!(primary.run(250, &[1200]).await, 0);
        assert_eq!(primary.run(5000, &[1200]).await, 0);
        assert!(primary.replication.has_laggard());
    }

    #[tokio::test(start_paused = true)]
    async fn idle_replicas_that_tell_their_offsets_at_different_times_stay_awaited() {
        let mut primary = Primary::with_replicas(2);
        let ages_of_answers = [[200, 700], [450, 950], [700, 200], [950, 450]];
        for ages in ages_of_answers.repeat(10) {
            assert_eq!(primary.run(250, &ages).await, 2);
        }
        // The first goes, and is awaited for as long as the Sentinels may need.
        let mut counts = Vec::new();
        for [_, age] in ages_of_answers.repeat(5) {
            counts.push(primary.run(250, &[age]).await);
        }
        assert_eq!((&counts[..7], &counts[11..]), (&[2; 7][..], &[1; 9][..]));
    }

    #[tokio::test(start_paused = true)]
    async fn a_new_connection_changes_nothing_about_who_is_waited_for() {
        let mut primary = Primary::with_replicas(1);
        tokio::time::advance(Duration::from_secs(60)).await;
        primary.replication.forget_offsets();
        assert_eq!(primary.run(250, &[]).await, 1);
        assert_eq!(primary.run(3000, &[5000]).await, 0);
        primary.replication.forget_offsets();
        assert_eq!(primary.run(250, &[5000]).await, 0);
    }
}
