use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

/// So that a proxy which keeps `PlayGame` waiting does not delay every game's opening.
const TIME_BY_CALLS: Duration = Duration::from_mins(5);

/// The two ways to open a game's stream.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rpc {
    PlayGame,
    WatchGame,
}

/// Whether a client's games go by `WatchGame` and calls, as behind a proxy that won't carry `PlayGame`.
#[derive(Default)]
pub(super) struct Fallback {
    until: watch::Sender<Option<Instant>>,
}

impl Fallback {
    pub fn is_on(&self) -> bool {
        self.until.borrow().is_some_and(|end| Instant::now() < end)
    }

    /// For an opening that got no word from the service. If `WatchGame` gets none either, the network is at fault.
    pub fn note_failure(&self, of: Rpc) {
        let until = (of == Rpc::PlayGame).then(|| Instant::now() + TIME_BY_CALLS);
        self.until.send_replace(until);
    }
}
