use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use sha2::{Digest, Sha256};

use super::StoreResult;
use crate::table::{InvalidId, PlayerId, Time};

pub(crate) const MOST_SUBSCRIPTIONS: usize = 100;

/// How much longer a consumer waits for its own overdue results, so that others get first pick.
pub(super) const OWN_RESULT_DELAY: Duration = Duration::from_millis(500);

/// An erasure is kept this much longer than the results from before it, for a repeat of one that is on its way.
pub(super) const ERASURE_SLACK: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SubscriptionName(String);

impl SubscriptionName {
    pub fn new(text: String) -> Result<SubscriptionName, InvalidId> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        if (1..=64).contains(&text.len()) && text.bytes().all(allowed) {
            Ok(SubscriptionName(text))
        } else {
            Err(InvalidId("1 to 64 of A-Z a-z 0-9 . _ -"))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Subscription {
    pub name: SubscriptionName,
    pub ack_timeout: Duration,
    pub backlog: u64,
}

/// `serial` counts every result ever appended, which makes a backlog a subtraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ResultId {
    pub millis: u64,
    pub serial: u64,
}

impl ResultId {
    pub fn parse(text: &str) -> Option<ResultId> {
        let (millis, serial) = text.split_once('-')?;
        let id = ResultId {
            millis: millis.parse().ok()?,
            serial: serial.parse().ok()?,
        };
        (id.to_string() == text).then_some(id)
    }
}

impl fmt::Display for ResultId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.millis, self.serial)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Delivery {
    pub id: ResultId,
    pub record: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fetch<'a> {
    pub subscription: &'a SubscriptionName,
    pub consumer: &'a str,
    pub max_unacked: usize,
    pub limit: usize,
    /// Also look for overdue results, which costs a scan of all that are pending.
    pub reclaim: bool,
}

/// Results from up to that time have the pseudonym in place of the player's id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Erasure {
    pub time: Time,
    pub pseudonym: PlayerId,
}

/// What an erasure is kept under, in place of the id.
pub(super) fn digest_of(player: &PlayerId) -> Vec<u8> {
    Sha256::digest(player.as_str())[..16].into()
}

/// Methods that name a subscription give `None` or false if there is no such one.
#[async_trait]
pub(crate) trait Results {
    async fn append_result(&self, record: &[u8]) -> StoreResult<()>;

    /// Creates the subscription or sets its timeout. False if there would be too many.
    async fn put_subscription(
        &self,
        name: &SubscriptionName,
        ack_timeout: Duration,
    ) -> StoreResult<bool>;

    /// In order of name.
    async fn subscriptions(&self) -> StoreResult<Vec<Subscription>>;

    async fn delete_subscription(&self, name: &SubscriptionName) -> StoreResult<bool>;

    async fn fetch_results(&self, fetch: Fetch<'_>) -> StoreResult<Option<Vec<Delivery>>>;

    async fn ack_results(&self, name: &SubscriptionName, ids: &[ResultId]) -> StoreResult<bool>;

    async fn note_erasure(&self, player: &PlayerId, pseudonym: &PlayerId) -> StoreResult<()>;

    /// The latest of each player.
    async fn erasures(&self, players: &[&PlayerId]) -> StoreResult<Vec<Option<Erasure>>>;

    /// Drops results from before that time which no subscription needs, erasures that cover no
    /// result, and consumers that hold nothing.
    async fn trim_results(&self, before: Time) -> StoreResult<()>;
}
