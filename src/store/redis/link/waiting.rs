//! One primary's connections for writes that wait for Redis's replicas. `WAIT` blocks its
//! connection and covers only that connection's writes, so each such write needs one to itself.

use parking_lot::Mutex;
use redis::aio::ConnectionLike;
use redis::{ConnectionInfo, Pipeline, RedisResult, Value};
use tokio::sync::Semaphore;

use super::replication::Replication;
use super::{Connection, Dialer};
use crate::store::Copies;

pub(in crate::store::redis) const MOST_WAITING_WRITES: usize = 32;

pub(super) struct WaitingConnections {
    permits: Semaphore,
    idle: Mutex<Vec<Connection>>,
}

impl WaitingConnections {
    pub fn new() -> WaitingConnections {
        WaitingConnections {
            permits: Semaphore::new(MOST_WAITING_WRITES),
            idle: Mutex::default(),
        }
    }

    /// After a failure, any of them may be half open.
    pub fn close_idle(&self) {
        self.idle.lock().clear();
    }

    /// Gives the reply to the last command of `write`, which must be safe to send twice.
    pub async fn send(
        &self,
        dialer: &Dialer,
        primary: &ConnectionInfo,
        mut write: Pipeline,
        replication: &Replication,
        copies: Copies,
    ) -> RedisResult<Value> {
        let _permit = self.permits.acquire().await;
        // Only now, since the write that had the permit may have given a replica up.
        let quorum = replication.quorum(copies);
        let patience = quorum.patience.as_millis() as u64;
        write.cmd("WAIT").arg(quorum.replicas).arg(patience);
        let mut replies = self.exchange(dialer, primary, &write).await?;
        let made = redis::from_redis_value(replies.pop().unwrap_or_default().extract_error()?)?;
        // Even if the write was refused, or else sending it again would wait in vain once more.
        let settled = replication.settle(quorum, made);
        let reply = replies.pop().unwrap_or_default().extract_error()?;
        settled.map(|()| reply)
    }

    async fn exchange(
        &self,
        dialer: &Dialer,
        primary: &ConnectionInfo,
        pipeline: &Pipeline,
    ) -> RedisResult<Vec<Value>> {
        let idle = self.idle.lock().pop();
        if let Some(connection) = idle {
            match self.exchange_on(connection, pipeline).await {
                // Redis or a proxy has closed it while it lay idle, and so the older ones too.
                Err(error) if error.is_io_error() => self.close_idle(),
                answer => return answer,
            }
        }
        let connection = dialer.connect_node(primary).await?;
        self.exchange_on(connection, pipeline).await
    }

    /// A connection is kept only once it has answered, so none is reused with a `WAIT` still on it.
    async fn exchange_on(
        &self,
        mut connection: Connection,
        pipeline: &Pipeline,
    ) -> RedisResult<Vec<Value>> {
        let replies = connection
            .req_packed_commands(pipeline, 0, pipeline.len())
            .await?;
        self.idle.lock().push(connection);
        Ok(replies)
    }
}
