//! What the workloads need of the tests' support, with waits that suit simulated time.

#![allow(
    dead_code,
    unused_imports,
    reason = "the tests of the whole service use the rest"
)]

#[path = "../../tests/support/arbiter.rs"]
mod arbiter;
#[path = "../../tests/support/client.rs"]
mod client;
#[path = "../../tests/support/games.rs"]
mod games;
#[path = "../../tests/support/operator.rs"]
mod operator;
#[path = "../../tests/support/play.rs"]
mod play;
#[path = "../../tests/support/players.rs"]
mod players;
#[path = "../../tests/support/streams.rs"]
mod streams;

use std::time::Duration;

use tokio::time::{sleep, timeout};

pub use self::arbiter::*;
pub use self::client::Client;
pub use self::games::*;
pub use self::play::*;
pub use self::players::*;
pub use self::streams::{Feed, Watch, game_of};

/// Longer than any fault, and than the steps back of a run's clock together.
pub const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let waiting = async {
        loop {
            match check().await {
                Some(found) => return found,
                None => sleep(Duration::from_secs(1)).await,
            }
        }
    };
    let found = timeout(LONGEST_WAIT, waiting).await;
    found.unwrap_or_else(|_| panic!("gave up waiting until {what}"))
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}

pub async fn in_time<T>(work: impl Future<Output = T>) -> T {
    timeout(LONGEST_WAIT, work)
        .await
        .expect("an answer in time")
}
