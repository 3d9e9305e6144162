//! This build beside the released one, on one Redis. Run it with `scripts/test-upgrade`.

#[path = "../support/mod.rs"]
mod support;
#[path = "../workloads/mod.rs"]
mod workloads;

mod archive;
mod corrected;
mod mixed;
mod newer;
mod rollback;
mod support_desk;

use std::process::Command;

use support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    Released,
    Current,
}

impl Build {
    const BOTH: [Build; 2] = [Build::Released, Build::Current];

    fn other(self) -> Build {
        match self {
            Build::Released => Build::Current,
            Build::Current => Build::Released,
        }
    }

    fn command(self) -> Command {
        match self {
            Build::Released => {
                let path =
                    std::env::var("RELEASED_BINARY").expect("run these with scripts/test-upgrade");
                without_settings(Command::new(path))
            }
            Build::Current => meydan(&[]),
        }
    }

    async fn start(self, redis: &Redis, flags: &[&str]) -> Replica {
        let url = redis.url();
        let usual = ["--redis-url", &url, "--bot-delay", "0s"];
        Replica::of(self.command(), &[&usual, flags].concat()).await
    }
}

/// Without this, every test here could pass on two copies of one build.
#[tokio::test]
async fn the_two_builds_differ() {
    let redis = Redis::start();
    for (build, limit) in [(Build::Released, None), (Build::Current, Some(50))] {
        let (replica, id) = (build.start(&redis, &[]).await, format!("{build:?}"));
        replica.client().create(rated_kos(&id)).await;
        let game = replica.client().get(&id).await.unwrap().game.unwrap();
        assert_eq!(waive_limit_of(&game), limit);
    }
}
