//! Limits one partition's background work that needs other shards. After a failure it takes one job
//! at a time, with a pause, so that a backlog does not become a storm of retries.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::tasks::{BoundedTasks, Tasks};
use crate::retry;

/// Any more are left to a later sweep.
const MOST_RUNNING: usize = 256;
const WIDEST: usize = MOST_RUNNING / 2;
const JOBS_A_CLAIM: usize = 32;
const PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Window {
    bounded: BoundedTasks,
    opening: Arc<Mutex<Opening>>,
}

struct Opening {
    /// It grows by one with each success.
    width: usize,
    paused_until: Instant,
}

impl Window {
    pub fn for_each(partitions: usize, tasks: &Tasks) -> Vec<Window> {
        let window = || Window {
            bounded: tasks.bounded(MOST_RUNNING),
            opening: Arc::new(Mutex::new(Opening {
                width: WIDEST,
                paused_until: Instant::now(),
            })),
        };
        (0..partitions).map(|_| window()).collect()
    }

    /// How many jobs a sweep may claim from one queue.
    pub fn quota(&self) -> usize {
        let opening = self.opening.lock();
        if Instant::now() < opening.paused_until {
            return 0;
        }
        let room = opening.width.saturating_sub(self.bounded.running());
        room.min(JOBS_A_CLAIM)
    }

    /// Whether it will have room as soon as some jobs finish.
    pub fn is_full(&self) -> bool {
        self.bounded.running() >= self.opening.lock().width
    }

    /// The job tells whether the store served it. It may be dropped, so its lease must bring it back.
    pub fn spawn(&self, job: impl Future<Output = bool> + Send + 'static) {
        let opening = self.opening.clone();
        self.bounded.spawn(async move {
            let was_served = job.await;
            let mut opening = opening.lock();
            if was_served {
                opening.width = WIDEST.min(opening.width + 1);
            } else {
                opening.width = 1;
                opening.paused_until = Instant::now() + retry::jittered(PAUSE);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_failure_pauses_it_and_each_success_widens_it_again() {
        let window = &Window::for_each(1, &Tasks::new(Default::default()))[0];
        let quota_after = async |was_served, wait| {
            window.spawn(async move { was_served });
            sleep(wait).await;
            window.quota()
        };
        assert_eq!(quota_after(true, PAUSE / 4).await, JOBS_A_CLAIM);
        assert_eq!(quota_after(false, PAUSE / 4).await, 0);
        assert_eq!(quota_after(false, PAUSE * 2).await, 1);
        assert_eq!(quota_after(true, PAUSE / 4).await, 2);

        window.spawn(std::future::pending());
        assert_eq!((window.quota(), window.is_full()), (1, false));
        window.spawn(std::future::pending());
        assert_eq!((window.quota(), window.is_full()), (0, true));
    }
}
