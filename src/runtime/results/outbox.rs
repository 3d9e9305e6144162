//! Publishes the result of an ended game, and then retires the game.

use std::sync::Arc;
use std::time::Duration;

use crate::retry;
use crate::runtime::archive::{Attachment, BusyPartitions};
use crate::runtime::jobs::Jobs;
use crate::runtime::presence::Attendances;
use crate::runtime::reader::Reader;
use crate::runtime::stuck_work::{StuckWork, Work};
use crate::runtime::window::Window;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Job, LEASE, LONGEST_RESULT_DELAY, Store, StoreError, StoreResult};
use crate::table::{Due, GameId, Outcome};

pub(in crate::runtime) struct Outbox {
    pub store: Arc<dyn Store>,
    pub reader: Reader,
    pub attendances: Arc<Attendances>,
    pub jobs: Jobs,
    pub stuck_work: Arc<StuckWork>,
    /// One for each partition.
    pub windows: Vec<Window>,
    pub retention: Duration,
    pub attachment: Arc<Attachment>,
    pub busy_partitions: Arc<BusyPartitions>,
}

impl Outbox {
    pub fn window(&self, partition: usize) -> &Window {
        &self.windows[partition]
    }

    fn window_of(&self, id: &GameId) -> &Window {
        self.window(self.store.partition_of(id))
    }

    /// For a game that this replica has just ended.
    pub fn publish_ended(self: &Arc<Self>, ended: Snapshot) {
        let outbox = self.clone();
        self.window_of(&ended.game.id).spawn(async move {
            let work = outbox.publish_or_back_off(&ended);
            outbox.jobs.run(&ended.job(), work).await
        });
    }

    pub fn publish_claimed(self: &Arc<Self>, job: Job) {
        let outbox = self.clone();
        self.window_of(&job.id).spawn(async move {
            let work = async {
                let ended = outbox.reader.load(&job.id).await?;
                outbox.publish_or_back_off(&ended).await
            };
            outbox.jobs.run(&job, work).await
        });
    }

    async fn publish_or_back_off(&self, ended: &Snapshot) -> Result<(), Failure> {
        let Due::Result(outcome) = ended.due() else {
            return Ok(());
        };
        let published = self.publish(ended, &outcome).await;
        let now = self.store.now();
        let age = now.since(outcome.end_time);
        self.stuck_work.note(Work::Result, age, &published);
        if let Err(StoreError::Unavailable { .. }) = published {
            self.store
                .postpone(&ended.job(), now + backoff(age), None)
                .await?;
        }
        Ok(published?)
    }

    /// The game leaves the schedule last, so a crash on the way repeats its result and loses nothing.
    async fn publish(&self, ended: &Snapshot, outcome: &Outcome) -> StoreResult<()> {
        let Snapshot {
            game,
            state,
            storage,
            ..
        } = ended;
        // First, so that the archive does not wait for the results' shard.
        if self.attachment.is_archiving() {
            self.store.hold(&ended.held(), state.head).await?;
            self.busy_partitions.note(self.store.partition_of(&game.id));
        }
        let copies = ended.copies_needed();
        self.store.confirm(&game.id, state.head, copies).await?;
        self.store
            .append_result(&storage.write_result(ended.lineup(), outcome))
            .await?;

        let listing = ended.listing();
        // Not worth repeating the result for: readers skip ended games, and expiry removes the entry.
        let _ = self.store.remove_from_running(&listing).await;
        if game.terms.notifications.is_some() {
            // The game's check would do this too, but a short retention can end before it comes.
            let _ = self.attendances.post_notifications(&game.id).await;
        }
        let expiry = self.store.now() + self.retention;
        self.store
            .retire(&listing, storage.format(), state.head, expiry)
            .await
    }
}

/// A result waits about as long again as it has waited, which doubles its age with each try.
fn backoff(age: Duration) -> Duration {
    let usual = age.clamp(LEASE, LONGEST_RESULT_DELAY.div_f64(1.5));
    retry::jittered(usual)
}
