//! Finds out whether games' endings are replicated: once for each, however many readers ask.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};
use quick_cache::sync::Cache;

use super::Snapshot;
use super::snapshot::StateKey;
use crate::store::{Store, StoreResult};

const ENDINGS_KEPT: usize = 10_000;

type Asking = BoxFuture<'static, StoreResult<()>>;

#[derive(Clone)]
enum Known {
    Replicated,
    /// Weak, so that the question is dropped with the last reader who waits for its answer.
    Asked(WeakShared<Asking>),
}

pub(super) struct ReplicatedEndings {
    store: Arc<dyn Store>,
    known: Cache<StateKey, Known>,
}

impl ReplicatedEndings {
    pub fn new(store: Arc<dyn Store>) -> ReplicatedEndings {
        ReplicatedEndings {
            store,
            known: Cache::new(ENDINGS_KEPT),
        }
    }

    pub async fn confirm(&self, ended: &Snapshot) -> StoreResult<()> {
        let key = ended.key();
        let being_asked = match self.known.get(&key) {
            Some(Known::Replicated) => return Ok(()),
            Some(Known::Asked(asking)) => asking.upgrade(),
            None => None,
        };
        let asking = being_asked.unwrap_or_else(|| self.ask(ended));
        if let Some(weak) = asking.downgrade() {
            self.known.insert(key, Known::Asked(weak));
        }
        asking.await?;
        self.known.insert(key, Known::Replicated);
        Ok(())
    }

    fn ask(&self, ended: &Snapshot) -> Shared<Asking> {
        let (store, id) = (self.store.clone(), ended.game.id.clone());
        let (format, head) = (ended.storage.format(), ended.state.head);
        let copies = ended.copies_needed();
        async move { store.confirm_ending(&id, format, head, copies).await }
            .boxed()
            .shared()
    }
}
