//! One primary. Its shared connection is replaced whenever it fails, stalls or finds a replica
//! there. The crate's own manager notices neither of the last two.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::bail;
use parking_lot::Mutex;
use redis::aio::ConnectionLike;
use redis::{Cmd, ConnectionInfo, Pipeline, RedisResult, Value};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::replication::{PATIENCE, Replication, WaitPolicy, too_few_copies};
use super::waiting::WaitingConnections;
use super::{Connection, Dialer, OPERATION_TIMEOUT, RETRY_PAUSE, Report};
use crate::retry;
use crate::store::Copies;

const RECONNECT_WAIT: Duration = Duration::from_millis(300);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// Each refusal makes an entry in Redis's ACL log.
const REPORT_INTERVAL_WHILE_REFUSED: Duration = Duration::from_secs(10);
/// What a write needs beside its wait for replicas.
const ROUND_TRIP: Duration = Duration::from_millis(200);
const LONGEST_SILENCE: Duration = Duration::from_millis(250);

pub(in crate::store::redis) struct Node {
    pub info: ConnectionInfo,
    /// As `host:port`.
    pub address: String,
    pub replication: Replication,
    dialer: Arc<Dialer>,
    shared: watch::Sender<Option<Connection>>,
    suspicion: Notify,
    waiting: WaitingConnections,
    activity: Mutex<Activity>,
    /// Whether the shared connection has answered since the last check.
    has_answered: AtomicBool,
}

struct Activity {
    waiters: usize,
    /// The last answer, or the arrival of a waiter when there was none.
    quiet_since: Instant,
    connected_since: Instant,
}

/// Counts as waiting for the node until it is dropped.
pub(super) struct Waiter<'a>(&'a Node);

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.activity.lock().waiters -= 1;
    }
}

impl Node {
    /// It has no connection until [`Node::keep_connected`] runs.
    pub(super) fn new(dialer: Arc<Dialer>, policy: Arc<WaitPolicy>, info: ConnectionInfo) -> Node {
        Node {
            address: info.addr().to_string(),
            info,
            replication: Replication::new(policy),
            dialer,
            shared: watch::Sender::new(None),
            suspicion: Notify::new(),
            waiting: WaitingConnections::new(),
            activity: Mutex::new(Activity {
                waiters: 0,
                quiet_since: Instant::now(),
                connected_since: Instant::now(),
            }),
            has_answered: AtomicBool::new(false),
        }
    }

    pub(super) async fn keep_connected(self: Arc<Self>) {
        let (node, mut reported) = (&self.address, None);
        loop {
            match self.dialer.connect_primary(&self.info).await {
                Ok(connection) => {
                    if reported.take().is_some() {
                        tracing::info!(node, "a Redis node is back");
                    }
                    let Err(cause) = self.serve_on(connection).await;
                    tracing::debug!(node, %cause, "reconnecting to Redis");
                    self.shared.send_replace(None);
                    self.waiting.close_idle();
                }
                Err(error) => {
                    // A node that comes back and refuses the password must not pass for still down.
                    let cause = Some(error.to_string());
                    if reported != cause {
                        reported = cause;
                        tracing::warn!(node, %error, "a Redis node is away");
                    }
                    retry::pause(RETRY_PAUSE).await;
                }
            }
        }
    }

    async fn serve_on(&self, connection: Connection) -> anyhow::Result<Infallible> {
        // Before any write, which must know how many replicas to wait for.
        self.replication.forget_offsets();
        let _ = timeout(OPERATION_TIMEOUT, self.take_report(connection.clone())).await?;
        self.activity.lock().connected_since = Instant::now();
        self.shared.send_replace(Some(connection.clone()));
        tokio::select! {
            failure = self.keep_checking(connection.clone()) => failure,
            never = self.keep_taking_reports(connection) => Ok(never),
        }
    }

    async fn keep_taking_reports(&self, connection: Connection) -> Infallible {
        loop {
            sleep(REPORT_INTERVAL).await;
            let taken = self.take_report(connection.clone()).await;
            if taken.is_err_and(|error| matches!(error.code(), Some("NOPERM" | "ERR"))) {
                sleep(REPORT_INTERVAL_WHILE_REFUSED).await;
            }
        }
    }

    async fn take_report(&self, mut connection: Connection) -> RedisResult<()> {
        let text: String = Report::question().query_async(&mut *connection).await?;
        self.replication.note(Report::read(&text));
        Ok(())
    }

    async fn keep_checking(&self, mut connection: Connection) -> anyhow::Result<Infallible> {
        // What fails this soon was sent on the connection before.
        retry::pause(RETRY_PAUSE).await;
        loop {
            let suspicion = timeout(CHECK_INTERVAL, self.suspicion.notified());
            if suspicion.await.is_ok() {
                bail!("a command failed");
            }
            if !self.has_answered.swap(false, Relaxed) {
                let ping = redis::cmd("PING");
                timeout(OPERATION_TIMEOUT, ping.exec_async(&mut *connection)).await??;
            }
        }
    }

