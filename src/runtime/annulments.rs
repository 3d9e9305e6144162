//! Strikes an ended game's result. A job is queued first, and leaves its queue only when the store, the archive and
//! the results all have the annulment. Every step can be repeated, so a crash leaves nothing half done.

use std::sync::Arc;

use async_trait::async_trait;

use super::jobs::{Assignment, Handler};
use super::{Failure, Shared, Snapshot};
use crate::archive::Archive;
use crate::codec::stored;
use crate::store::{Entry, Job, JobKind, LEASE, Peek, PendingAnnulment, Written};
use crate::table::{Annulment, GameId};
use crate::vocabulary::stored::need;

pub(crate) struct Annulments {
    pub(super) shared: Arc<Shared>,
    pub(super) archive: Option<Arc<Archive>>,
}

#[async_trait]
impl Handler for Annulments {
    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(pending) = assignment.item::<PendingAnnulment>().await? else {
            return Ok(());
        };
        assignment.waiting_since = Some(pending.annulment.time);
        self.finish(&assignment.job, &pending).await.map(drop)
    }
}

impl Annulments {
    /// Gives the game's first annulment, once that has reached everywhere.
    pub async fn annul(&self, id: &GameId, note: String) -> Result<Annulment, Failure> {
        let Shared {
            store,
            reader,
            attachment,
            ..
        } = &*self.shared;
        let game = reader.get(id, None).await?;
        if !game.state.has_ended() {
            return Err(Failure::NotYetEnded(id.clone()));
        }
        let (first, time) = (game.annulment.as_deref().cloned(), game.now);
        let pending = PendingAnnulment {
            entry: Entry::of(&game.game),
            annulment: first.unwrap_or(Annulment { time, note }),
        };
        let job = store.job(JobKind::Annulment.queue(), &game.game.id, &pending);

        if game.annulment.is_some() {
            let own_item = Peek::Among(std::slice::from_ref(&job.item));
            if store
                .peek(job.partition, job.queue, own_item)
                .await?
                .is_empty()
            {
                // A restore may have taken it from the archive.
                return self.record(&game, &pending.annulment).await;
            }
        } else {
            attachment.check().await?;
            if store.queue_annulment(&job, time + LEASE).await? == Written::InMaintenance {
                return Err(Failure::Maintenance);
            }
        }
        self.finish(&job, &pending)
            .await?
            .ok_or(Failure::GameNotFound)
    }

    /// `None` if the game has gone, or a restore has set it running again.
    async fn finish(
        &self,
        job: &Job,
        pending: &PendingAnnulment,
    ) -> Result<Option<Annulment>, Failure> {
        let store = &self.shared.store;
        let mut standing = None;
        if let Some(game) = self.find(&pending.entry).await?
            && let Some(outcome) = game.state.outcome()
        {
            let annulment = standing.insert(self.record(&game, &pending.annulment).await?);
            let result = game
                .storage
                .write_result(game.lineup(), &outcome, Some(annulment));
            store.append_result(&result).await?;
        }
        store.ack(job, None).await?;
        Ok(standing)
    }

    async fn find(&self, entry: &Entry) -> Result<Option<Snapshot>, Failure> {
        let reader = &self.shared.reader;
        if let Some(stored) = reader.load_entry(entry).await? {
            return Ok(Some(stored));
        }
        match reader.archived_by_uid(entry.uid).await {
            Err(Failure::GameNotFound) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Gives the annulment that stands. The store comes first: a game that the archive lacks after that is archived
    /// with its annulment, since a copy without it cannot be marked as archived.
    async fn record(&self, game: &Snapshot, proposed: &Annulment) -> Result<Annulment, Failure> {
        let Shared {
            store, attachment, ..
        } = &*self.shared;
        let proposed = stored::write_annulment(proposed);
        let in_store = store
            .annul(&game.game.id, game.state.head, &proposed)
            .await?;
        let mut standing = in_store.unwrap_or(proposed);
        attachment.check().await?;
        if let Some(archive) = &self.archive {
            standing = archive
                .annul(game.game.uid, standing.clone())
                .await?
                .unwrap_or(standing);
        }
        Ok(need(
            stored::read_annulment(&standing)?,
            "annulment record",
        )?)
    }
}
