//! Subscriptions to results, and their streams.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use crate::codec::stored;
use crate::runtime::hub::Listening;
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::{Failure, PullWait, Shared, traced};
use crate::store::{Fetch, ResultId, Subscription, SubscriptionName, Topic};
use crate::table::PlayerId;
use crate::vocabulary::stored::Unreadable;

const SHORTEST_TRIM_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_TRIM_INTERVAL: Duration = Duration::from_secs(5);
/// Keeps a message of the largest results under gRPC's usual limit of 4 MiB.
const RESULTS_A_MESSAGE: usize = 256;
const RECLAIM_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) type GameResult = (ResultId, stored::GameResult);

#[derive(Clone)]
pub(crate) struct Subscriptions(pub(in crate::runtime) Arc<Shared>);

impl Subscriptions {
    /// Drops the results that are past the retention time, and that no subscription needs.
    pub(in crate::runtime) async fn keep_trimming(self) {
        let retention = self.0.settings.result_retention;
        let interval = (retention / 10).clamp(SHORTEST_TRIM_INTERVAL, LONGEST_TRIM_INTERVAL);
        loop {
            sleep(interval).await;
            let oldest_kept = self.0.store.now().earlier_by(retention);
            if let Err(error) = self.0.store.trim_results(oldest_kept).await {
                tracing::debug!(%error, "results were not trimmed");
            }
        }
    }

    pub async fn put(
        &self,
        name: SubscriptionName,
        timeout: Duration,
    ) -> Result<Subscription, Failure> {
        if !self.0.store.put_subscription(&name, timeout).await? {
            return Err(Failure::TooManySubscriptions);
        }
        let found = self.list().await?.into_iter().find(|it| it.name == name);
        found.ok_or(Failure::SubscriptionNotFound)
    }

    pub async fn list(&self) -> Result<Vec<Subscription>, Failure> {
        Ok(self.0.store.subscriptions().await?)
    }

    pub async fn delete(&self, name: &SubscriptionName) -> Result<(), Failure> {
        let existed = self.0.store.delete_subscription(name).await?;
        existed.then_some(()).ok_or(Failure::SubscriptionNotFound)
    }

    pub async fn ack(&self, name: &SubscriptionName, ids: &[ResultId]) -> Result<(), Failure> {
        let exists = traced("ack", self.0.store.ack_results(name, ids)).await?;
        exists.then_some(()).ok_or(Failure::SubscriptionNotFound)
    }

    async fn apply_erasures(&self, results: &mut [GameResult]) -> Result<(), Failure> {
        let mut named = Vec::new();
        for (id, result) in results {
            // A repeat can be published late, and a game's shard can have a clock that is ahead.
            let time = result.outcome.end_time.millis().min(id.millis);
            named.extend(result.players_mut().map(|player| (player, time)));
        }
        let players: Vec<&PlayerId> = named.iter().map(|(player, _)| &**player).collect();
        let erasures = self.0.store.erasures(&players).await?;
        for ((player, time), erasure) in named.into_iter().zip(erasures) {
            if let Some(erasure) = erasure.filter(|erasure| time <= erasure.time.millis()) {
                *player = erasure.pseudonym;
            }
        }
        Ok(())
    }

    /// The stream's first results, which may be none, and the source of the rest.
    pub async fn consume(
        &self,
        subscription: SubscriptionName,
        max_unacked: usize,
    ) -> Result<(Vec<GameResult>, Consumer), Failure> {
        let mut consumer = self.consumer(subscription, max_unacked);
        Ok((consumer.fetch().await?, consumer))
    }

    pub async fn pull(
        &self,
        subscription: SubscriptionName,
        most: usize,
        wait: PullWait,
    ) -> Result<Vec<GameResult>, Failure> {
        let mut consumer = self.consumer(subscription, most);
        loop {
            // A fetch is never cut short, or what it took would wait for its ack_timeout.
            let results = consumer.fetch().await?;
            if !results.is_empty() {
                return Ok(results);
            }
            tokio::select! {
                biased;
                () = wait.end() => return Ok(results),
                _ = timeout_at(consumer.next_reclaim, consumer.listening.view.changed()) => {}
            }
        }
    }

    fn consumer(&self, subscription: SubscriptionName, max_unacked: usize) -> Consumer {
        Consumer {
            subscriptions: self.clone(),
            listening: self.0.hub.listen_for_wake_ups(Topic::Results),
            name: format!("{:016x}", rand::random::<u64>()),
            next_reclaim: Instant::now(),
            retry: OutageRetry::default(),
            subscription,
            max_unacked,
        }
    }
}

/// One stream or pull of one subscription.
pub(crate) struct Consumer {
    subscriptions: Subscriptions,
    listening: Listening<()>,
    subscription: SubscriptionName,
    name: String,
    max_unacked: usize,
    next_reclaim: Instant,
    retry: OutageRetry,
}

impl Consumer {
    /// The next results, or none for a heartbeat.
    pub async fn next(&mut self) -> Result<Vec<GameResult>, Failure> {
        let heartbeat = Instant::now() + self.subscriptions.0.settings.heartbeat;
        while Instant::now() < heartbeat {
            let fetched = self.fetch().await;
            let wake = self.next_reclaim.min(heartbeat);
            match self.retry.outlast(fetched).await? {
                Some(results) if !results.is_empty() => return Ok(results),
                Some(_) => _ = timeout_at(wake, self.listening.view.changed()).await,
                None => {}
            }
        }
        Ok(Vec::new())
    }

    async fn fetch(&mut self) -> Result<Vec<GameResult>, Failure> {
        self.listening.view.mark_unchanged();
        let reclaim = Instant::now() >= self.next_reclaim;
        let (subscriptions, subscription) = (&self.subscriptions, &self.subscription);
        let fetch = Fetch {
            subscription,
            consumer: &self.name,
            max_unacked: self.max_unacked,
            limit: RESULTS_A_MESSAGE,
            reclaim,
        };
        let deliveries = subscriptions.0.store.fetch_results(fetch).await?;
        let deliveries = deliveries.ok_or(Failure::SubscriptionNotFound)?;
        let may_have_more_overdue = deliveries.len() == RESULTS_A_MESSAGE;

        let mut results = Vec::with_capacity(deliveries.len());
        for delivery in deliveries {
            match stored::read_result(&delivery.record) {
                Ok(result) => results.push((delivery.id, result)),
                // It stays pending, until a newer replica takes it over.
                Err(Unreadable::NewerFormat(_)) => {}
                Err(error) => {
                    tracing::error!(result = %delivery.id, %error, "dropping a result that nobody can read");
                    subscriptions.0.metrics.unreadable_games.inc();
                    subscriptions.ack(subscription, &[delivery.id]).await?;
                }
            }
        }
        subscriptions.apply_erasures(&mut results).await?;
        if reclaim && !may_have_more_overdue {
            self.next_reclaim = Instant::now() + RECLAIM_INTERVAL;
        }
        Ok(results)
    }
}