    /// Ends when the shared connection is given up.
    pub async fn disconnection(&self) {
        let mut connections = self.shared.subscribe();
        while connections.changed().await.is_ok() && connections.borrow().is_some() {}
    }

    pub async fn connection(&self, longest_wait: Duration) -> RedisResult<Connection> {
        if let Some(connection) = &*self.shared.borrow() {
            return Ok(connection.clone());
        }
        let mut connections = self.shared.subscribe();
        let connected = timeout(longest_wait, connections.wait_for(Option::is_some)).await;
        let connection = connected.ok().and_then(|found| found.ok()?.clone());
        let problem = || format!("no connection to {}", self.address);
        connection.ok_or_else(|| io::Error::new(io::ErrorKind::NotConnected, problem()).into())
    }

    /// For a command about this very node.
    pub async fn ask(&self, command: Cmd) -> RedisResult<Value> {
        let answer = timeout(OPERATION_TIMEOUT, self.send(command, false, None)).await;
        answer.map_err(io::Error::from)?
    }

    /// The longest that one operation on it may take.
    pub(super) fn time_limit(&self) -> Duration {
        match self.replication.is_patient() {
            true => PATIENCE + ROUND_TRIP,
            false => OPERATION_TIMEOUT,
        }
    }

    /// With `copies`, it answers only once those of Redis's replicas have the write.
    pub(super) async fn send(
        &self,
        command: Cmd,
        is_asking: bool,
        copies: Option<Copies>,
    ) -> RedisResult<Value> {
        let mut shared = self.connection(RECONNECT_WAIT).await?;
        let needs_all_online = copies == Some(Copies::All) && self.replication.is_auto();
        // Boxed, so that the usual command does not pay for the room that the others take.
        if needs_all_online {
            Box::pin(self.take_stock_of_replicas(shared.clone())).await?;
        }
        let awaited = copies.filter(|&copies| self.replication.quorum(copies).replicas > 0);
        let answer = if let Some(copies) = awaited {
            let write = pipeline(command, is_asking);
            let (dialer, replication) = (&self.dialer, &self.replication);
            Box::pin(
                self.waiting
                    .send(dialer, &self.info, write, replication, copies),
            )
            .await
        } else if is_asking {
            let pipeline = pipeline(command, is_asking);
            let replies = shared.req_packed_commands(&pipeline, 1, 1).await;
            replies.and_then(|mut replies| replies.pop().unwrap_or_default().extract_error())
        } else {
            let reply = shared.send_packed_command(&command).await;
            self.has_answered.store(reply.is_ok(), Relaxed);
            reply.and_then(Value::extract_error)
        };
        match answer.as_ref().map_err(|error| error.code()) {
            Err(None | Some("READONLY" | "NOAUTH")) => self.suspicion.notify_waiters(),
            _ => self.activity.lock().quiet_since = Instant::now(),
        }
        if needs_all_online && self.replication.end_of_doubt().is_some() {
            return answer.and(Err(too_few_copies("a replica has just gone")));
        }
        answer
    }

    /// Comes before a write that every replica must have, to be sure which those are.
    async fn take_stock_of_replicas(&self, connection: Connection) -> RedisResult<()> {
        // The last report may be from before a replica came or went.
        if self.replication.report().is_some() {
            self.take_report(connection).await?;
        }
        if let Some(end_of_doubt) = self.replication.end_of_doubt() {
            sleep_until(end_of_doubt).await;
        }
        // Waiting for it instead would take the connections that moves need.
        match self.replication.has_laggard() {
            true => Err(too_few_copies("a replica lags")),
            false => Ok(()),
        }
    }

    pub(super) fn add_waiter(&self) -> Waiter<'_> {
        let mut activity = self.activity.lock();
        if activity.waiters == 0 {
            activity.quiet_since = Instant::now();
        }
        activity.waiters += 1;
        Waiter(self)
    }

    pub(super) fn waiters(&self) -> usize {
        self.activity.lock().waiters
    }

    /// The age of the latest shared connection.
    pub fn connected_for(&self) -> Duration {
        self.activity.lock().connected_since.elapsed()
    }

    /// Whether it has no connection, or keeps its callers waiting and answers none of them.
    pub fn is_silent(&self) -> bool {
        let is_connected = self.shared.borrow().is_some();
        let activity = self.activity.lock();
        !is_connected || (activity.waiters > 0 && activity.quiet_since.elapsed() > LONGEST_SILENCE)
    }

    /// Whether a write would probably wait long, and then fail.
    pub(super) fn is_sick(&self) -> bool {
        self.is_silent() || self.replication.lacks_replicas()
    }
}

fn pipeline(command: Cmd, is_asking: bool) -> Pipeline {
    let mut pipeline = redis::pipe();
    if is_asking {
        pipeline.cmd("ASKING");
    }
    pipeline.add_command(command);
    pipeline
}
