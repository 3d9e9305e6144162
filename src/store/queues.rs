//! Every kind of background work waits in a queue: a set of items, each with the time at which it is due.
//! A claim leases the items that are due, so a job whose replica dies comes back.

use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;

use super::{Store, StoreResult};
use crate::codec::stored;
use crate::table::{Due, GameId, Head, LeaseId, Time};
use crate::vocabulary::Format;

/// How long a claimed job is usually left to its replica before another may take it.
pub(crate) const LEASE: Duration = Duration::from_secs(2);

/// The most that a job which has failed waits for its next try.
pub(crate) const LONGEST_BACKOFF: Duration = Duration::from_secs(30);

macro_rules! job_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal, by_format: $by_format:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum JobKind {
            $($(#[$doc])* $kind,)*
        }

        impl JobKind {
            pub const ALL: &[JobKind] = &[$(JobKind::$kind),*];

            /// Its queue's name, which is part of the stored format.
            pub fn name(self) -> &'static str {
                match self { $(JobKind::$kind => $name,)* }
            }

            fn has_queue_for_each_format(self) -> bool {
                match self { $(JobKind::$kind => $by_format,)* }
            }
        }
    };
}

// A kind whose items are games' ids has a queue for each format, so that a replica never claims a game
// that is too new for it. A claim is cheapest if the queues that are seldom empty come first.
job_kinds! {
    /// A game's clock, pause or idle limit runs out.
    Deadline = "due", by_format: true;
    /// A [`super::Listing`]'s game has expired, or never came.
    Unlisting = "listings", by_format: false;
    /// The same for an archived game. It is apart, so that the others are found without a scan.
    ArchivedUnlisting = "archived", by_format: false;
    /// The presence lease of that [`LeaseId`] lapses.
    PresenceLease = "hosts", by_format: false;
    /// A game with a player away may have reached an absence limit, or have a notification due.
    PresenceCheck = "checks", by_format: true;
    /// A bot is to play.
    BotTurn = "bots", by_format: true;
    /// An ended game's result is to be published. This queue is the outbox.
    Result = "outbox", by_format: true;
    /// A [`super::Listing`]'s entries may be missing from the indexes.
    Indexing = "unindexed", by_format: false;
    /// An ended game is held for the archive.
    Archiving = "held", by_format: true;
    /// The archived game of that [`super::Entry`] is to leave the store.
    Removal = "leaving", by_format: false;
    /// A [`super::PendingAnnulment`] is to be finished.
    Annulment = "annulments", by_format: false;
    /// The notification of that [`super::NotificationId`] is to be delivered.
    Notification = "news", by_format: false;
}

impl JobKind {
    /// What a game waits for, and when a sweep takes that up. The replica that commits a bot's turn or
    /// an ending starts on it at once, so those are queued one lease later, in case it dies.
    pub fn for_due(due: Due) -> (JobKind, Time) {
        match due {
            Due::Timeout(deadline) => (JobKind::Deadline, deadline),
            Due::BotTurn { at, .. } => (JobKind::BotTurn, at + LEASE),
            Due::Result(outcome) => (JobKind::Result, outcome.end_time + LEASE),
        }
    }

    /// For a kind that has only one.
    pub fn queue(self) -> Queue {
        debug_assert!(!self.has_queue_for_each_format());
        let (kind, format) = (self, None);
        Queue { kind, format }
    }

    pub const fn queue_in(self, format: Format) -> Queue {
        let (kind, format) = (self, Some(format));
        Queue { kind, format }
    }

    /// All that this build knows.
    pub fn queues(self) -> Vec<Queue> {
        if !self.has_queue_for_each_format() {
            return vec![self.queue()];
        }
        let in_format = |format| self.queue_in(format);
        stored::known_formats().map(in_format).collect()
    }

    /// The sweep comes back for such a job when it is due. Any other waits for the partition's next
    /// visit, which comes within a second.
    pub fn is_punctual(self) -> bool {
        matches!(self, JobKind::Deadline | JobKind::PresenceCheck)
    }

    /// Its times are those of a game's expiry, which no setting of the clock moves.
    pub(super) fn follows_expiry(self) -> bool {
        use JobKind::{ArchivedUnlisting, Removal, Unlisting};
        matches!(self, Unlisting | ArchivedUnlisting | Removal)
    }
}

/// Each partition has its own of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Queue {
    pub kind: JobKind,
    pub format: Option<Format>,
}

impl Queue {
    pub fn edit(self, item: &impl ToString, change: QueueChange) -> QueueEdit {
        QueueEdit {
            queue: self,
            item: item.to_string(),
            change,
        }
    }
}

/// What a queue holds, as text.
pub(crate) trait Item: Sized {
    fn parse(text: &str) -> Option<Self>;

    /// The game in whose partition it belongs.
    fn game_id(&self) -> Option<&GameId>;
}

