use std::time::Duration;

use async_trait::async_trait;

use super::schedule::Members;
use super::{RedisStore, millis, scripts};
use crate::store::{Backlog, Games, NewsQueue, NotificationId, Peek, REDELIVERY, StoreResult};
use crate::table::Time;

#[async_trait]
impl NewsQueue for RedisStore {
    async fn peek_news(&self, partition: usize, ids: &[NotificationId]) -> StoreResult<Peek> {
        let script = scripts::PeekNews {
            news: &self.keys.partitions[partition].news,
            ids: ids.iter().map(NotificationId::to_string).collect(),
        };
        let (are_queued, until_next): (_, Option<u64>) = self.redis.run(script).await?;
        Ok(Peek {
            are_queued,
            until_next: until_next.map(Duration::from_millis),
        })
    }

    async fn claim_news(&self, partition: usize, most: usize) -> StoreResult<Vec<NotificationId>> {
        let partition = &self.keys.partitions[partition];
        let script = scripts::ClaimNews {
            news: &partition.news,
            lease: millis(REDELIVERY),
            most,
        };
        let members: Members = self.redis.run(script).await?;
        let belongs = |id: &NotificationId| self.keys.is_in(partition, &id.game);
        let parse = |text: &str| NotificationId::parse(text).filter(belongs);
        self.parse_members(&partition.news, members, parse).await
    }

    async fn drop_news(&self, partition: usize, ids: &[NotificationId]) -> StoreResult<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let script = scripts::DropNews {
            news: &self.keys.partitions[partition].news,
            pubsub: self.pubsub.name(),
            ids: ids.iter().map(NotificationId::to_string).collect(),
        };
        self.redis.run(script).await
    }

    async fn news_backlog(&self, partition: usize) -> StoreResult<Backlog> {
        let key = &self.keys.partitions[partition].news;
        let command = redis::cmd("ZRANGE").arg((key, 0, 0, "WITHSCORES")).take();
        let first: Vec<(Vec<u8>, f64)> = self.redis.query("backlog", key, &command).await?;
        let Some(&(_, first_due)) = first.first() else {
            return Ok(Backlog::default());
        };
        let command = redis::cmd("ZCARD").arg(key).take();
        Ok(Backlog {
            size: self.redis.query("backlog", key, &command).await?,
            longest_wait: self.now().since(Time::from_millis(first_due as u64)),
        })
    }
}
