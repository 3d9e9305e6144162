//! One try at one job.

use std::sync::Arc;

use crate::runtime::{Failure, Shared, Snapshot};
use crate::store::{Item, Job};
use crate::table::{GameId, Outage, SHORTEST_OUTAGE, Time};

pub(in crate::runtime) struct Assignment {
    pub shared: Arc<Shared>,
    pub job: Job,
    /// Given if this replica has just written the game, and so has started the job without a claim.
    pub written_game: Option<Snapshot>,
    /// If the handler sets it, a failure puts the job off for about as long again as it has waited.
    pub waiting_since: Option<Time>,
    /// Known once the item has been read.
    pub(super) game_id: Option<GameId>,
    pub(super) outages: Option<KnownOutages>,
}

/// A partition's outages, as the beat before a claim found them.
#[derive(Clone)]
pub(super) struct KnownOutages {
    pub all: Arc<[Outage]>,
    pub beat_time: Time,
}

impl Assignment {
    /// `None` if it cannot be read, and has been dropped.
    pub async fn item<T: Item>(&mut self) -> Result<Option<T>, Failure> {
        let item: Option<T> = self.shared.store.item_of(&self.job).await?;
        self.game_id = item.as_ref().and_then(T::game_id).cloned();
        let game_id = self.game_id.as_ref().map(GameId::as_str);
        tracing::Span::current().record("game_id", game_id);
        Ok(item)
    }

    /// Only for the kinds of [`Snapshot::next_job`]. Any other job is dropped as outdated, which gives `None`.
    pub async fn load_if_next_job(&mut self) -> Result<Option<Snapshot>, Failure> {
        let Some(id) = self.item().await? else {
            return Ok(None);
        };
        let Shared { store, reader, .. } = &*self.shared;
        let game = reader.load(&id).await?;
        if game.next_job().0 == self.job.queue {
            return Ok(Some(game));
        }
        store.ack(&self.job, game.as_read()).await?;
        Ok(None)
    }

    /// `None` if there may have been another by `now`, since the beat was long ago or the clock has
    /// jumped. Nobody may then lose for lateness, so the job must wait for its next claim.
    pub fn outages(&self, now: Time) -> Option<&[Outage]> {
        let known = self.outages.as_ref()?;
        let distance = now.since(known.beat_time).max(known.beat_time.since(now));
        (distance < SHORTEST_OUTAGE).then_some(&known.all)
    }
}
