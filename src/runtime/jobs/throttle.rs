//! How many jobs of one kind may run in one partition.

use std::time::Duration;

use tokio::time::Instant;

use crate::retry;

const PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Throttle {
    pub running: usize,
    /// Its queue had more due than the last claim took.
    pub has_backlog: bool,
    /// Nothing is claimed while this many run.
    width: usize,
    widest: usize,
    paused_until: Instant,
}

impl Throttle {
    pub fn new(widest: usize) -> Throttle {
        Throttle {
            running: 0,
            has_backlog: false,
            width: widest,
            widest,
            paused_until: Instant::now(),
        }
    }

    pub fn room(&self) -> usize {
        match Instant::now() < self.paused_until {
            true => 0,
            false => self.width.saturating_sub(self.running),
        }
    }

    /// A pause, and then one job at a time, so that a backlog does not become a storm of retries.
    pub fn slow_down(&mut self) {
        self.width = 1;
        self.paused_until = Instant::now() + retry::jittered(PAUSE);
    }

    pub fn widen(&mut self) {
        self.width = self.widest.min(self.width + 1);
    }

    /// True once for each backlog, when there is room enough to be worth a claim.
    pub fn wants_claim(&mut self) -> bool {
        let has_room = 2 * self.room() >= self.width;
        has_room && std::mem::take(&mut self.has_backlog)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_failure_pauses_it_and_each_success_widens_it_again() {
        let throttle = &mut Throttle::new(2);
        throttle.has_backlog = true;
        throttle.slow_down();
        assert_eq!((throttle.room(), throttle.wants_claim()), (0, false));
        tokio::time::sleep(2 * PAUSE).await;
        for room in [1, 2, 2] {
            assert_eq!(throttle.room(), room);
            throttle.widen();
        }
        for (running, wants_claim) in [(2, false), (1, true), (1, false)] {
            throttle.running = running;
            assert_eq!(throttle.wants_claim(), wants_claim);
        }
    }
}
