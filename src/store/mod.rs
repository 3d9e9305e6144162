//! Where games are kept: small traits over opaque bytes, with SQLite and Redis behind them.

mod amendments;
#[cfg(test)]
mod contract;
mod embedded;
mod facts;
mod games;
mod index;
mod listings;
mod notices;
mod notification_id;
mod oversight;
mod presence;
mod pulse;
mod queues;
mod redis;
mod renaming;
mod results;
mod retention;

pub(crate) use amendments::*;
pub(crate) use embedded::EmbeddedStore;
#[cfg(test)]
pub(crate) use embedded::{Engine, Request};
pub(crate) use facts::*;
pub(crate) use games::*;
pub(crate) use index::*;
pub(crate) use notices::*;
pub(crate) use notification_id::NotificationId;
pub(crate) use oversight::*;
pub(crate) use presence::*;
pub(crate) use pulse::*;
pub(crate) use queues::*;
pub(crate) use renaming::*;
pub(crate) use results::*;
pub(crate) use retention::*;

pub(crate) use self::redis::{
    PubSubMode, RedisFiles, RedisOptions, RedisStore, Topology, WaitReplicas,
};

pub(crate) trait Store:
    Amendments
    + Facts
    + GameRecords
    + Pulses
    + Indexes
    + Notices
    + Oversight
    + Presence
    + Queues
    + Renaming
    + Results
    + Retention
    + Send
    + Sync
{
    /// Frees whatever only one replica can have.
    fn close(&self) {}
}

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
