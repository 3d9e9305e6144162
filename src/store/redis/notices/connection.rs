//! One pub/sub connection to one primary. It is built anew if it fails, falls silent or loses a slot.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use futures_util::StreamExt;
use redis::aio::{ConnectionLike, PubSubSink};
use redis::{Pipeline, PushInfo, PushKind, Value};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::wanted_topics::WantedTopics;
use crate::retry;
use crate::store::redis::keys::Keys;
use crate::store::redis::link::is_refused_login;
use crate::store::redis::link::{Connection, Node, OPERATION_TIMEOUT, Primaries, RETRY_PAUSE};
use crate::store::{NoticeSink, Topic};

const PING_INTERVAL: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const CHANNELS_AT_ONCE: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Plain,
    Sharded,
}

impl Kind {
    pub fn commands(self) -> [&'static str; 3] {
        match self {
            Kind::Plain => ["publish", "subscribe", "unsubscribe"],
            Kind::Sharded => ["spublish", "ssubscribe", "sunsubscribe"],
        }
    }
}

#[derive(Clone)]
pub(super) struct PubSubConnection {
    pub kind: Kind,
    pub node: Arc<Node>,
    pub primaries: Arc<Primaries>,
    pub keys: Arc<Keys>,
    pub sink: Arc<dyn NoticeSink>,
    pub wanted_topics: Arc<WantedTopics>,
}

/// What no reconnecting will mend.
fn lasting_cause(error: &anyhow::Error) -> Option<&'static str> {
    let error: &redis::RedisError = error.downcast_ref()?;
    if is_refused_login(error) {
        return Some("Redis refuses the password for pub/sub");
    }
    (error.code() == Some("NOPERM")).then_some("the Redis ACL denies pub/sub")
}

impl PubSubConnection {
    pub async fn keep_open(self) {
        let (node, mut warned_of) = (&self.node.address, None);
        let mut last_report: Option<Instant> = None;
        loop {
            let ended = tokio::select! {
                ended = self.serve_one_connection() => ended,
                () = self.node.disconnection() => Ok(()),
            };
            if let Err(error) = ended {
                match lasting_cause(&error) {
                    Some(cause) if warned_of != Some(cause) => {
                        warned_of = Some(cause);
                        tracing::warn!(node, "{cause}, so streams fall back to slow polling");
                    }
                    Some(_) => {}
                    None => warned_of = None,
                }
                tracing::debug!(node, %error, "pub/sub is interrupted");
            }
            self.primaries.doubt_layout();
            self.wanted_topics.start_over();
            if last_report.is_none_or(|last| last.elapsed() >= REPORT_INTERVAL) {
                last_report = Some(Instant::now());
                self.sink.interrupted(self.wanted_topics.wanted());
            }
            retry::pause(2 * RETRY_PAUSE).await;
        }
    }

    async fn serve_one_connection(&self) -> anyhow::Result<()> {
        match self.kind {
            Kind::Plain => self.serve_plain().await,
            Kind::Sharded => self.serve_sharded().await,
        }
    }

    async fn serve_plain(&self) -> anyhow::Result<()> {
        let pubsub = self.primaries.dialer.connect_pubsub(&self.node.info);
        let (sink, mut messages) = pubsub.await?.split();
        let pass_on = async {
            while let Some(message) = messages.next().await {
                if let Some(topic) = self.keys.topic(message.get_channel_name()) {
                    self.sink.heard(&topic, message.get_payload_bytes());
                }
            }
        };
        tokio::select! {
            () = pass_on => bail!("the connection closed"),
            failed = self.keep_subscribed(Subscriber::Plain(sink)) => failed,
        }
    }

