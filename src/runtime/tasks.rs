//! Work that goes on apart from any call.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

/// Writes whose callers have gone. What follows any more of them is left to the sweep.
const MOST_ABANDONED: usize = 4096;

#[derive(Clone)]
pub(crate) struct Tasks {
    tracker: TaskTracker,
    stopping: CancellationToken,
    abandoned: BoundedTasks,
}

impl Tasks {
    pub(super) fn new(stopping: CancellationToken) -> Tasks {
        let tracker = TaskTracker::new();
        let abandoned = BoundedTasks::new(tracker.clone(), MOST_ABANDONED);
        Tasks {
            tracker,
            stopping,
            abandoned,
        }
    }

    /// Runs work that is simply dropped when the replica stops.
    pub(super) fn spawn_until_stop(&self, work: impl Future<Output = ()> + Send + 'static) {
        let stopping = self.stopping.child_token();
        self.tracker.spawn(stopping.run_until_cancelled_owned(work));
    }

    /// Runs work that a stopping replica waits for.
    pub(super) fn spawn_to_finish(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(work);
    }

    pub(super) fn bounded(&self, most: usize) -> BoundedTasks {
        BoundedTasks::new(self.tracker.clone(), most)
    }

    /// Runs `work` in the caller's task, and goes on with it in another if the caller drops it. A
    /// gRPC handler is dropped at any `await` when its call is cancelled.
    pub(super) fn shield<F: Future + Send + 'static>(&self, work: F) -> Shielded<'_, F> {
        Shielded {
            work: Some(Box::pin(work)),
            if_dropped: &self.abandoned,
        }
    }

    /// Waits for every task. Call it once no more calls can come.
    pub async fn finish(&self) {
        self.tracker.close();
        self.tracker.wait().await;
    }
}

/// A bounded number of short tasks, which a stopping replica waits for.
#[derive(Clone)]
pub(super) struct BoundedTasks {
    tracker: TaskTracker,
    permits: Arc<Semaphore>,
}

impl BoundedTasks {
    fn new(tracker: TaskTracker, most: usize) -> BoundedTasks {
        BoundedTasks {
            tracker,
            permits: Arc::new(Semaphore::new(most)),
        }
    }

    /// Drops the task if there are too many, so it must be one that the sweep brings back.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let Ok(permit) = self.permits.clone().try_acquire_owned() else {
            return;
        };
        self.tracker.spawn(async move {
            task.await;
            drop(permit);
        });
    }
}

pub(super) struct Shielded<'a, F: Future + Send + 'static> {
    /// `None` once it has finished.
    work: Option<Pin<Box<F>>>,
    if_dropped: &'a BoundedTasks,
}

impl<F: Future + Send + 'static> Future for Shielded<'_, F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let work = self.work.as_mut().expect("it is not polled after its end");
        let output = ready!(work.as_mut().poll(context));
        self.work = None;
        Poll::Ready(output)
    }
}

impl<F: Future + Send + 'static> Drop for Shielded<'_, F> {
    fn drop(&mut self) {
        let Some(work) = self.work.take() else { return };
        let can_go_on = !std::thread::panicking() && tokio::runtime::Handle::try_current().is_ok();
        if can_go_on {
            self.if_dropped
                .spawn(async { drop(work.await) }.in_current_span());
        }
    }
}
