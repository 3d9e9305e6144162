//! Real Redis servers, real replicas and a client, for tests and benchmarks.

#![allow(dead_code, unused_imports, unused_macros, reason = "each test binary uses a part")]

mod client;
mod deployment;
mod games;
mod process;
mod proxy;
mod redis;
mod replica;
mod topologies;

use std::time::Duration;

pub use client::{Client, Played, Watch, reason, refusal};
pub use deployment::{Deployment, Store};
pub use games::*;
pub use process::Port;
pub use proxy::Proxy;
pub use replica::{Replica, example, meydan};
pub use topologies::{Cluster, SentinelGroup};

pub use self::redis::Redis;

/// Far longer than anything should take, so that a busy machine fails no test.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `check` gives something.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = std::time::Instant::now() + PATIENCE;
    loop {
        if let Some(found) = check().await {
            return found;
        }
        assert!(std::time::Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}

/// Makes two tests of each function that takes a [`Store`].
macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn in_memory() {
                super::$name(crate::support::Store::Memory).await;
            }

            #[tokio::test]
            async fn on_redis() {
                super::$name(crate::support::Store::Redis).await;
            }
        }
    )*};
}
pub(crate) use on_both_stores;
