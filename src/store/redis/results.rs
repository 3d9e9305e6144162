use std::time::Duration;

use async_trait::async_trait;
use sha2::{Digest, Sha256};

use super::link::read;
use super::script::Script;
use super::{RedisStore, millis, scripts};
use crate::store::results::{ERASURE_SLACK, OWN_RESULT_DELAY};
use crate::store::{
    Copies, Delivery, Erasure, Fetch, MOST_SUBSCRIPTIONS, ResultId, Results, StoreResult,
    Subscription, SubscriptionName,
};
use crate::table::{PlayerId, Time};

impl RedisStore {
    async fn append_all(&self, records: Vec<Vec<u8>>) -> StoreResult<Vec<StoreResult<()>>> {
        let script = scripts::AppendResults {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            pubsub: self.pubsub.name(),
            records: &records,
        };
        read::<()>(self.redis.send_replicated(&script, Copies::Usual).await)?;
        Ok(vec![Ok(()); records.len()])
    }
}

#[async_trait]
impl Results for RedisStore {
    async fn append_result(&self, record: &[u8]) -> StoreResult<()> {
        let appended = self
            .results
            .submit(record.into(), |batch| self.append_all(batch));
        self.redis
            .operate(scripts::AppendResults::NAME, &self.keys.results, appended)
            .await
    }

    async fn put_subscription(
        &self,
        name: &SubscriptionName,
        ack_timeout: Duration,
    ) -> StoreResult<bool> {
        let script = scripts::Subscribe {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            name: name.as_str(),
            timeout: millis(ack_timeout),
            most_subscriptions: MOST_SUBSCRIPTIONS,
        };
        self.redis.run_replicated(script).await
    }

    async fn subscriptions(&self) -> StoreResult<Vec<Subscription>> {
        let script = scripts::ListSubscriptions {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
        };
        let rows: Vec<(String, u64, u64)> = self.redis.run(script).await?;
        let subscription = |(name, millis, backlog)| {
            let name = SubscriptionName::new(name).ok()?;
            Some(Subscription {
                name,
                ack_timeout: Duration::from_millis(millis),
                backlog,
            })
        };
        Ok(rows.into_iter().filter_map(subscription).collect())
    }

    async fn delete_subscription(&self, name: &SubscriptionName) -> StoreResult<bool> {
        let script = scripts::DeleteSubscription {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            pubsub: self.pubsub.name(),
            name: name.as_str(),
        };
        self.redis.run(script).await
    }

    async fn fetch_results(&self, fetch: Fetch<'_>) -> StoreResult<Option<Vec<Delivery>>> {
        let script = scripts::FetchResults {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            name: fetch.subscription.as_str(),
            consumer: fetch.consumer,
            reclaim: fetch.reclaim,
            max_unacked: fetch.max_unacked,
            limit: fetch.limit,
            own_delay: millis(OWN_RESULT_DELAY),
        };
        let rows: Option<Vec<(String, Vec<u8>)>> = self.redis.run(script).await?;
        let delivery = |(id, record): (String, _)| {
            Some(Delivery {
                id: ResultId::parse(&id)?,
                record,
            })
        };
        Ok(rows.map(|rows| rows.into_iter().filter_map(delivery).collect()))
    }

    async fn ack_results(&self, name: &SubscriptionName, ids: &[ResultId]) -> StoreResult<bool> {
        let script = scripts::AckResults {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            pubsub: self.pubsub.name(),
            name: name.as_str(),
            ids: ids.iter().map(ResultId::to_string).collect(),
        };
        self.redis.run(script).await
    }

    async fn note_erasure(&self, player: &PlayerId, pseudonym: &PlayerId) -> StoreResult<()> {
        let script = scripts::NoteErasure {
            erasures: &self.keys.erasures,
            erasure_times: &self.keys.erasure_times,
            player_digest: &digest_of(player),
            pseudonym: pseudonym.as_str(),
        };
        self.redis.run_replicated(script).await
    }

    async fn erasures(&self, players: &[&PlayerId]) -> StoreResult<Vec<Option<Erasure>>> {
        if players.is_empty() {
            return Ok(Vec::new());
        }
        let digests: Vec<Vec<u8>> = players.iter().copied().map(digest_of).collect();
        let key = &self.keys.erasures;
        let command = redis::cmd("HMGET").arg(key).arg(digests).take();
        let notes: Vec<Option<String>> = self.redis.query("erasures", key, &command).await?;
        let read = |note: Option<String>| {
            let (millis, pseudonym) = note.as_ref()?.split_once(' ')?;
            Some(Erasure {
                time: Time::from_millis(millis.parse().ok()?),
                pseudonym: PlayerId::new(pseudonym).ok()?,
            })
        };
        Ok(notes.into_iter().map(read).collect())
    }

    async fn trim_results(&self, before: Time) -> StoreResult<()> {
        let script = scripts::TrimResults {
            stream: &self.keys.results,
            timeouts: &self.keys.subscriptions,
            erasures: &self.keys.erasures,
            erasure_times: &self.keys.erasure_times,
            erasure_slack: millis(ERASURE_SLACK),
            before: before.millis(),
        };
        self.redis.run(script).await
    }
}

fn digest_of(player: &PlayerId) -> Vec<u8> {
    Sha256::digest(player.as_str())[..16].into()
}
