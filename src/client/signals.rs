use tokio::sync::broadcast::{self, error::RecvError};

use crate::v1::Signal;

/// A reader that is further behind misses the oldest.
pub(super) const SIGNALS_KEPT: usize = 16;

/// The signals that come from now on, the player's own among them.
pub struct Signals(pub(super) broadcast::Receiver<Signal>);

impl Signals {
    /// `None` once the game's stream has ended. Cancelling this loses nothing.
    pub async fn next(&mut self) -> Option<Signal> {
        loop {
            match self.0.recv().await {
                Err(RecvError::Lagged(_)) => {}
                received => return received.ok(),
            }
        }
    }
}
