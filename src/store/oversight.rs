//! What an operator asks of a whole partition: its running games, and maintenance.

use async_trait::async_trait;

use super::{JobKind, Queue, StoreResult};
use crate::table::{GameId, Maintenance};
use crate::vocabulary::Format;

/// Orders may reach a partition late, or cross. The highest serial stands, so all partitions come to agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MaintenanceOrder {
    pub serial: u64,
    /// `None` lifts it.
    pub maintenance: Option<Maintenance>,
}

/// A running game's place in its partition's list, which stays the same for as long as it runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// An earlier release created it, and gave it no entry in the store's index. These come last.
    pub is_unindexed: bool,
    pub id: GameId,
}

/// Every running game is in exactly one of these, whichever release wrote it. The fullest come first.
pub(super) fn queues_of_running_games() -> Vec<Queue> {
    let mut queues = [JobKind::Deadline.queues(), JobKind::BotTurn.queues()].concat();
    queues.sort_by_key(|queue| queue.format == Some(Format::FIRST));
    queues
}

/// All of it works on a full store.
#[async_trait]
pub(crate) trait Oversight {
    /// The order that stands, without its maintenance once that has ended. Before the first, the serial is zero.
    async fn maintenance(&self, partition: usize) -> StoreResult<MaintenanceOrder>;

    /// False if a later order stands. During maintenance, creates and commits are refused. Its time is
    /// recorded as an outage when it is lifted, or by the first beat after its limit.
    async fn set_maintenance(&self, partition: usize, order: MaintenanceOrder)
    -> StoreResult<bool>;

    async fn count_running(&self, partition: usize) -> StoreResult<u64>;

    /// In order of place. Fewer than `limit` are the last.
    async fn running_games(
        &self,
        partition: usize,
        after: Option<&Place>,
        limit: usize,
    ) -> StoreResult<Vec<Place>>;
}
