//! Streams of a game's events. The log is the truth, and pub/sub is only the fast path.

mod presence;
mod shown_presence;
mod signals;
mod watcher;

use std::sync::Arc;

pub(crate) use presence::{Viewer, WatchingPlayer};
pub(crate) use watcher::Resume;

use super::Shared;
use super::presence::PresenceWriter;

/// Opens watchers, and passes signals to them.
pub(crate) struct Streams {
    pub(super) shared: Arc<Shared>,
    pub presence_writer: Arc<PresenceWriter>,
}
