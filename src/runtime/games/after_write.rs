//! What a replica does after a write of its own: it tells its watchers, and starts whatever has
//! become due at once. If it dies first, another replica's sweep does that one lease later.

use std::sync::Arc;

use super::Writer;
use crate::logs::GAMES;
use crate::runtime::hub::Update;
use crate::runtime::{Snapshot, indexing};
use crate::store::{Commit, JobKind, Listing, QueueEdit};
use crate::table::{Due, Event, EventKind};

impl Writer {
    pub(super) fn after_create(&self, created: &Snapshot, edits: &[QueueEdit], listing: Listing) {
        let (game_id, kind) = (created.game.id.as_str(), created.game.kind().name());
        tracing::info!(target: GAMES, game_id, kind, "game created");
        self.shared.metrics.game_started(kind);
        self.shared.recent.remember(created);
        self.start_what_is_due(created, edits);
        let store = self.shared.store.clone();
        // Followers also read their lists once a heartbeat, so they find a game that goes unannounced.
        self.announcements.spawn(async move {
            let _ = store.announce(&listing).await;
        });
    }

    pub(super) fn after_failed_create(&self, listing: &Listing) {
        let (store, queue) = (&self.shared.store, JobKind::Unlisting.queue());
        let job = store.job(queue, &listing.entry.id, listing);
        self.unlisting.start_now(job, None);
    }

    pub(super) fn after_commit(
        &self,
        commit: &Commit,
        committed: &Snapshot,
        events: &[Event],
        expected: Option<Arc<Update>>,
    ) {
        let update = || Update::committed(commit.after, committed, events).into();
        let hub = &self.shared.hub;
        hub.committed(&commit.id, || expected.unwrap_or_else(update));
        self.shared.recent.remember(committed);
        self.start_what_is_due(committed, &commit.edits);
        if events.iter().any(|it| it.kind == EventKind::ClockRestarted) {
            self.shared.metrics.clock_restarts.inc();
        }
    }

    /// Puts the game in a newcomer's list. If that fails, its job brings a sweep to it.
    pub(super) async fn after_replacement(&self, game: &Snapshot) {
        let (store, listing) = (&self.shared.store, &game.listing());
        let job = store.job(JobKind::Indexing.queue(), &game.game.id, listing);
        let _ = indexing::complete(&self.shared, &job, game).await;
        // A player who has come back was in the index all along.
        let _ = store.announce(listing).await;
    }

    fn start_what_is_due(&self, written: &Snapshot, edits: &[QueueEdit]) {
        let (id, store) = (&written.game.id, &self.shared.store);
        let job = || store.job(written.next_job().0, id, id);
        if !written.state.has_ended() {
            let partition = || store.partition_of(id);
            self.shared.schedule.expect(partition, edits, written.now);
        }
        let turn_start = written.state.turn().map(|turn| turn.start);
        match written.due() {
            // A draw offer in the middle of a bot's turn does not begin another.
            Due::BotTurn { .. } if turn_start == Some(written.now) => {
                // A turn that finds no room is left to the sweep.
                let _ = self.bot_turns.try_send((job(), written.clone()));
            }
            Due::BotTurn { .. } | Due::Timeout(_) => {}
            Due::Result(outcome) => {
                let (kind, reason) = (written.game.kind().name(), outcome.reason.name());
                tracing::info!(target: GAMES, game_id = id.as_str(), kind, reason, "game ended");
                self.shared.metrics.game_ended(kind, reason);
                self.results.start_now(job(), Some(written.clone()));
            }
        }
    }
}
