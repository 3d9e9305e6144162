//! How a stream outlasts a store that is away.

use std::time::Duration;

use tokio::time::Instant;

use super::Failure;
use crate::retry;

const RETRY_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_OUTAGE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct OutageRetry {
    failing_since: Option<Instant>,
}

impl OutageRetry {
    /// Gives `None` after a pause if the read is worth another try. A failure must end the stream.
    pub async fn outlast<T>(&mut self, read: Result<T, Failure>) -> Result<Option<T>, Failure> {
        let Err(Failure::Unavailable { .. } | Failure::ArchiveUnavailable | Failure::TooMany(_)) =
            read
        else {
            self.failing_since = None;
            return read.map(Some);
        };
        let failing_since = self.failing_since.get_or_insert_with(Instant::now);
        if failing_since.elapsed() >= LONGEST_OUTAGE {
            return read.map(Some);
        }
        retry::pause(RETRY_PAUSE).await;
        Ok(None)
    }
}
