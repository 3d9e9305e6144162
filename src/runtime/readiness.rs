//! Readiness follows a real write, since `PING` succeeds on a Redis that refuses commits.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::Shared;
use crate::retry;
use crate::store::StoreResult;

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// It returns once the first probe has been made.
pub(super) async fn start_probing(shared: Arc<Shared>) {
    report(&shared, shared.store.probe().await);
    shared.tasks.clone().spawn_until_stop(async move {
        loop {
            sleep(PROBE_INTERVAL).await;
            // One failure may be only a connection that is being replaced.
            let mut probe = shared.store.probe().await;
            while probe.is_err() {
                retry::pause(RETRY_PAUSE).await;
                probe = shared.store.probe().await;
                report(&shared, probe.clone());
            }
            report(&shared, probe);
        }
    });
}

fn report(shared: &Shared, probe: StoreResult<()>) {
    shared.metrics.ready.set(probe.is_ok().into());
    if probe.is_ok() == *shared.is_ready.borrow() {
        return;
    }
    shared.is_ready.send_replace(probe.is_ok());
    match probe {
        Ok(()) => tracing::info!("ready: the store takes writes again"),
        Err(error) => tracing::warn!(%error, "not ready: the store takes no writes"),
    }
}
