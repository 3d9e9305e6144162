//! Writes what the table has decided. A write and what follows it go together, even if the caller
//! gives up between them.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::queue_edits;
use crate::codec::api::Frame;
use crate::codec::stored::{self, Notice, Receipt, Storage};
use crate::runtime::jobs::Worker;
use crate::runtime::tasks::BoundedTasks;
use crate::runtime::{Failure, Shared, Snapshot, traced};
use crate::store::{Commit, Creation, Job, LONGEST_CREATE, Records, RequestKey, Timing, Written};
use crate::table::{Change, Event, Game, Head, TrailEntry};

pub(crate) struct Applied {
    pub snapshot: Snapshot,
    pub events: Vec<Event>,
    pub replayed: bool,
    /// The same state and events, if they were encoded for watchers.
    pub frame: Option<Frame>,
}

impl Applied {
    /// The game's head just after the change, which for a replayed one may not be the latest.
    pub fn head(&self) -> Head {
        let last = self.events.last();
        last.map_or(self.snapshot.state.head, Event::head)
    }

    pub(super) fn replayed(snapshot: Snapshot, events: Vec<Event>) -> Applied {
        Applied {
            snapshot,
            events,
            replayed: true,
            frame: None,
        }
    }
}

pub(super) enum Attempt {
    Applied(Applied),
    Conflict,
    Late,
}

/// What a commit may have beside its change.
#[derive(Default)]
pub(super) struct Extras {
    pub receipt: Option<(RequestKey, Receipt)>,
    pub timing: Option<Timing>,
    /// It conflicts unless this is still the game's record of its attendance.
    pub attendance: Option<Vec<u8>>,
    pub trail: Option<TrailEntry>,
}

pub(in crate::runtime) struct Writer {
    pub shared: Arc<Shared>,
    pub results: Arc<Worker>,
    pub unlisting: Arc<Worker>,
    /// Takes each game in which a bot's turn has just begun.
    pub bot_turns: mpsc::Sender<(Job, Snapshot)>,
    /// Of new games, to their followers.
    pub announcements: BoundedTasks,
}

impl Writer {
    pub(super) async fn create(
        self: &Arc<Self>,
        game: Game,
        Change { state, events }: Change,
        timing: Option<Timing>,
    ) -> Result<Attempt, Failure> {
        let (storage, now) = (Storage::new(&game), game.create_time);
        let created = Snapshot::new(game.into(), state, storage, now);
        let listing = created.listing();
        let index_check = traced("index", self.shared.store.add_listing(&listing)).await?;
        let creation = Creation {
            id: created.game.id.clone(),
            records: Records {
                format: created.storage.format(),
                head: created.state.head,
                game: stored::write_game(&created.game),
                state: stored::write_state(&created.state),
                annulment: Vec::new(),
            },
            events: events.iter().map(stored::write_event).collect(),
            edits: queue_edits::for_create(&created, &listing, index_check),
            latest_arrival: now + timing.map_or(LONGEST_CREATE, |timing| timing.tolerance),
        };

        let writer = self.clone();
        let write = async move {
            let written = traced("create", writer.shared.store.create(&creation)).await?;
            if written == Written::Applied {
                writer.after_create(&created, &creation.edits, listing);
            } else {
                writer.after_failed_create(&listing);
            }
            writer.conclude(written, created, events, None)
        };
        self.shared.tasks.shield(write).await
    }

    pub(super) fn commit<'a>(
        self: &'a Arc<Self>,
        before: &Snapshot,
        Change { state, events }: Change,
        extras: Extras,
    ) -> impl Future<Output = Result<Attempt, Failure>> + use<'a> {
        let storage = before.storage.holding(&state);
        let next = Snapshot::new(before.game.clone(), state, storage, before.now);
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
            receipt: extras.receipt.map(|(key, receipt)| (key, receipt.write())),
            old_format: before.storage.format(),
            format: next.storage.format(),
            edits: queue_edits::for_commit(before, &next, &events),
            notice,
            timing: extras.timing,
            attendance: extras.attendance,
            trail: stored::write_trail(extras.trail.as_slice()),
            copies: next.copies_needed(),
        };
        let expected = self.shared.hub.expect(&commit, &next, &events);
        let frame = expected.as_ref().and_then(|it| it.frame().cloned());

        let writer = self.clone();
        let write = async move {
            let written = traced("commit", writer.shared.store.commit(&commit)).await?;
            if written == Written::Applied {
                writer.after_commit(&commit, &next, &events, expected);
                if has_newcomer {
                    Box::pin(writer.after_replacement(&next)).await;
                }
            }
            writer.conclude(written, next, events, frame)
        };
        self.shared.tasks.shield(write)
    }

    pub(super) async fn leave_unchanged(
        &self,
        game: &Snapshot,
        receipt: Option<(RequestKey, Receipt)>,
    ) -> Result<Attempt, Failure> {
        let mut written = Written::Applied;
        if let Some((key, receipt)) = receipt {
            let receipt = receipt.write();
            let filing =
                self.shared
                    .store
                    .file_receipt(&game.game.id, game.state.head, key, &receipt);
            written = traced("file_receipt", filing).await?;
        }
        self.conclude(written, game.clone(), Vec::new(), None)
    }

    fn conclude(
        &self,
        written: Written,
        snapshot: Snapshot,
        events: Vec<Event>,
        frame: Option<Frame>,
    ) -> Result<Attempt, Failure> {
        Ok(match written {
            Written::Applied => Attempt::Applied(Applied {
                snapshot,
                events,
                replayed: false,
                frame,
            }),
            Written::Late => Attempt::Late,
            Written::Conflict => {
                self.shared.metrics.lost_races.inc();
                Attempt::Conflict
            }
            Written::InMaintenance => return Err(Failure::Maintenance),
        })
    }
}
