use std::pin::pin;
use std::time::Duration;

use async_trait::async_trait;

use super::RedisStore;
use super::link::read;
use super::record::{Input, Output, record};
use super::script::script;
use crate::store::results::{ERASURE_SLACK, OWN_RESULT_DELAY, digest_of};
use crate::store::{
    Copies, Delivery, Erasure, Fetch, MOST_SUBSCRIPTIONS, ResultId, Results, StoreResult,
    Subscription, SubscriptionName,
};
use crate::table::{PlayerId, Time};

impl RedisStore {
    /// As `lua/include/results.lua` takes them.
    fn results_keys(&self) -> Input {
        record! { stream: self.keys.results(), timeouts: self.keys.beside_results("subscriptions") }
    }

    async fn append_all(&self, records: Vec<Vec<u8>>) -> Vec<StoreResult<()>> {
        let script = script!("results_append" using "results" {
            keys: self.results_keys(),
            records: records,
            pubsub: self.pubsub.name(),
        });
        let reply = self.redis.send_script(&script, Some(Copies::Usual)).await;
        vec![read(reply); records.len()]
    }
}

#[async_trait]
impl Results for RedisStore {
    async fn append_result(&self, record: &[u8]) -> StoreResult<()> {
        let (stream, send) = (self.keys.results(), |batch| self.append_all(batch));
        let appended = pin!(self.results.submit(record.into(), send));
        self.redis
            .operate_in_batch("results_append", &stream, appended)
            .await
    }

    async fn put_subscription(
        &self,
        name: &SubscriptionName,
        ack_timeout: Duration,
    ) -> StoreResult<bool> {
        let script = script!("results_subscribe" using "results" {
            keys: self.results_keys(),
            name: name.as_str(),
            timeout: ack_timeout,
            most_subscriptions: MOST_SUBSCRIPTIONS,
        });
        self.redis.run_replicated(script).await
    }

    async fn subscriptions(&self) -> StoreResult<Vec<Subscription>> {
        let script = script!("results_list" using "results" {
            keys: self.results_keys(),
        });
        let subscription = |mut output: Output| {
            Some(Subscription {
                name: SubscriptionName::new(output.take("name").ok()?).ok()?,
                ack_timeout: Duration::from_millis(output.take("timeout").ok()?),
                backlog: output.take("backlog").ok()?,
            })
        };
        let listed: Vec<Output> = self.redis.run(script).await?;
        Ok(listed.into_iter().filter_map(subscription).collect())
    }

    async fn delete_subscription(&self, name: &SubscriptionName) -> StoreResult<bool> {
        let script = script!("results_delete" using "results" {
            keys: self.results_keys(),
            pubsub: self.pubsub.name(),
            name: name.as_str(),
        });
        self.redis.run(script).await
    }

    async fn fetch_results(&self, fetch: Fetch<'_>) -> StoreResult<Option<Vec<Delivery>>> {
        let script = script!("results_fetch" using "results" {
            keys: self.results_keys(),
            name: fetch.subscription.as_str(),
            consumer: fetch.consumer,
            reclaim: fetch.reclaim,
            max_unacked: fetch.max_unacked,
            limit: fetch.limit,
            own_delay: OWN_RESULT_DELAY,
        });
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
        let script = script!("results_ack" using "results" {
            keys: self.results_keys(),
            pubsub: self.pubsub.name(),
            name: name.as_str(),
            ids: Vec::from_iter(ids.iter().map(ResultId::to_string)),
        });
        self.redis.run(script).await
    }

    async fn note_erasure(&self, player: &PlayerId, pseudonym: &PlayerId) -> StoreResult<()> {
        let script = script!("results_erasure" {
            erasures: self.keys.beside_results("erasures"),
            erasure_times: self.keys.beside_results("erasure-times"),
            player_digest: digest_of(player),
            pseudonym: pseudonym.as_str(),
        });
        self.redis.run_replicated(script).await
    }

    async fn erasures(&self, players: &[&PlayerId]) -> StoreResult<Vec<Option<Erasure>>> {
        if players.is_empty() {
            return Ok(Vec::new());
        }
        let digests: Vec<Vec<u8>> = players.iter().copied().map(digest_of).collect();
        let key = &self.keys.beside_results("erasures");
        let notes: Vec<Option<String>> =
            self.redis.query("erasures", "HMGET", key, digests).await?;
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
        let script = script!("results_trim" using "results" {
            keys: self.results_keys(),
            erasures: self.keys.beside_results("erasures"),
            erasure_times: self.keys.beside_results("erasure-times"),
            erasure_slack: ERASURE_SLACK,
            before: before,
        });
        self.redis.run(script).await
    }
}
