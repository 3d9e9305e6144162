//! Threads for search, apart from the async ones and at the lowest priority.

use std::sync::Arc;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A tokio runtime that serves only as its pool of blocking threads. Those start when they are
/// first needed, and are used again.
pub(super) struct Pool {
    /// `None` only while it is dropped.
    runtime: Option<Runtime>,
    threads: Handle,
    free: Arc<Semaphore>,
    pub size: usize,
}

/// The right to run one search.
pub(super) struct Slot<'a> {
    threads: &'a Handle,
    permit: OwnedSemaphorePermit,
}

impl Pool {
    pub fn new(size: usize) -> std::io::Result<Pool> {
        let runtime = Builder::new_current_thread()
            .thread_name("search")
            .max_blocking_threads(size)
            .on_thread_start(lower_priority)
            .build()?;
        Ok(Pool {
            threads: runtime.handle().clone(),
            runtime: Some(runtime),
            free: Arc::new(Semaphore::new(size)),
            size,
        })
    }

    pub fn free_slot(&self) -> Option<Slot<'_>> {
        let permit = self.free.clone().try_acquire_owned().ok()?;
        Some(Slot {
            threads: &self.threads,
            permit,
        })
    }

    pub async fn next_slot(&self) -> Option<Slot<'_>> {
        let permit = self.free.clone().acquire_owned().await.ok()?;
        Some(Slot {
            threads: &self.threads,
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
        let Slot { threads, permit } = self;
        let searching = threads.spawn_blocking(move || {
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
