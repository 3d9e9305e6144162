//! Takes each command to the primary that has its key. Every primary has its own connections and
//! its own health, so one that fails holds up no other. The crate's Cluster connection shares both.
//!
//! That connection also loses sharded subscriptions when it reconnects or a slot moves.

mod connection;
mod dial;
mod layout;
mod node;
mod password;
mod replication;
mod report;
mod transport;
mod waiting;

use futures_util::FutureExt;
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use redis::{Cmd, FromRedisValue, RedisError, RedisResult, ToRedisArgs, Value};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

pub(super) use self::connection::Connection;
use self::dial::Dialer;
pub(crate) use self::dial::Topology;
pub(super) use self::layout::{Layout, Primaries};
pub(super) use self::node::Node;
pub(super) use self::password::is_refused_login;
use self::replication::WaitPolicy;
pub(crate) use self::replication::WaitReplicas;
pub(super) use self::report::Report;
pub(super) use self::waiting::MOST_WAITING_WRITES;
use super::RedisOptions;
use super::script::Script;
use crate::metrics::Metrics;
use crate::retry;
use crate::store::{Copies, StoreError, StoreResult, Written};

/// The longest that one operation usually takes, which keeps a failing call under two seconds.
pub(super) const OPERATION_TIMEOUT: Duration = Duration::from_millis(1500);
pub(super) const RETRY_PAUSE: Duration = Duration::from_millis(100);
/// For redirections, missing scripts and refusals that pass. None of those has run the command.
const MOST_RESENDS: usize = 8;
const REFUSAL_PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Link {
    pub primaries: Arc<Primaries>,
    most_waiting_on_sick_shard: usize,
    metrics: Arc<Metrics>,
    _upkeep: AbortOnDropHandle<()>,
}

pub(super) struct Reply {
    pub value: Value,
    /// It came from the node that the key's slot is moving to, which does not own the slot yet.
    pub is_from_importer: bool,
}

impl Link {
    /// Fails with one line that names no password.
    pub async fn connect(options: &RedisOptions, metrics: Arc<Metrics>) -> anyhow::Result<Link> {
        let dialer = Dialer::new(options)?;
        let seeds = dialer.describe();
        // The crate's errors repeat their own causes, so the outermost says it all.
        let primaries = Primaries::find(dialer, WaitPolicy::new(options.wait_replicas))
            .await
            .map_err(|error| anyhow!("cannot use Redis at {seeds}: {error}"))?;
        let (followed, dialer) = (primaries.clone(), primaries.dialer.clone());
        let upkeep = tokio::spawn(async move {
            tokio::join!(followed.keep_following(), dialer.keep_password_current());
        });
        Ok(Link {
            primaries,
            most_waiting_on_sick_shard: options.most_waiting_on_sick_shard,
            metrics,
            _upkeep: AbortOnDropHandle::new(upkeep),
        })
    }

    pub fn is_cluster(&self) -> bool {
        self.primaries.dialer.topology == Topology::Cluster
    }

    pub fn waits_for_replicas(&self) -> bool {
        self.primaries.policy.waits()
    }

    /// Sends `command key args`. `name` is the operation's in metrics.
    pub async fn query<T: FromRedisValue>(
        &self,
        name: &'static str,
        command: &str,
        key: &str,
        args: impl ToRedisArgs,
    ) -> StoreResult<T> {
        let command = redis::cmd(command).arg(key).arg(args).take();
        let work = pin!(self.send(key, |_| command.clone(), None).map(read));
        self.operate(name, key, work).await
    }

    pub async fn run<T: FromRedisValue>(&self, script: Script) -> StoreResult<T> {
        self.run_with_copies(script, None).await
    }

    /// Like `run`, but succeeds only once enough of Redis's replicas have the script's writes.
    pub async fn run_replicated<T: FromRedisValue>(&self, script: Script) -> StoreResult<T> {
        self.run_with_copies(script, Some(Copies::Usual)).await
    }

    pub async fn run_with_copies<T: FromRedisValue>(
        &self,
        script: Script,
        copies: Option<Copies>,
    ) -> StoreResult<T> {
        let work = pin!(self.send_script(&script, copies).map(read));
        self.operate(script.name, script.first_key(), work).await
    }

