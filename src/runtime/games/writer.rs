//! Writes what the table has decided. A write and its follow-up go together, even if the caller
//! gives up between them.

use std::sync::Arc;

use super::AfterWrite;
use crate::codec::stored::{self, Notice, Receipt, Storage};
use crate::metrics::Metrics;
use crate::runtime::tasks::Tasks;
use crate::runtime::{Failure, Snapshot, traced};
use crate::store::{
    Commit, Creation, LEASE, LONGEST_CREATE, Relisting, RequestKey, Store, Timing, Written,
};
use crate::table::{Attendance, Change, Event, Game};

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
    store: Arc<dyn Store>,
    after_write: AfterWrite,
    tasks: Tasks,
    metrics: Arc<Metrics>,
}

impl Writer {
    pub fn new(
        store: Arc<dyn Store>,
        after_write: AfterWrite,
        tasks: Tasks,
        metrics: Arc<Metrics>,
    ) -> Arc<Writer> {
        Arc::new(Writer {
            store,
            after_write,
            tasks,
            metrics,
        })
    }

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
        let creation = Creation {
            indexed: traced("index", self.store.add_listing(&listing)).await?,
            listing,
            tag: created.state.head.tag,
            game: stored::write_game(&created.game),
            state: stored::write_state(&created.state),
            event: stored::write_event(&events[0]),
            queue: created.queue(),
            due: created.sweep_time(),
            check: Attendance::default().next_check(created.lineup(), now),
            tolerance: timing.map_or(LONGEST_CREATE, |timing| timing.tolerance),
        };

        let writer = self.clone();
        let write = async move {
            let written = traced("create", writer.store.create(&creation)).await?;
            if written == Written::Applied {
                writer.after_write.created(&created, creation);
            } else {
                writer.after_write.not_created(creation.listing);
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
        let is_replacement = next.state.replacements.len() > before.state.replacements.len();
        let relisting = || Relisting {
            old: before.listing(),
            new: next.listing(),
            due: next.now + LEASE,
        };
        let commit = Commit {
            id: next.game.id.clone(),
            after,
            tag,
            state: state_record,
            events: event_records,
            receipt: receipt.map(|(key, receipt)| (key, receipt.write())),
            old_queue: before.queue(),
            queue: next.queue(),
            due: next.sweep_time(),
            notice,
            timing,
            check: next.check_after(before, &events),
            attendance,
            relisting: is_replacement.then(|| relisting().into()),
            copies: next.copies_needed(),
        };

        let writer = self.clone();
        let write = async move {
            let written = traced("commit", writer.store.commit(&commit)).await?;
            if written == Written::Applied {
                writer.after_write.committed(&commit, &next, &events);
                if is_replacement {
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
