//! Writes what the table has decided. A write and what follows it go together, even if the caller
//! gives up between them.

use std::sync::Arc;

use super::{AfterWrite, queue_edits};
use crate::codec::stored::{self, Notice, Receipt, Storage};
use crate::metrics::Metrics;
use crate::runtime::tasks::Tasks;
use crate::runtime::{Failure, Snapshot, traced};
use crate::store::{Commit, Creation, LONGEST_CREATE, Records, RequestKey, Store, Timing, Written};
use crate::table::{Change, Event, Game};

pub(crate) struct Applied {
    pub snapshot: Snapshot,
    pub events: Vec<Event>,
    pub replayed: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly every attempt is applied")]
pub(super) enum Attempt {
    Applied(Applied),
    Conflict,
    Late,
}

pub(in crate::runtime) struct Writer {
    pub store: Arc<dyn Store>,
    pub after_write: AfterWrite,
    pub tasks: Tasks,
    pub metrics: Arc<Metrics>,
}

impl Writer {
    pub(super) async fn create(
        self: &Arc<Self>,
        game: Game,
        Change { state, events }: Change,
        timing: Option<Timing>,
    ) -> Result<Attempt, Failure> {
        let (storage, now) = (Storage::new(&game), game.create_time);
        let created = Snapshot {
            game: game.into(),
            state,
            storage,
            now,
        };
        let listing = created.listing();
        let index_check = traced("index", self.store.add_listing(&listing)).await?;
        let creation = Creation {
            id: created.game.id.clone(),
            records: Records {
                format: created.storage.format(),
                head: created.state.head,
                game: stored::write_game(&created.game),
                state: stored::write_state(&created.state),
            },
            event: stored::write_event(&events[0]),
            edits: queue_edits::for_create(&created, &listing, index_check),
            latest_arrival: now + timing.map_or(LONGEST_CREATE, |timing| timing.tolerance),
        };

        let writer = self.clone();
        let write = async move {
            let written = traced("create", writer.store.create(&creation)).await?;
            if written == Written::Applied {
                writer
                    .after_write
                    .created(&created, &creation.edits, listing);
            } else {
                writer.after_write.not_created(&listing);
            }
            Ok(writer.conclude(written, created, events))
        };
        self.tasks.shield(write).await
    }

    /// With `attendance`, it conflicts unless that is still the game's record of it.
    pub(super) async fn commit(
        self: &Arc<Self>,
        before: &Snapshot,
        Change { state, events }: Change,
        receipt: Option<(RequestKey, Receipt)>,
        timing: Option<Timing>,
        attendance: Option<Vec<u8>>,
    ) -> Result<Attempt, Failure> {
        let storage = before.storage.holding(&state);
        let next = Snapshot {
            game: before.game.clone(),
            state,
            storage,
            now: before.now,
        };
        let (after, tag) = (before.state.head, next.state.head.tag);
        let state_record = next.storage.rewrite_state(&next.state);
        let event_records: Vec<Vec<u8>> = events.iter().map(stored::write_event).collect();
        let notice = Notice::write(
            next.storage.format(),
            after,
            tag,
            &state_record,
            &event_records,
        );
        let has_newcomer = next.has_newcomer_since(before);
        let commit = Commit {
            id: next.game.id.clone(),
            after,
            tag,
            state: state_record,
            events: event_records,
            receipt: receipt.map(|(key, receipt)| (key, receipt.write())),
            old_format: before.storage.format(),
            format: next.storage.format(),
            edits: queue_edits::for_commit(before, &next, &events),
            notice,
            timing,
            attendance,
            copies: next.copies_needed(),
        };

        let writer = self.clone();
        let write = async move {
            let written = traced("commit", writer.store.commit(&commit)).await?;
            if written == Written::Applied {
                writer.after_write.committed(&commit, &next, &events);
                if has_newcomer {
                    Box::pin(writer.after_write.relisted(&next)).await;
                }
            }
            Ok(writer.conclude(written, next, events))
        };
        self.tasks.shield(write).await
    }

    pub(super) async fn leave_unchanged(
        &self,
        game: &Snapshot,
        receipt: Option<(RequestKey, Receipt)>,
    ) -> Result<Attempt, Failure> {
        let mut written = Written::Applied;
        if let Some((key, receipt)) = receipt {
            let receipt = receipt.write();
            let filing = self
                .store
                .file_receipt(&game.game.id, game.state.head, key, &receipt);
            written = traced("file_receipt", filing).await?;
        }
        Ok(self.conclude(written, game.clone(), Vec::new()))
    }

    fn conclude(&self, written: Written, snapshot: Snapshot, events: Vec<Event>) -> Attempt {
        match written {
            Written::Applied => Attempt::Applied(Applied {
                snapshot,
                events,
                replayed: false,
            }),
            Written::Late => Attempt::Late,
            Written::Conflict => {
                self.metrics.lost_races.inc();
                Attempt::Conflict
            }
        }
    }
}
