use std::time::{Duration, SystemTime};

use prost_types::Timestamp;
use tokio::time::Instant;

/// The server's time, carried forward on this machine's monotonic clock.
#[derive(Clone, Copy, Default)]
pub(super) struct ServerClock {
    heard: Option<(Duration, Instant)>,
}

impl ServerClock {
    /// A message can be late but never early, so within one stream the time that is furthest on is
    /// the truest.
    pub fn hear(&mut self, server_time: Option<Timestamp>, is_new_stream: bool) {
        let time = server_time.map(since_epoch);
        if let Some(time) = time.filter(|&time| is_new_stream || time > self.now()) {
            self.heard = Some((time, Instant::now()));
        }
    }

    pub fn until(&self, time: Timestamp) -> Duration {
        since_epoch(time).saturating_sub(self.now())
    }

    fn now(&self) -> Duration {
        let carried_forward = |(time, at): (Duration, Instant)| time.saturating_add(at.elapsed());
        self.heard.map_or(Duration::ZERO, carried_forward)
    }
}

fn since_epoch(time: Timestamp) -> Duration {
    let time = SystemTime::try_from(time).unwrap_or(SystemTime::UNIX_EPOCH);
    time.duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
}
