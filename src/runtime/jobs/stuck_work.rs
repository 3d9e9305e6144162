//! Shows background work that keeps failing, as a metric of its age and a line in the log.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::logs::WARNING_INTERVAL;
use crate::metrics::Metrics;
use crate::store::LONGEST_BACKOFF;

/// What has not failed here for this long, another replica has done.
const MEMORY: Duration = LONGEST_BACKOFF.saturating_add(Duration::from_secs(5));
const LONGEST_FAILOVER: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(in crate::runtime) enum Work {
    Sweep,
    Result,
    Index,
    Archive,
}

impl Work {
    const ALL: [Work; 4] = [Work::Sweep, Work::Result, Work::Index, Work::Archive];

    fn name(self) -> &'static str {
        match self {
            Work::Sweep => "sweep",
            Work::Result => "result",
            Work::Index => "index",
            Work::Archive => "archive",
        }
    }

    fn warning(self) -> &'static str {
        match self {
            Work::Sweep => "cannot sweep some games, so their timeouts wait",
            Work::Result => "cannot publish results, so they wait with their games",
            Work::Index => "cannot reach some players' indexes, so their lists may lack games",
            Work::Archive => "cannot archive, so ended games wait in the store",
        }
    }
}

#[derive(Default)]
struct Stall {
    /// The age of the oldest work that has failed lately, and when it failed.
    oldest: Option<(Duration, Instant)>,
    last_warning: Option<Instant>,
    owes_all_clear: bool,
}

pub(in crate::runtime) struct StuckWork {
    by_work: [Mutex<Stall>; Work::ALL.len()],
    metrics: Arc<Metrics>,
}

impl StuckWork {
    pub fn new(metrics: Arc<Metrics>) -> StuckWork {
        for work in Work::ALL {
            metrics.stuck(work.name(), Duration::ZERO);
        }
        let by_work = Default::default();
        StuckWork { by_work, metrics }
    }

    /// `age` is how long this piece of work has been waiting.
    pub fn note<T>(&self, work: Work, age: Duration, outcome: &Result<T, impl Display>) {
        let stall = &mut *self.by_work[work as usize].lock();
        let is_oldest = stall.oldest.is_none_or(|(oldest, _)| age > oldest);
        match outcome {
            Ok(_) if is_oldest => self.clear(work, stall),
            Err(cause) if is_oldest => self.record(work, stall, age, cause),
            _ => {}
        }
    }

    pub async fn keep_forgetting(&self) {
        loop {
            sleep(Duration::from_secs(1)).await;
            for work in Work::ALL {
                let stall = &mut *self.by_work[work as usize].lock();
                if stall.oldest.is_some_and(|(_, at)| at.elapsed() > MEMORY) {
                    stall.owes_all_clear = false;
                    self.clear(work, stall);
                }
            }
        }
    }

    fn record(&self, work: Work, stall: &mut Stall, age: Duration, cause: &impl Display) {
        stall.oldest = Some((age, Instant::now()));
        self.metrics.stuck(work.name(), age);
        let has_just_warned = stall
            .last_warning
            .is_some_and(|last| last.elapsed() < WARNING_INTERVAL);
        // Nothing else would log the archive's errors.
        let is_worth_warning = age >= LONGEST_FAILOVER || matches!(work, Work::Archive);
        if is_worth_warning && !has_just_warned {
            (stall.last_warning, stall.owes_all_clear) = (Some(Instant::now()), true);
            let seconds = age.as_secs();
            tracing::warn!(work = work.name(), seconds, %cause, "{}", work.warning());
        }
    }

    fn clear(&self, work: Work, stall: &mut Stall) {
        if stall.oldest.take().is_some() {
            self.metrics.stuck(work.name(), Duration::ZERO);
        }
        if std::mem::take(&mut stall.owes_all_clear) {
            tracing::info!(work = work.name(), "stuck work is moving again");
        }
    }
}

/// Gives the age of work that is tried in a loop.
#[derive(Default)]
pub(in crate::runtime) struct Streak {
    failing_since: Option<Instant>,
}

impl Streak {
    /// How long it had been failing by this outcome.
    pub fn age_at<T, E>(&mut self, outcome: &Result<T, E>) -> Duration {
        let now = Instant::now();
        let since = self.failing_since.unwrap_or(now);
        self.failing_since = outcome.is_err().then_some(since);
        now - since
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_oldest_failure_shows_until_older_work_succeeds_or_it_is_forgotten() {
        let metrics = Arc::new(Metrics::new(true));
        let stuck_work = StuckWork::new(metrics.clone());
        let shows = |seconds: u64| {
            let line = format!("meydan_stuck_seconds{{work=\"result\"}} {seconds}\n");
            metrics.render([]).contains(&line)
        };
        let (failure, success) = (Err("full"), Ok(()));
        let steps = [
            (9, failure, 9),
            (4, failure, 9),
            (9, success, 9),
            (10, success, 0),
            (6, failure, 6),
        ];
        for (age, outcome, shown) in steps {
            stuck_work.note(Work::Result, Duration::from_secs(age), &outcome);
            assert!(shows(shown), "after {outcome:?} at {age}");
        }
        let long_enough = MEMORY + Duration::from_secs(2);
        let _ = tokio::time::timeout(long_enough, stuck_work.keep_forgetting()).await;
        assert!(shows(0));
    }
}
