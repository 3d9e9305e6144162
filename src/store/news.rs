use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::{Entry, StoreResult};
use crate::table::{GameId, NotificationKey, Reason};

/// How long claimed news waits for its acknowledgement.
pub(crate) const REDELIVERY: Duration = Duration::from_secs(30);

/// All that is queued of one piece of news. The rest comes from its game at delivery.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NotificationId {
    pub uid: Uuid,
    pub key: NotificationKey,
    pub game: GameId,
}

impl NotificationId {
    pub fn new(entry: &Entry, key: NotificationKey) -> NotificationId {
        NotificationId {
            uid: entry.uid,
            key,
            game: entry.id.clone(),
        }
    }

    pub fn parse(text: &str) -> Option<NotificationId> {
        let mut parts = text.splitn(5, '.');
        let (uid, seat) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let name = parts.next()?;
        let key = NotificationKey {
            seat,
            reason: Reason::ALL.into_iter().find(|each| each.name() == name)?,
            version: parts.next()?.parse().ok()?,
        };
        let game = GameId::new(parts.next()?).ok()?;
        let id = NotificationId { uid, key, game };
        (id.to_string() == text).then_some(id)
    }
}

impl fmt::Display for NotificationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NotificationKey {
            seat,
            reason,
            version,
        } = self.key;
        let (uid, reason) = (self.uid.simple(), reason.name());
        write!(f, "{uid}.{seat}.{reason}.{version}.{}", self.game)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Peek {
    /// For each id that was asked about, whether it is still queued.
    pub are_queued: Vec<bool>,
    /// Zero if some news is due, and `None` if the queue is empty.
    pub until_next: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Backlog {
    pub size: u64,
    /// How long the oldest news has been due without being claimed.
    pub longest_wait: Duration,
}

/// Each partition's news, which rewrites of attendance post and withdraw. Whatever adds or removes any
/// wakes [`super::Topic::Notification`].
#[async_trait]
pub(crate) trait NewsQueue {
    async fn peek_news(&self, partition: usize, ids: &[NotificationId]) -> StoreResult<Peek>;

    /// Leases what is due, for [`REDELIVERY`].
    async fn claim_news(&self, partition: usize, most: usize) -> StoreResult<Vec<NotificationId>>;

    async fn drop_news(&self, partition: usize, ids: &[NotificationId]) -> StoreResult<()>;

    async fn news_backlog(&self, partition: usize) -> StoreResult<Backlog>;
}
