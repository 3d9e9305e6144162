use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::error::Error;
use crate::room::{Room, Taken};

/// Health and reflection streams on one connection.
const TOKENLESS_STREAMS: usize = 16;
const RECENT_SUCCESS: Duration = Duration::from_secs(1);

/// Probes find the phones that vanished without closing their connection.
#[derive(Clone, Copy)]
pub(crate) struct Keepalive {
    /// The silence after which a probe is sent.
    pub interval: Duration,
    /// The wait for its answer.
    pub timeout: Duration,
}

/// One client connection.
pub(crate) struct Peer {
    pub(super) streams: Arc<Room>,
    tokenless_streams: Arc<Room>,
    /// It is past the limit on connections, and is open only to be told so.
    pub is_surplus: bool,
    /// Has the client make its next calls on a new connection.
    pub closing: CancellationToken,
    /// Ends its streams, because it is too old or the replica is stopping.
    pub ending: CancellationToken,
    last_success: Mutex<Instant>,
}

impl Peer {
    pub fn new(
        most_streams: usize,
        is_surplus: bool,
        closing: CancellationToken,
        ending: CancellationToken,
    ) -> Peer {
        Peer {
            streams: Room::new(most_streams),
            tokenless_streams: Room::new(TOKENLESS_STREAMS),
            is_surplus,
            closing,
            ending,
            last_success: Mutex::new(Instant::now()),
        }
    }

    pub(super) fn check_room(&self) -> Result<(), Error> {
        match self.is_surplus {
            true => Err(Error::too_many("connections to this replica")),
            false => Ok(()),
        }
    }

    pub(super) fn note_success(&self) {
        *self.last_success.lock() = Instant::now();
    }

    /// For a player who cannot be served here, and would retry on this connection for ever. A proxy's
    /// connection stays while it serves others, as when only one shard is away.
    pub(super) fn retire_unless_useful(&self) {
        if self.last_success.lock().elapsed() >= RECENT_SUCCESS {
            self.closing.cancel();
        }
    }

    pub(super) fn open_tokenless_stream(&self) -> Result<Taken, Error> {
        let taken = self.tokenless_streams.take(1);
        taken.ok_or_else(|| Error::too_many("health and reflection streams on this connection"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_not_retired_while_it_serves_other_calls() {
        let peer = Peer::new(1, false, Default::default(), Default::default());
        for has_served in [true, true, false] {
            tokio::time::sleep(RECENT_SUCCESS).await;
            has_served.then(|| peer.note_success());
            peer.retire_unless_useful();
            assert_eq!(peer.closing.is_cancelled(), !has_served);
        }
    }
}
