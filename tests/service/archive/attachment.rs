//! A store has one archive, whatever its replicas' flags say.

use std::process::Output;

use super::{SHORT_RETENTION, assert_archives};
use crate::support::*;
use crate::verify::text;

async fn join(redis: &Redis, flags: &[&str]) -> Replica {
    Replica::start(&[&["--redis-url", &redis.url()], &SHORT_RETENTION[..], flags].concat()).await
}

async fn await_alert(replica: &Replica, is_raised: bool) {
    until("the alert changes", async || {
        (replica.metric("meydan_archive_misconfigured").await == 1.0) == is_raised
    })
    .await;
}

fn change(redis: &Redis, words: &[&str]) -> Output {
    meydan(&[&["archive"], words, &["--redis-url", &redis.url()]].concat()).finish()
}

#[tokio::test]
async fn a_replica_that_lacks_the_archive_plays_on_and_gives_no_wrong_answer() {
    let (postgres, other) = (Postgres::start(), Postgres::start());
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    assert_archives(&service, "old").await;

    for (id, flags) in [
        ("none", &[][..]),
        ("other", &["--archive-url", &other.url()]),
    ] {
        let lacking = join(service.redis(), flags).await;
        let client = lacking.client();
        assert_eq!(reason(client.get("old").await), "ARCHIVE_UNAVAILABLE");
        assert_eq!(
            reason(client.resign("old", "bora").await),
            "ARCHIVE_UNAVAILABLE"
        );
        assert_eq!(
            reason(client.list_all("ayşe", 9).await),
            "ARCHIVE_UNAVAILABLE"
        );
        assert_eq!(reason(client.erase("ayşe").await), "ARCHIVE_UNAVAILABLE");
        await_alert(&lacking, true).await;
        lacking.await_log("meydan archive").await;

        client.create(mangala(id)).await;
        assert_eq!(client.count_running("ayşe").await, 1);
        client.resign(id, "bora").await.unwrap();
        service.until_no_game_is_in_redis().await;
    }
    assert_eq!(postgres.archived().await, ["none", "old", "other"]);
    assert_eq!(other.archived().await, [""; 0]);
}

#[tokio::test]
async fn a_replaced_archive_gets_the_games_that_waited() {
    let (old, new) = (Postgres::start(), Postgres::start());
    let service = Deployment::archiving(Store::Redis, &old, &SHORT_RETENTION).await;
    assert_archives(&service, "before").await;
    let moved = join(service.redis(), &["--archive-url", &new.url()]).await;
    await_alert(&moved, true).await;

    let output = change(service.redis(), &["replace", "--archive-url", &new.url()]);
    assert!(output.status.success(), "{output:?}");
    await_alert(&moved, false).await;
    for replica in &service.replicas {
        await_alert(replica, true).await;
    }
    service.a.create_ended(mangala("after")).await;
    service.until_no_game_is_in_redis().await;
    assert_eq!(old.archived().await, ["before"]);
    assert_eq!(new.archived().await, ["after"]);
}

#[tokio::test]
async fn an_archive_is_detached_once_no_replica_has_it_and_nothing_stays_held() {
    let (redis, postgres) = (Redis::start(), Postgres::start());
    let with = join(&redis, &["--archive-url", &postgres.url()]).await;
    let refused = change(&redis, &["detach"]);
    assert!(
        text(&refused.stderr).contains("take --archive-url"),
        "{refused:?}"
    );
    drop(with);

    let without = join(&redis, &[]).await;
    let client = without.client();
    client.create_ended(mangala("held")).await;
    until("it is held", async || !redis.keys("*:held:*").is_empty()).await;

    let output = change(&redis, &["detach", "--retention", "30d"]);
    assert!(text(&output.stdout).ends_with(": 1\n"), "{output:?}");
    await_alert(&without, false).await;
    let seconds_left: u64 = redis.run(&format!("TTL {}", redis.key_of("game", "held")));
    assert_eq!(seconds_left.div_ceil(3600), 31 * 24);
    assert_eq!(reason(client.get("none").await), "GAME_NOT_FOUND");
    assert_eq!(client.erase("ayşe").await.unwrap(), 1);
}
