//! One replica's pub/sub. As on Redis, a subscription takes a while to hold, and lapses with its connection.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use super::link::Link;
use super::store::{Connection, ShardedStore};
use crate::store::{NoticeSink, Notices, Topic};

#[async_trait]
impl Notices for ShardedStore {
    fn subscribe(&self, topic: Topic) {
        let subscriptions = &self.connections[self.shard_of_topic(&topic)].subscriptions;
        subscriptions.wanted.lock().insert(topic);
        subscriptions.added.notify_one();
    }

    fn unsubscribe(&self, topic: Topic) {
        let subscriptions = &self.connections[self.shard_of_topic(&topic)].subscriptions;
        subscriptions.wanted.lock().remove(&topic);
        subscriptions.held.lock().remove(&topic);
    }

    async fn relay(&self, sink: Arc<dyn NoticeSink>) {
        join_all((0..self.connections.len()).map(|shard| self.relay_from(shard, &*sink))).await;
    }
}

impl ShardedStore {
    async fn relay_from(&self, shard: usize, sink: &dyn NoticeSink) {
        let Connection {
            link,
            subscriptions,
            ..
        } = &self.connections[shard];
        loop {
            tokio::select! {
                biased;
                () = until_deaf(link) => {}
                () = self.keep_subscribing(shard, sink) => {}
                () = self.keep_hearing(shard, sink) => {}
            }
            subscriptions.held.lock().clear();
            while link.is_broken() || link.deaf.is_on() {
                let topics = subscriptions.wanted.lock().iter().cloned().collect();
                sink.interrupted(topics);
                sleep(Duration::from_secs(1)).await;
            }
        }
    }

    async fn keep_subscribing(&self, shard: usize, sink: &dyn NoticeSink) {
        let Connection {
            link,
            subscriptions,
            ..
        } = &self.connections[shard];
        loop {
            sleep(link.delay()).await;
            link.shard.hung.until_off().await;
            let mut topics = Vec::from_iter(subscriptions.wanted.lock().iter().cloned());
            topics.retain(|topic| subscriptions.held.lock().insert(topic.clone()));
            self.frozen.until_off().await;
            sink.subscribed(topics);
            subscriptions.added.notified().await;
        }
    }

    /// Notices keep their order, but can come long after a reply that shows something newer.
    async fn keep_hearing(&self, shard: usize, sink: &dyn NoticeSink) {
        let Connection {
            link,
            subscriptions,
            ..
        } = &self.connections[shard];
        let mut published = link.shard.engine.lock().notices.subscribe();
        let (sender, mut on_their_way) = mpsc::unbounded_channel();
        let send = async {
            while let Ok((mut topic, notice)) = published.recv().await {
                // An embedded store knows only its own partition, as number zero.
                if let Topic::Notifications(partition) = &mut topic {
                    *partition = shard;
                }
                if subscriptions.held.lock().contains(&topic) && !link.drops_one() {
                    let _ = sender.send((Instant::now() + link.delay(), topic, notice));
                }
            }
        };
        let deliver = async {
            while let Some((arrival, topic, notice)) = on_their_way.recv().await {
                sleep_until(arrival).await;
                self.frozen.until_off().await;
                sink.heard(&topic, &notice);
            }
        };
        tokio::select! {
            () = send => {}
            () = deliver => {}
        }
    }
}

async fn until_deaf(link: &Link) {
    tokio::select! {
        () = link.cut.until_on() => {}
        () = link.deaf.until_on() => {}
        () = link.shard.down.until_on() => {}
    }
}
