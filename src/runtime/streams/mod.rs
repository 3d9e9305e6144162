//! Streams of a game's events. The log is the truth, and pub/sub is only the fast path.

mod presence;
mod shown_presence;
mod watcher;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use presence::Viewer;
pub(crate) use watcher::Resume;

use super::hub::Hub;
use super::presence::{Attendances, PresenceWriter};
use super::reader::Reader;
use super::recent::Recent;
use crate::metrics::Metrics;
use crate::store::Store;

/// What every stream of a replica needs, be it of a game, a list, results or notifications.
pub(crate) struct Streams {
    pub(super) store: Arc<dyn Store>,
    pub(super) reader: Reader,
    pub(super) hub: Arc<Hub>,
    pub(super) recent: Arc<Recent>,
    pub(super) attendances: Arc<Attendances>,
    pub(super) presence_writer: Arc<PresenceWriter>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) heartbeat: Duration,
}
