//! Real Redis and PostgreSQL servers, real replicas and a client, for tests and benchmarks.

#![allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "each test binary uses a part"
)]

mod arbiter;
mod client;
mod deployment;
mod games;
mod json;
mod operator;
mod play;
mod players;
mod postgres;
mod process;
mod proxy;
mod redis;
mod replica;
mod reviews;
mod streams;
mod topologies;
mod wait;

pub use arbiter::*;
pub use client::{Client, Played, reason, refusal};
pub use deployment::{Deployment, Store};
pub use games::*;
pub use json::{answer, detail};
pub use play::*;
pub use players::*;
pub use postgres::{Home, PgBouncer, Postgres, postgres_url};
pub use process::{Finish, Port, Process};
pub use proxy::{Hold, Proxy};
pub use replica::{Replica, example, meydan, verify, without_settings};
pub use streams::{Feed, Watch, game_of};
pub use topologies::{Cluster, RESULTS_KEY, SentinelGroup};
pub use wait::{LONGEST_WAIT, eventually, in_time, until};

pub use self::redis::Redis;

/// Makes two tests of each function that takes a [`Store`].
macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn in_a_file() {
                super::$name(crate::support::Store::File).await;
            }

            #[tokio::test]
            async fn on_redis() {
                super::$name(crate::support::Store::Redis).await;
            }
        }
    )*};
}
pub(crate) use on_both_stores;
