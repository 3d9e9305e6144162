use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

/// How long a pull of a feed waits for its first item.
pub(crate) struct PullWait {
    pub until: Instant,
    /// As when its connection is to close.
    pub cut_short: CancellationToken,
}

impl PullWait {
    pub(super) async fn end(&self) {
        let _ = self
            .cut_short
            .run_until_cancelled(sleep_until(self.until))
            .await;
    }
}
