//! Readiness follows a real write, since `PING` succeeds on a Redis that refuses commits.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

use super::Shared;
use crate::retry;
use crate::store::StoreResult;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Readiness {
    shared: Arc<Shared>,
    is_ready: watch::Sender<bool>,
}

impl Readiness {
    pub(super) async fn start(shared: Arc<Shared>) -> Arc<Readiness> {
        let is_ready = watch::Sender::new(true);
        let readiness = Arc::new(Readiness { shared, is_ready });
        let Shared { store, tasks, .. } = &*readiness.shared;
        readiness.report(store.probe().await);
        tasks.spawn_until_stop(readiness.clone().keep_probing());
        readiness
    }

    pub fn subscribe(&self) -> watch::Receiver<bool> {
        self.is_ready.subscribe()
    }

    pub(super) fn is_ready(&self) -> bool {
        *self.is_ready.borrow()
    }

    async fn keep_probing(self: Arc<Self>) {
        loop {
            sleep(PROBE_INTERVAL).await;
            // One failure may be only a connection that is being replaced.
            let mut probe = self.shared.store.probe().await;
            while probe.is_err() {
                retry::pause(RETRY_PAUSE).await;
                probe = self.shared.store.probe().await;
                self.report(probe.clone());
            }
            self.report(probe);
        }
    }

    fn report(&self, probe: StoreResult<()>) {
        self.shared.metrics.ready.set(probe.is_ok().into());
        if probe.is_ok() == self.is_ready() {
            return;
        }
        self.is_ready.send_replace(probe.is_ok());
        match probe {
            Ok(()) => tracing::info!("ready: the store takes writes again"),
            Err(error) => tracing::warn!(%error, "not ready: the store takes no writes"),
        }
    }
}
