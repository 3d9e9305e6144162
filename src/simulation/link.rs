//! The network between one replica's machine and one shard.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::shard::Shard;
use super::switch::Switch;
use crate::store::Request;

pub struct Link {
    pub shard: Arc<Shard>,
    pub cut: Switch,
    pub slow: Switch,
    /// It drops some replies and notices.
    pub lossy: Switch,
    /// Only pub/sub is cut.
    pub deaf: Switch,
}

impl Link {
    pub fn to(shard: Arc<Shard>) -> Link {
        Link {
            shard,
            cut: Switch::default(),
            slow: Switch::default(),
            lossy: Switch::default(),
            deaf: Switch::default(),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.cut.is_on() || self.shard.down.is_on()
    }

    pub fn drops_one(&self) -> bool {
        self.lossy.is_on() && rand::random_bool(0.2)
    }

    pub fn delay(&self) -> Duration {
        Duration::from_millis(match rand::random_range(0..100) {
            _ if self.slow.is_on() => rand::random_range(0..300),
            0 => rand::random_range(0..30),
            _ => rand::random_range(0..2),
        })
    }

    /// Until the replica dies. What it has sent by then may still arrive.
    pub async fn carry_all(
        self: Arc<Self>,
        mut requests: mpsc::Receiver<Request>,
        death: CancellationToken,
    ) {
        while let Some(Some(request)) = death.run_until_cancelled(requests.recv()).await {
            tokio::spawn(self.clone().carry(request));
        }
    }

    /// Requests can overtake each other, as on several connections.
    async fn carry(self: Arc<Self>, mut request: Request) {
        let (reply, answer) = oneshot::channel();
        let mut caller = std::mem::replace(&mut request.reply, reply);
        sleep(self.delay()).await;
        if !self.is_broken() {
            self.shard.hung.until_off().await;
            self.shard.engine.lock().run(vec![request]);
            sleep(self.delay()).await;
            if !self.is_broken() && !self.drops_one() {
                let _ = caller.send(answer.await.unwrap());
                return;
            }
        }
        // The caller hears at once that the connection has broken, or only by its own timeout.
        if rand::random() {
            let _ = timeout(Duration::from_secs(60), caller.closed()).await;
        }
    }
}
