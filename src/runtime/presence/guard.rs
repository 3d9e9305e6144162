//! One stream of a seated player, and how much of the game it has surely shown them.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::open_streams::{Departure, OpenStreams};
use crate::store::Entry;
use crate::table::{Outcome, Parting, Person};

/// The player counts as present until it is dropped.
pub(crate) struct PresenceGuard {
    streams: Arc<OpenStreams>,
    entry: Entry,
    person: Person,
    seat: u8,
    progress: Mutex<Progress>,
    /// Cancelled once this replica can no longer vouch for the stream.
    pub(in crate::runtime) evicted: CancellationToken,
}

struct Progress {
    /// Zero before the first message.
    seen_version: u32,
    parting: Parting,
}

impl PresenceGuard {
    /// For a stream that has just been added to the open streams.
    pub(super) fn new(
        streams: Arc<OpenStreams>,
        entry: Entry,
        (person, seat): (Person, u8),
    ) -> PresenceGuard {
        PresenceGuard {
            evicted: streams.eviction(),
            progress: Mutex::new(Progress {
                seen_version: 0,
                parting: Parting::Closed,
            }),
            streams,
            entry,
            person,
            seat,
        }
    }

    /// A phone that has vanished still takes writes. So only two messages count as seen: the first,
    /// which the player has just asked for, and an ending, unless it suggests that they have gone.
    pub(in crate::runtime) fn sent(&self, version: u32, outcome: Option<Outcome>) {
        let progress = &mut *self.progress.lock();
        let is_seen_ending = outcome.is_some_and(|it| it.seat_out_of_time() != Some(self.seat));
        if progress.seen_version == 0 || is_seen_ending {
            progress.seen_version = version;
        }
    }

    pub fn cut_short(&self) {
        self.progress.lock().parting = Parting::CutOff;
    }

    pub fn fell_silent(&self) {
        self.progress.lock().parting = Parting::FellSilent;
    }
}

impl Drop for PresenceGuard {
    fn drop(&mut self) {
        let progress = self.progress.get_mut();
        let departure = Departure::new(progress.parting, progress.seen_version);
        self.streams.depart(&self.entry, self.person, departure);
    }
}
