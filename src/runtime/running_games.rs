//! All the running games: how many there are, and pages of them.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;

use super::bulk::{Traffic, Work};
use super::{Failure, Shared, Snapshot, report_unreadable};
use crate::store::Place;
use crate::table::{Due, GameId, Maintenance};
use crate::vocabulary::stored::Unreadable;

/// A page ends once it has looked at this many.
const MOST_LOOKED_AT: usize = 500;
/// For a page with a filter.
const GAMES_AT_ONCE: usize = 100;
const LONGEST_USUAL_DELAY: Duration = Duration::from_secs(5);

/// A game must meet each that is set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Filters {
    pub paused: bool,
    pub idle_for: Duration,
    pub overdue: bool,
}

/// Where a page begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PagePlace {
    pub partition: usize,
    pub after: Option<Place>,
}

pub(crate) struct RunningGames(pub(super) Arc<Shared>);

impl RunningGames {
    /// With the maintenance of any partition that has it.
    pub async fn count(&self) -> Result<(u64, Option<Maintenance>), Failure> {
        let (store, partitions) = (&self.0.store, 0..self.0.store.partitions());
        let (counts, orders) = tokio::try_join!(
            try_join_all(partitions.clone().map(|it| store.count_running(it))),
            try_join_all(partitions.map(|it| store.maintenance(it))),
        )?;
        Ok((
            counts.iter().sum(),
            orders.iter().find_map(|it| it.maintenance),
        ))
    }

    /// It also gives the place of the next page, unless this is known to be the last.
    pub async fn page(
        &self,
        filters: Filters,
        mut place: PagePlace,
        size: usize,
    ) -> Result<(Vec<Snapshot>, Option<PagePlace>), Failure> {
        let (store, mut games, mut looked_at) = (&self.0.store, Vec::new(), 0);
        while place.partition < store.partitions() {
            if looked_at >= MOST_LOOKED_AT {
                return Ok((games, Some(place)));
            }
            let is_filtered = filters != Filters::default();
            let limit = if is_filtered {
                GAMES_AT_ONCE
            } else {
                size - games.len()
            };
            let next = store
                .running_games(place.partition, place.after.as_ref(), limit)
                .await?;
            let is_partition_done = next.len() < limit;
            looked_at += next.len();
            let found = try_join_all(next.iter().map(|it| self.listed(&it.id, filters))).await?;
            for (each, game) in next.into_iter().zip(found) {
                games.extend(game);
                place.after = Some(each);
                if games.len() == size {
                    return Ok((games, Some(place)));
                }
            }
            if is_partition_done {
                (place.partition, place.after) = (place.partition + 1, None);
            }
        }
        Ok((games, None))
    }

    async fn listed(&self, id: &GameId, filters: Filters) -> Result<Option<Snapshot>, Failure> {
        let _pass = self
            .0
            .lane
            .enter(Traffic::ReadsUnderWay, Work::MESSAGE)
            .await;
        let game = match self.0.reader.load(id).await {
            Err(Failure::GameNotFound) => return Ok(None),
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&self.0.metrics, id, error);
                return Ok(None);
            }
            loaded => loaded?,
        };
        let is_listed = !game.state.has_ended()
            && (!filters.paused || game.state.pause.is_some())
            && game.now.since(game.state.time) >= filters.idle_for
            && (!filters.overdue || self.is_overdue(&game).await?);
        Ok(is_listed.then_some(game))
    }

    /// Not if it waits on purpose: for maintenance to end, or for someone to come to its table.
    async fn is_overdue(&self, game: &Snapshot) -> Result<bool, Failure> {
        let Shared {
            store,
            maintenance,
            attendances,
            ..
        } = &*self.0;
        if maintenance.of(store.partition_of(&game.game.id)).is_some() {
            return Ok(false);
        }
        let is_late = |due| game.now.since(due) > LONGEST_USUAL_DELAY;
        Ok(match game.due() {
            Due::Timeout(deadline) => is_late(deadline),
            Due::BotTurn { seat, at, .. } => {
                is_late(at) && !attendances.holds_stand_in(game, seat).await?
            }
            Due::Result(_) => false,
        })
    }
}
