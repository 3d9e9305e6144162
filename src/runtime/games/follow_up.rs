//! What a replica does after a write of its own: it tells its watchers, and starts whatever has
//! become due at once. If it dies first, another replica's sweep does that one lease later.

use std::sync::Arc;

use tokio::sync::mpsc;

use crate::metrics::Metrics;
use crate::runtime::Snapshot;
use crate::runtime::indexing::Indexer;
use crate::runtime::recent::Recent;
use crate::runtime::results::Outbox;
use crate::runtime::rota::Rota;
use crate::runtime::streams::Hub;
use crate::store::{Listing, Store};
use crate::table::{Due, Event, Head};

pub(in crate::runtime) struct FollowUp {
    pub store: Arc<dyn Store>,
    pub rota: Arc<Rota>,
    pub recent: Arc<Recent>,
    pub hub: Arc<Hub>,
    pub outbox: Arc<Outbox>,
    pub indexer: Arc<Indexer>,
    /// Takes each game in which a bot's turn has just begun.
    pub bot_turns: mpsc::Sender<Snapshot>,
    pub metrics: Arc<Metrics>,
}

impl FollowUp {
    pub(super) fn created(&self, created: &Snapshot) {
        let kind = created.game.kind().name();
        tracing::info!(game_id = created.game.id.as_str(), kind, "game created");
        self.metrics.game_started(kind);
        self.recent.remember(created);
        self.start_what_is_due(created);
    }

    pub(super) fn not_created(&self, listing: Listing) {
        self.indexer.remove_soon(listing);
    }

    pub(super) fn committed(&self, after: Head, committed: &Snapshot, events: &[Event]) {
        self.hub.committed(after, committed, events);
        self.recent.remember(committed);
        self.start_what_is_due(committed);
    }

    fn start_what_is_due(&self, written: &Snapshot) {
        match written.due() {
            Due::Timeout(deadline) => {
                let partition = || self.store.partition_of(&written.game.id);
                self.rota
                    .expect_deadline(partition, deadline.since(written.now));
            }
            Due::BotTurn { .. } => {
                // A draw offer in the middle of a bot's turn does not begin another.
                let has_just_begun = written
                    .state
                    .turn()
                    .is_some_and(|turn| turn.start == written.now);
                if has_just_begun {
                    // A turn that finds no room is left to the sweep.
                    let _ = self.bot_turns.try_send(written.clone());
                }
            }
            Due::Result(outcome) => {
                let (kind, reason) = (written.game.kind().name(), outcome.reason.name());
                tracing::info!(
                    game_id = written.game.id.as_str(),
                    kind,
                    reason,
                    "game ended"
                );
                self.metrics.game_ended(kind, reason);
                self.outbox.publish_ended(written.clone());
            }
        }
    }
}
