use std::time::Duration;

use tokio::time::Instant;

use super::Error;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// The pauses in one run of failures. They have jitter, so that what failed together does not
/// retry together.
#[derive(Default)]
pub(super) struct Backoff {
    /// A token that is refused though it has not expired is renewed once in a run.
    pub has_renewed: bool,
    failures: u32,
    since: Option<Instant>,
}

impl Backoff {
    /// A game's clock may cut the first try short. That doubles with each failure, for a link that is only slow.
    pub fn limit_of_try(&self, first: Duration, longest: Duration) -> Duration {
        first.saturating_mul(self.growth()).min(longest)
    }

    fn growth(&self) -> u32 {
        2_u32.saturating_pow(self.failures)
    }

    /// `None` once the next try would come after `patience`.
    pub fn pause_after(&mut self, error: &Error, patience: Duration) -> Option<Duration> {
        let failing_for = self.since.get_or_insert_with(Instant::now).elapsed();
        let longest = FIRST_PAUSE.saturating_mul(self.growth());
        self.failures = self.failures.saturating_add(1);
        let jittered = longest
            .min(LONGEST_PAUSE)
            .mul_f64(rand::random_range(0.5..1.0));
        let pause = error.retry_after().unwrap_or_default() + jittered;
        (failing_for + pause <= patience).then_some(pause)
    }
}
