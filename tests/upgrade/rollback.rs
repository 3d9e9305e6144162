//! Whatever one build leaves in Redis, the other finishes alone.

use std::time::Duration;

use meydan::v1::*;

use crate::Build;
use crate::support::*;

const GAMES: [&str; 5] = ["mangala", "kos", "deadline", "bots", "unpublished"];

#[tokio::test]
async fn after_a_rollback_the_released_build_finishes_everything() {
    hand_over(Build::Current).await;
}

#[tokio::test]
async fn after_an_upgrade_this_build_finishes_everything() {
    hand_over(Build::Released).await;
}

async fn hand_over(from: Build) {
    let redis = eventually("work is left undone", async || {
        leave_work_undone(from).await
    })
    .await;

    let heir = from.other().start(&redis, &[]).await;
    let client = heir.client();
    for id in ["mangala", "kos"] {
        client.play_out(id).await;
    }
    let results = client
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&GAMES)
        .await;
    let reason_of = |id| {
        let result = results.iter().find(|result| game_of(result) == id);
        result.unwrap().outcome.as_ref().unwrap().reason()
    };
    assert_eq!(reason_of("deadline"), EndReason::Forfeited);
    assert_eq!(reason_of("bots"), EndReason::PlayedOut);
    assert_eq!(reason_of("unpublished"), EndReason::Cancelled);
    until("every game is retired", async || {
        ["*}:due*", "*}:bots*", "*}:outbox*"]
            .iter()
            .all(|queues| redis.keys(queues).is_empty())
    })
    .await;
}

/// `None` if the machine was so busy that the replica did some of it before it was killed.
async fn leave_work_undone(build: Build) -> Option<Redis> {
    let redis = Redis::start();
    let replica = build.start(&redis, &["--bot-delay", "1h"]).await;
    let client = replica.client();
    client.subscribe("s", 600_000).await;
    for request in [mangala("mangala"), short_kos("kos", 4)] {
        let id = request.game_id.clone();
        let state = client.create(request).await;
        client.play(&id, &state, 0).await.unwrap();
    }

    redis.run::<()>("ACL SETUSER default -xadd");
    client.create(kos("unpublished", 2)).await;
    client.abort("unpublished").await;
    let outbox = match build {
        Build::Released => "outbox",
        Build::Current => "outbox:2",
    };
    let first_try = redis.scheduled(outbox, "unpublished").unwrap();
    until("the result has been put off", async || {
        redis.scheduled(outbox, "unpublished").unwrap() > first_try + Duration::from_secs(1)
    })
    .await;
    drop(replica);

    let replica = build.start(&redis, &["--bot-delay", "1s"]).await;
    let bots = mangala("bots").with_seats(vec![bot(BotLevel::Easy); 2]);
    replica.client().create(bots).await;
    let forfeit = clock(1000).with_forfeit_after(1);
    replica
        .client()
        .create(timed(mangala("deadline"), forfeit))
        .await;
    drop(replica);
    redis.run::<()>("ACL SETUSER default +xadd");
    let is_untouched = ["bots", "deadline"]
        .iter()
        .all(|id| redis.version_of(id) == 1);
    is_untouched.then_some(redis)
}
