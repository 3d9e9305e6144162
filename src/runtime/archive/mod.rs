//! Ended games on their way into the archive, back out of it, and at last away.
//!
//! A result's job holds its game before it publishes. Publishing and archiving then do not wait for
//! each other, and whichever finishes last starts the game's expiry.

mod archiver;
mod attachment;
mod detach;
mod expiring;
mod history;
mod purge;
mod removals;
mod unpacked_logs;

use std::sync::Arc;
use std::time::Duration;

pub(super) use archiver::{Archiver, Haste};
pub(super) use attachment::Attachment;
pub(crate) use detach::detach_archive;
pub(super) use history::History;

use super::Shared;
use super::error::ArchivingError;
use super::jobs::{Policy, Sweep};
use crate::archive::Archive;
use crate::store::JobKind;

const POLICY: Policy = Policy {
    // It outlasts one write to the archive.
    lease: Duration::from_secs(15),
    most_running: 2048,
    fails_together: true,
    makes_room: true,
    ..Policy::USUAL
};

/// How long a statement waits for more games to share it.
const GATHERING_TIME: Duration = Duration::from_millis(100);

pub(crate) struct ArchiveSetup {
    pub archive: Arc<Archive>,
    /// `None` keeps games for ever.
    pub retention: Option<Duration>,
    /// How many calls may wait for the archive at once.
    pub most_readers: usize,
}

impl ArchiveSetup {
    pub(super) fn start(self, shared: &Arc<Shared>, sweep: &mut Sweep) -> Arc<Archiver> {
        let archiver = Arc::new(Archiver::new(shared.clone(), self.archive.clone()));
        let removals = removals::Removals::new(self.archive.clone(), self.retention);
        sweep.add(JobKind::Archiving, archiver.clone());
        sweep.add(JobKind::Removal, Arc::new(removals));
        for partition in 0..shared.store.partitions() {
            let holding = expiring::keep_holding_expiring(shared.clone(), partition);
            shared.tasks.spawn_until_stop(holding);
        }
        if let Some(retention) = self.retention {
            let purging = purge::keep_purging(shared.clone(), self.archive, retention);
            shared.tasks.spawn_until_stop(purging);
        }
        archiver
    }
}
