use std::time::Duration;

use async_trait::async_trait;

use super::{Listing, StoreResult};
use crate::codec::stored;
use crate::table::{GameId, Head, LeaseId, Outage, SHORTEST_OUTAGE, Time};
use crate::vocabulary::Format;

/// How long claimed work is left to its replica before another may take it.
pub(crate) const LEASE: Duration = Duration::from_secs(2);

/// Shorter, so that a timeout comes within a second even if the replica that claimed it dies.
pub(super) const DEADLINE_LEASE: Duration = Duration::from_millis(500);

/// The most that a result waits between two tries at publishing it.
pub(crate) const LONGEST_RESULT_DELAY: Duration = Duration::from_secs(30);

/// In a fleet so large that a turn would lie further off, turns overlap.
pub(super) const LONGEST_TURN_WAIT: Duration = Duration::from_secs(60);
pub(super) const OUTAGES_KEPT: usize = 64;
/// To make room, two outages with less than this between them become one. So a spell of many short
/// ones does not push out a long one that still counts.
pub(super) const JOINABLE_GAP: Duration = Duration::from_secs(60);

/// The outage since a partition's last heartbeat, if that lies so far back.
pub(super) fn unrecorded_outage(heartbeat: Option<Time>, now: Time) -> Option<Outage> {
    let start = heartbeat.filter(|&last| now.since(last) >= SHORTEST_OUTAGE)?;
    Some(Outage { start, end: now })
}

/// What the service does next for a game. Each has its own queue, so that none waits behind another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    /// A clock's deadline, or the idle limit.
    Deadline,
    BotTurn,
    /// Its queue is the outbox.
    Result,
    /// A look at its attendance.
    Check,
}

/// A game that has not been retired waits in exactly one of these, and perhaps for a check too. Each
/// format has its own, so that a replica never meets a game that is too new for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Queue {
    pub task: Task,
    pub format: Format,
}

impl Queue {
    pub fn outbox(format: Format) -> Queue {
        Queue {
            task: Task::Result,
            format,
        }
    }

    pub fn checks(format: Format) -> Queue {
        Queue {
            task: Task::Check,
            format,
        }
    }

    /// Every queue that this build knows, format by format.
    pub(super) fn all() -> impl Iterator<Item = Queue> {
        let tasks = [Task::Deadline, Task::BotTurn, Task::Result, Task::Check];
        stored::known_formats().flat_map(move |format| tasks.map(|task| Queue { task, format }))
    }
}

/// A game's entry in a queue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub id: GameId,
    pub queue: Queue,
}

/// The most to claim from each queue of a kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quota {
    /// Also of the checks and the lapsed hosts, each.
    pub deadlines: usize,
    pub bot_turns: usize,
    pub results: usize,
    /// Of the expired ones, the archived ones and the unindexed ones, each.
    pub listings: usize,
}

/// Replicas take turns at each partition, so that more of them do not mean more claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    /// Begins a turn of that length, and books the one after the last that any replica has booked.
    Turn(Duration),
    /// Likewise, but books the very next one, in case those who booked earlier have gone.
    FirstTurn(Duration),
    /// Books nothing.
    Extra,
}

#[derive(Debug, Default)]
pub(crate) struct Claimed {
    pub jobs: Vec<Job>,
    /// Listings whose game has expired or never came.
    pub listings: Vec<Listing>,
    /// Listings whose entries may be missing from the indexes.
    pub unindexed: Vec<Listing>,
    /// Hosts that can no longer renew their lease. None lapses within a lease's length of an outage.
    pub lapsed: Vec<LeaseId>,
    /// The partition's latest outages, oldest first. Given only along with a deadline or a check.
    pub outages: Vec<Outage>,
    /// Another claim might find more at once.
    pub has_more: bool,
    /// The time since the partition's last claim.
    pub unvisited_for: Duration,
    /// The wait for the turn that this claim has booked.
    pub until_turn: Option<Duration>,
    /// Or until the next check, if that comes first.
    pub until_deadline: Option<Duration>,
}

#[async_trait]
pub(crate) trait Schedule {
    fn partitions(&self) -> usize;

    fn partition_of(&self, id: &GameId) -> usize;

    /// Leaves a heartbeat, records any outage since the last one, and leases what is due. If the
    /// store's clock has been set back since, all that is queued comes that much sooner.
    async fn claim(&self, partition: usize, visit: Visit, quota: Quota) -> StoreResult<Claimed>;

    /// The partition's latest outages, with any that a claim would record at `now`.
    async fn outages(&self, partition: usize, now: Time) -> StoreResult<Vec<Outage>>;

    /// Records an outage that no heartbeat shows, of that length up to the present.
    async fn report_outage(&self, partition: usize, length: Duration) -> StoreResult<()>;

    /// Moves a job later, or drops it if there is no such game. With `if_at`, it leaves alone a game
    /// that has moved on from there.
    async fn postpone(&self, job: &Job, until: Time, if_at: Option<Head>) -> StoreResult<()>;

    /// Queues the result of an ended game that lies among the deadlines, as the first release leaves it.
    /// Does nothing unless the game is at `head` and still scheduled.
    async fn move_to_outbox(&self, job: &Job, head: Head) -> StoreResult<()>;

    /// Takes an ended game off the schedule. It and its listing go at `expiry`, unless it is held
    /// for the archive. Does nothing unless the game is at `head` and still scheduled.
    async fn retire(
        &self,
        listing: &Listing,
        format: Format,
        head: Head,
        expiry: Time,
    ) -> StoreResult<()>;
}
