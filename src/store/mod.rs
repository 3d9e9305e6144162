//! Where games are kept: small traits over opaque bytes, with memory and Redis behind them.

mod attending;
mod clock;
#[cfg(test)]
mod contract;
mod facts;
mod games;
mod holding;
mod index;
mod memory;
mod news;
mod notices;
mod redis;
mod renaming;
mod results;
mod schedule;

pub(crate) use attending::{Attended, Attending, Guest, Noted, PRESENCE_LEASE, Rewrite};
pub(crate) use facts::{Fact, Facts};
pub(crate) use games::{
    Check, Commit, Copies, Creation, Games, Glance, Loaded, Log, Records, Relisting, RequestKey,
    Timing, Written,
};
pub(crate) use holding::{Held, Holding, Release, Rescued};
pub(crate) use index::{
    Entry, INDEX_CHECK_DELAY, Index, Indexed, LONGEST_CREATE, Listing, Owner, Scope,
};
pub(crate) use memory::MemoryStore;
pub(crate) use news::{Backlog, NewsQueue, NotificationId, Peek, REDELIVERY};
pub(crate) use notices::{Listener, Notices, Topic};
pub(crate) use renaming::{Rename, Renamed, Renaming};
pub(crate) use results::{
    Delivery, Erasure, Fetch, MOST_SUBSCRIPTIONS, ResultId, Results, Subscription, SubscriptionName,
};
pub(crate) use schedule::{
    Claimed, Job, LEASE, LONGEST_RESULT_DELAY, Queue, Quota, Schedule, Task, Visit,
};

pub(crate) use self::redis::{
    PubSubMode, RedisFiles, RedisOptions, RedisStore, Topology, WaitReplicas,
};

pub(crate) trait Store:
    Attending
    + Facts
    + Games
    + Holding
    + Index
    + NewsQueue
    + Notices
    + Renaming
    + Results
    + Schedule
    + Send
    + Sync
{
}

impl Store for MemoryStore {}
impl Store for RedisStore {}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum StoreError {
    /// A write that fails this way may still have happened.
    #[error("{summary}: {detail}")]
    Unavailable {
        /// Fit for callers.
        summary: &'static str,
        /// For the log: it may name hosts.
        detail: String,
    },
    #[error("the stored game cannot be read: bad {0}")]
    Corrupt(&'static str),
}

impl StoreError {
    pub fn unavailable(summary: &'static str, detail: impl ToString) -> StoreError {
        StoreError::Unavailable {
            summary,
            detail: detail.to_string(),
        }
    }
}

pub(crate) type StoreResult<T> = Result<T, StoreError>;
