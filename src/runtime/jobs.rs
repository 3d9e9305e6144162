//! What all scheduled work shares: its span, and what happens to a game that cannot be read.

use std::sync::Arc;
use std::time::Duration;

use tracing::Instrument;

use super::Failure;
use crate::metrics::Metrics;
use crate::retry;
use crate::store::{Job, Store};
use crate::table::GameId;
use crate::vocabulary::stored::Unreadable;

const UNREADABLE_RETRY: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(super) struct Jobs {
    store: Arc<dyn Store>,
    metrics: Arc<Metrics>,
}

impl Jobs {
    pub fn new(store: Arc<dyn Store>, metrics: Arc<Metrics>) -> Jobs {
        Jobs { store, metrics }
    }

    /// If the work fails, the job's lease brings it back. False if the store did not serve it.
    pub async fn run(&self, job: &Job, work: impl Future<Output = Result<(), Failure>>) -> bool {
        let id = &job.id;
        let span = tracing::error_span!("upkeep", game_id = id.as_str());
        match work.instrument(span).await {
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&self.metrics, id, error);
            }
            Err(Failure::GameNotFound | Failure::Unreadable(Unreadable::NewerFormat(_))) => {}
            Err(Failure::Unavailable { .. }) => return false,
            _ => return true,
        }
        let next_try = self.store.now() + retry::jittered(UNREADABLE_RETRY);
        self.store.postpone(job, next_try, None).await.is_ok()
    }
}

pub(super) fn report_unreadable(metrics: &Metrics, id: &GameId, error: Unreadable) {
    tracing::error!(game_id = id.as_str(), "{error}");
    metrics.unreadable_games.inc();
}
