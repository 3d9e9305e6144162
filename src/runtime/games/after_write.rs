//! What a replica does after a write of its own: it tells its watchers, and starts whatever has
//! become due at once. If it dies first, another replica's sweep does that one lease later.

use std::sync::Arc;

use tokio::sync::mpsc;

use crate::logs;
use crate::metrics::Metrics;
use crate::runtime::Snapshot;
use crate::runtime::hub::Hub;
use crate::runtime::indexing::Indexer;
use crate::runtime::jobs::{SweepSchedule, Worker};
use crate::runtime::recent::Recent;
use crate::runtime::tasks::BoundedTasks;
use crate::store::{Commit, Job, JobKind, Listing, QueueEdit, Store};
use crate::table::{Due, Event, EventKind};

pub(in crate::runtime) struct AfterWrite {
    pub store: Arc<dyn Store>,
    pub schedule: Arc<SweepSchedule>,
    pub recent: Arc<Recent>,
    pub hub: Arc<Hub>,
    pub results: Arc<Worker>,
    pub unlisting: Arc<Worker>,
    pub indexer: Arc<Indexer>,
    /// Takes each game in which a bot's turn has just begun.
    pub bot_turns: mpsc::Sender<(Job, Snapshot)>,
    pub announcements: BoundedTasks,
    pub metrics: Arc<Metrics>,
}

impl AfterWrite {
    pub(super) fn created(&self, created: &Snapshot, edits: &[QueueEdit], listing: Listing) {
        let kind = created.game.kind().name();
        tracing::info!(target: logs::GAMES, game_id = created.game.id.as_str(), kind, "game created");
        self.metrics.game_started(kind);
        self.recent.remember(created);
        self.start_what_is_due(created, edits);
        let store = self.store.clone();
        // Followers also read their lists once a heartbeat, so they find a game that goes unannounced.
        self.announcements.spawn(async move {
            let _ = store.announce(&listing).await;
        });
    }

    pub(super) fn not_created(&self, listing: &Listing) {
        let job = self
            .store
            .job(JobKind::Unlisting.queue(), &listing.entry.id, listing);
        self.unlisting.start_now(job, None);
    }

    pub(super) fn committed(&self, commit: &Commit, committed: &Snapshot, events: &[Event]) {
        self.hub.committed(commit.after, committed, events);
        self.recent.remember(committed);
        self.start_what_is_due(committed, &commit.edits);
        if events
            .iter()
            .any(|event| event.kind == EventKind::ClockRestarted)
        {
            self.metrics.clock_restarts.inc();
        }
    }

    /// Puts the game in a newcomer's list. If that fails, its job brings a sweep to it.
    pub(super) async fn relisted(&self, game: &Snapshot) {
        let listing = &game.listing();
        let job = self
            .store
            .job(JobKind::Indexing.queue(), &game.game.id, listing);
        let _ = self.indexer.complete(&job, game).await;
        // A player who has come back was in the index all along.
        let _ = self.store.announce(listing).await;
    }

    fn start_what_is_due(&self, written: &Snapshot, edits: &[QueueEdit]) {
        let id = &written.game.id;
        let job = || self.store.job(written.next_job().0, id, id);
        if !written.state.has_ended() {
            let partition = || self.store.partition_of(id);
            self.schedule.expect(partition, edits, written.now);
        }
        match written.due() {
            Due::Timeout(_) => {}
            Due::BotTurn { .. } => {
                // A draw offer in the middle of a bot's turn does not begin another.
                let has_just_begun = written
                    .state
                    .turn()
                    .is_some_and(|turn| turn.start == written.now);
                if has_just_begun {
                    // A turn that finds no room is left to the sweep.
                    let _ = self.bot_turns.try_send((job(), written.clone()));
                }
            }
            Due::Result(outcome) => {
                let (kind, reason) = (written.game.kind().name(), outcome.reason.name());
                tracing::info!(
                    target: logs::GAMES,
                    game_id = id.as_str(),
                    kind,
                    reason,
                    "game ended"
                );
                self.metrics.game_ended(kind, reason);
                self.results.start_now(job(), Some(written.clone()));
            }
        }
    }
}
