//! Ended games on their way into the archive, back out of it, and at last away.

mod archiver;
mod attachment;
mod busy_partitions;
mod detach;
mod drain;
mod history;
mod purge;
mod removals;

use std::sync::Arc;
use std::time::Duration;

pub(super) use archiver::{Archiver, ArchivingError};
pub(super) use attachment::Attachment;
pub(super) use busy_partitions::BusyPartitions;
pub(crate) use detach::detach_archive;
pub(super) use drain::Drain;
pub(super) use history::History;
pub(super) use purge::keep_purging;

use crate::archive::Archive;

pub(crate) struct ArchiveSetup {
    pub archive: Arc<Archive>,
    /// `None` keeps games for ever.
    pub retention: Option<Duration>,
    /// How many calls may wait for the archive at once.
    pub most_readers: usize,
}