impl Item for GameId {
    fn parse(text: &str) -> Option<GameId> {
        GameId::new(text).ok()
    }

    fn game_id(&self) -> Option<&GameId> {
        Some(self)
    }
}

impl Item for LeaseId {
    fn parse(text: &str) -> Option<LeaseId> {
        text.parse().ok().map(LeaseId)
    }

    fn game_id(&self) -> Option<&GameId> {
        None
    }
}

/// One item of one queue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub partition: usize,
    pub queue: Queue,
    pub item: String,
}

/// Jobs are queued by the same write as the change that calls for them, so that none is lost.
#[derive(Clone, Debug)]
pub(crate) struct QueueEdit {
    pub queue: Queue,
    pub item: String,
    pub change: QueueChange,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum QueueChange {
    /// Queues the item for that time, whether or not it is queued already.
    Add(Time),
    /// Likewise, but an earlier time stays.
    AddNoLaterThan(Time),
    /// Only if the item is queued.
    Move(Time),
    /// Only if the item is queued for later.
    BringForward(Time),
    Remove,
}

impl QueueChange {
    pub fn due(self) -> Option<Time> {
        use QueueChange::{Add, AddNoLaterThan, BringForward, Move, Remove};
        match self {
            Add(due) | AddNoLaterThan(due) | Move(due) | BringForward(due) => Some(due),
            Remove => None,
        }
    }
}

/// Edits are made only while that game is as it was read. `None` stands for there being no such game.
pub(crate) type IfAt<'a> = (&'a GameId, Option<(Format, Head)>);

/// What a claim asks of one queue.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub queue: Queue,
    pub limit: usize,
    pub lease: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claimed {
    pub queue: Queue,
    pub jobs: Vec<Job>,
    /// Zero if more are due.
    pub until_next: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Peek<'a> {
    /// The first `limit` that are due from the one time up to the other.
    Between { from: Time, to: Time, limit: usize },
    /// Those of these items that are queued.
    Among(&'a [String]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Backlog {
    pub size: u64,
    /// How long the oldest item has been due without being claimed.
    pub longest_wait: Duration,
}

/// All of it works on a full store, since background work is how room is made.
#[async_trait]
pub(crate) trait Queues {
    fn partitions(&self) -> usize;

    fn partition_of(&self, id: &GameId) -> usize;

    /// Leases what is due. It says nothing of a queue that is empty.
    async fn claim(&self, partition: usize, demands: &[Demand]) -> StoreResult<Vec<Claimed>>;

    /// A change to the notifications wakes [`super::Topic::Notifications`].
    async fn edit_queues(
        &self,
        partition: usize,
        edits: &[QueueEdit],
        if_at: Option<IfAt<'_>>,
    ) -> StoreResult<()>;

    /// Jobs with their times, whether or not they are leased.
    async fn peek(
        &self,
        partition: usize,
        queue: Queue,
        peek: Peek<'_>,
    ) -> StoreResult<Vec<(Job, Time)>>;

    async fn backlog(&self, partition: usize, queue: Queue) -> StoreResult<Backlog>;
}

impl dyn Store + '_ {
    pub fn job(&self, queue: Queue, game: &GameId, item: &impl ToString) -> Job {
        Job {
            partition: self.partition_of(game),
            queue,
            item: item.to_string(),
        }
    }

    pub async fn ack(&self, job: &Job, if_at: Option<IfAt<'_>>) -> StoreResult<()> {
        let edit = job.queue.edit(&job.item, QueueChange::Remove);
        self.edit_queues(job.partition, &[edit], if_at).await
    }

    pub async fn postpone(&self, job: &Job, to: Time, if_at: Option<IfAt<'_>>) -> StoreResult<()> {
        let edit = job.queue.edit(&job.item, QueueChange::Move(to));
        self.edit_queues(job.partition, &[edit], if_at).await
    }

    /// Over every format, and every partition that answers. `None` if none does.
    pub async fn whole_backlog(&self, kind: JobKind) -> Option<Backlog> {
        let in_each = |queue| (0..self.partitions()).map(move |it| self.backlog(it, queue));
        let backlogs = join_all(kind.queues().into_iter().flat_map(in_each)).await;
        backlogs.into_iter().flatten().reduce(|sum, each| Backlog {
            size: sum.size + each.size,
            longest_wait: sum.longest_wait.max(each.longest_wait),
        })
    }

    /// An item that cannot be read is dropped, or it would be met for ever.
    pub async fn item_of<T: Item>(&self, job: &Job) -> StoreResult<Option<T>> {
        let is_misplaced = |id| self.partition_of(id) != job.partition;
        if let Some(item) = T::parse(&job.item)
            && !item.game_id().is_some_and(is_misplaced)
        {
            return Ok(Some(item));
        }
        tracing::error!(queue = job.queue.kind.name(), "dropping an unreadable job");
        self.ack(job, None).await.map(|()| None)
    }
}
