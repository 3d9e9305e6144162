//! The plain commands on sorted sets, of which queues and indexes are made.

use super::RedisStore;
use crate::store::{Entry, Item, StoreResult};

impl RedisStore {
    pub(super) async fn add_member(&self, key: &str, score: u64, member: &str) -> StoreResult<()> {
        self.redis
            .query("index", "ZADD", key, (score, member))
            .await
    }

    pub(super) async fn remove_member(&self, key: &str, member: &str) -> StoreResult<()> {
        self.redis.query("index", "ZREM", key, member).await
    }

    pub(super) async fn members_by_score(
        &self,
        key: &str,
        least: u64,
        most: u64,
        limit: usize,
    ) -> StoreResult<Vec<(Vec<u8>, f64)>> {
        let range = (least, most, "BYSCORE", "LIMIT", 0, limit, "WITHSCORES");
        self.redis.query("peek", "ZRANGE", key, range).await
    }

    /// `range` is the arguments of a `ZRANGE` by text.
    pub(super) async fn read_entries(
        &self,
        key: &str,
        range: &[&str],
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        // A short page would read as the end of the index. Each further round has removed some junk.
        loop {
            let range = (range, "BYLEX", "LIMIT", 0, limit);
            let members: Vec<Vec<u8>> = self.redis.query("page", "ZRANGE", key, range).await?;
            let (count, mut entries) = (members.len(), Vec::new());
            for member in members {
                entries.extend(self.parse_member(key, member, Entry::parse).await?);
            }
            if entries.len() == count {
                return Ok(entries);
            }
        }
    }

    /// Removes a member that `parse` refuses, or it would be met for ever.
    pub(super) async fn parse_member<T>(
        &self,
        key: &str,
        member: Vec<u8>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> StoreResult<Option<T>> {
        if let Some(parsed) = str::from_utf8(&member).ok().and_then(parse) {
            return Ok(Some(parsed));
        }
        tracing::error!(key, "dropping an unreadable member");
        let removal = self.redis.query("repair", "ZREM", key, member);
        removal.await.map(|()| None)
    }
}