    /// The crate's pub/sub connection has no sharded commands, so this one takes RESP3 pushes.
    async fn serve_sharded(&self) -> anyhow::Result<()> {
        let broken = Arc::new(Notify::new());
        let (connection, breaker) = (self.clone(), broken.clone());
        let on_push = move |push| {
            if !connection.take_push(&push) {
                breaker.notify_one();
            }
        };
        let dialer = &self.primaries.dialer;
        let connection = dialer.connect_pushing(&self.node.info, on_push).await?;
        tokio::select! {
            () = broken.notified() => bail!("the connection closed, or a slot moved"),
            failed = self.keep_subscribed(Subscriber::Sharded(connection)) => failed,
        }
    }

    /// False if the connection has lost a subscription.
    fn take_push(&self, PushInfo { kind, data }: &PushInfo) -> bool {
        let topic_of = |channel: &[u8]| self.keys.topic(str::from_utf8(channel).ok()?);
        match (kind, data.as_slice()) {
            (PushKind::SMessage, [Value::BulkString(channel), Value::BulkString(notice)]) => {
                if let Some(topic) = topic_of(channel) {
                    self.sink.heard(&topic, notice);
                }
                true
            }
            (PushKind::SUnsubscribe, [Value::BulkString(channel), ..]) => {
                !topic_of(channel).is_some_and(|topic| self.wanted_topics.is_held(&topic))
            }
            _ => *kind != PushKind::Disconnection,
        }
    }

    async fn keep_subscribed(&self, mut subscriber: Subscriber) -> anyhow::Result<()> {
        let channels = |topics: &[Topic]| -> Vec<String> {
            let channel = |topic| self.keys.channel(topic);
            topics.iter().map(channel).collect()
        };
        loop {
            let (joins, leaves) = self.wanted_topics.take_changes();
            for topics in joins.chunks(CHANNELS_AT_ONCE) {
                timeout(OPERATION_TIMEOUT, subscriber.join(channels(topics))).await??;
                self.sink.subscribed(topics.to_vec());
            }
            for topics in leaves.chunks(CHANNELS_AT_ONCE) {
                timeout(OPERATION_TIMEOUT, subscriber.leave(channels(topics))).await??;
            }
            let change = timeout(PING_INTERVAL, self.wanted_topics.changed.notified());
            if change.await.is_err() {
                timeout(OPERATION_TIMEOUT, subscriber.ping()).await??;
            }
        }
    }
}

enum Subscriber {
    Plain(PubSubSink),
    Sharded(Connection),
}

impl Subscriber {
    async fn join(&mut self, channels: Vec<String>) -> anyhow::Result<()> {
        match self {
            Subscriber::Plain(sink) => sink.subscribe(channels).await?,
            Subscriber::Sharded(connection) => {
                let joins = one_for_each("SSUBSCRIBE", &channels);
                let replies = connection.req_packed_commands(&joins, 0, channels.len());
                Value::Array(replies.await?).extract_error()?;
            }
        }
        Ok(())
    }

    async fn leave(&mut self, channels: Vec<String>) -> anyhow::Result<()> {
        match self {
            Subscriber::Plain(sink) => sink.unsubscribe(channels).await?,
            Subscriber::Sharded(connection) => {
                // The crate takes no `sunsubscribe` as a reply. So the only reply is the PING's,
                // unless an error comes before it.
                let mut leaves = one_for_each("SUNSUBSCRIBE", &channels);
                leaves.cmd("PING");
                let replies = connection.req_packed_commands(&leaves, 0, 1).await?;
                let reply = replies.into_iter().next().unwrap_or_default();
                let is_pong = reply.extract_error()? == Value::SimpleString("PONG".into());
                ensure!(is_pong, "the replies are out of step");
            }
        }
        Ok(())
    }

    async fn ping(&mut self) -> redis::RedisResult<()> {
        match self {
            Subscriber::Plain(sink) => sink.ping().await,
            Subscriber::Sharded(connection) => {
                redis::cmd("PING").exec_async(&mut **connection).await
            }
        }
    }
}

/// One command may name the channels of only one slot.
fn one_for_each(command: &str, channels: &[String]) -> Pipeline {
    let mut pipeline = redis::pipe();
    for channel in channels {
        pipeline.cmd(command).arg(channel);
    }
    pipeline
}
