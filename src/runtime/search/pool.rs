//! Threads for search, apart from the async ones and at the lowest priority.

use std::sync::Arc;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A tokio runtime that serves only as its pool of blocking threads. Those start when they are
/// first needed, and are used again.
pub(super) struct Pool {
    /// `None` if each search runs in its caller's task.
    runtime: Option<Runtime>,
    free: Arc<Semaphore>,
    pub size: usize,
}

/// The right to run one search.
pub(super) struct Slot<'a> {
    runtime: Option<&'a Runtime>,
    permit: OwnedSemaphorePermit,
}

impl Pool {
    /// The simulation gives it no threads, since they would not follow its seed.
    pub fn new(threads: usize) -> std::io::Result<Pool> {
        let size = threads.max(1);
        let mut builder = Builder::new_current_thread();
        builder
            .thread_name("search")
            .max_blocking_threads(size)
            .on_thread_start(lower_priority);
        Ok(Pool {
            runtime: (threads > 0).then(|| builder.build()).transpose()?,
            free: Arc::new(Semaphore::new(size)),
            size,
        })
    }

    pub fn free_slot(&self) -> Option<Slot<'_>> {
        let permit = self.free.clone().try_acquire_owned().ok()?;
        Some(Slot {
            runtime: self.runtime.as_ref(),
            permit,
        })
    }

    pub async fn next_slot(&self) -> Option<Slot<'_>> {
        let permit = self.free.clone().acquire_owned().await.ok()?;
        Some(Slot {
            runtime: self.runtime.as_ref(),
            permit,
        })
    }
}

/// A runtime's own `drop` blocks, which async code may not.
impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Slot<'_> {
    /// `None` if the search panicked.
    pub async fn run<T: Send + 'static>(
        self,
        search: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let Slot { runtime, permit } = self;
        let Some(runtime) = runtime else {
            return Some(search());
        };
        let searching = runtime.spawn_blocking(move || {
            let found = search();
            // Freed first, so that whoever gets the answer finds room for another search.
            drop(permit);
            found
        });
        searching.await.ok()
    }
}

/// Only Linux keeps a priority for each thread.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn searches_share_the_pools_threads() {
        let pool = Pool::new(1).unwrap();
        let thread = async || {
            pool.free_slot()
                .unwrap()
                .run(|| std::thread::current().id())
                .await
                .unwrap()
        };
        let first = thread().await;
        assert_ne!(first, std::thread::current().id());
        assert_eq!(thread().await, first);
    }
}