    /// Limits and measures one caller's wait for the shard that has `key`. Its caller pins the operation, or each
    /// layer would hold and copy it again.
    async fn operate<T>(
        &self,
        name: &'static str,
        key: &str,
        operation: Pin<&mut impl Future<Output = StoreResult<T>>>,
    ) -> StoreResult<T> {
        let node = self.primaries.owner_of(key);
        // Or the calls that wait for one sick shard would leave no room for the others' calls.
        if self.is_cluster() && node.waiters() >= self.most_waiting_on_sick_shard && node.is_sick()
        {
            let detail = "too many wait for its shard";
            return Err(StoreError::unavailable("Redis is away", detail));
        }
        let _waiter = node.add_waiter();
        let start = Instant::now();
        let outcome = timeout(node.time_limit(), operation).await;
        self.metrics.redis_operation(name, start.elapsed());
        let summary = || match node.is_silent() {
            true => "Redis is away",
            // It answers others, so the delay may as well be this replica's.
            false => "no answer came in time",
        };
        outcome.map_err(|_| StoreError::unavailable(summary(), "no answer in time"))?
    }

    /// [`Link::operate`] for an item of a batch.
    pub async fn operate_in_batch<T>(
        &self,
        name: &'static str,
        key: &str,
        answer: Pin<&mut impl Future<Output = Option<StoreResult<T>>>>,
    ) -> StoreResult<T> {
        let given_up = || {
            Err(StoreError::unavailable(
                "Redis is away",
                "its batch got no answer",
            ))
        };
        let answer = pin!(answer.map(|answer| answer.unwrap_or_else(given_up)));
        self.operate(name, key, answer).await
    }

    /// It has no time limit of its own, so it belongs inside [`Link::operate_in_batch`].
    pub async fn send_script(&self, script: &Script, copies: Option<Copies>) -> RedisResult<Reply> {
        let command = |with_source| script.command(with_source);
        self.send(script.first_key(), command, copies).await
    }

    /// `command` is told whether a script needs its source.
    async fn send(
        &self,
        key: &str,
        command: impl Fn(bool) -> Cmd,
        copies: Option<Copies>,
    ) -> RedisResult<Reply> {
        let mut node = self.primaries.owner_of(key);
        let (mut with_source, mut is_asking) = (false, false);
        let mut resends = 0..MOST_RESENDS;
        loop {
            let error = match node.send(command(with_source), is_asking, copies).await {
                Err(error) if resends.next().is_some() => error,
                Ok(_) if copies.is_some() && self.primaries.has_replaced(&node) => {
                    return Err(io::Error::other("the write went to a former primary").into());
                }
                answer => {
                    return answer.map(|value| Reply {
                        value,
                        is_from_importer: is_asking,
                    });
                }
            };
            if matches!(error.code(), None | Some("MOVED" | "CLUSTERDOWN")) {
                self.primaries.doubt_layout();
            }
            match (error.code(), self.redirection(&error, &node)) {
                (code, Some(other)) => (node, is_asking) = (other, code == Some("ASK")),
                (Some("NOSCRIPT"), _) => with_source = true,
                (Some("TRYAGAIN" | "CLUSTERDOWN" | "LOADING"), _) => {
                    retry::pause(REFUSAL_PAUSE).await;
                    (node, is_asking) = (self.primaries.owner_of(key), false);
                }
                _ => return Err(error),
            }
        }
    }

    fn redirection(&self, error: &RedisError, from: &Node) -> Option<Arc<Node>> {
        let (address, _) = error.redirect_node().filter(|_| self.is_cluster())?;
        let (host, port) = address.rsplit_once(':')?;
        let info = dial::beside(&from.info, host.into(), port.parse().ok()?);
        Some(self.primaries.node_at(info))
    }
}

pub(super) fn read<T: FromRedisValue>(reply: RedisResult<Reply>) -> StoreResult<T> {
    let reply = reply.map_err(|error| explain(error.code(), &error))?;
    redis::from_redis_value(reply.value).map_err(|_| StoreError::Corrupt("reply"))
}

/// `code` is the first word of Redis's error, and `None` for a failure of the connection.
fn explain(code: Option<&str>, detail: impl ToString) -> StoreError {
    let summary = match code {
        Some("WRONGTYPE") => return StoreError::Corrupt("key type"),
        Some("CORRUPT") => return StoreError::Corrupt("log length"),
        Some("OOM") => "Redis is full",
        Some(replication::TOO_FEW_COPIES) => "too few Redis replicas have the write",
        None | Some("READONLY" | "NOAUTH") => "Redis is away",
        Some(_) => "Redis refused the command",
    };
    StoreError::unavailable(summary, detail)
}

/// A write that failed has the text of its error in place of an outcome.
pub(super) fn read_written(outcome: &str) -> StoreResult<Written> {
    match outcome {
        "applied" => Ok(Written::Applied),
        "conflict" => Ok(Written::Conflict),
        "late" => Ok(Written::Late),
        "maintenance" => Ok(Written::InMaintenance),
        error => Err(explain(error.split(' ').next(), error)),
    }
}
