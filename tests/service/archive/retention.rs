use std::time::{Duration, SystemTime};

use super::SHORT_RETENTION;
use crate::support::*;

const LASTING_KEYS: [&str; 3] = [":sweep", ":stream", ":facts"];

#[tokio::test]
async fn nothing_of_an_archived_game_stays_in_redis() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    service.a.create(mangala("g")).await;
    service.a.play_out("g").await;
    let is_lasting = |key: &String| LASTING_KEYS.iter().any(|name| key.ends_with(name));
    until("only the lasting keys are left", async || {
        service.redis().keys("*").iter().all(is_lasting)
    })
    .await;
    assert_eq!(postgres.archived().await, ["g"]);
}

#[tokio::test]
async fn with_an_archive_games_stay_ten_minutes_and_results_have_their_own_retention() {
    let postgres = Postgres::start();
    let service =
        Deployment::archiving(Store::Redis, &postgres, &["--result-retention", "1ms"]).await;
    let redis = service.redis();
    service.a.create_ended(mangala("g")).await;
    until("its expiry has started", async || redis.is_expiring("g")).await;
    let leaving = format!(
        "ZRANGE {} 0 0 WITHSCORES",
        redis.partition_key("leaving", "g")
    );
    let (_, due): (String, u64) = redis.run(&leaving);
    let left = (SystemTime::UNIX_EPOCH + Duration::from_millis(due))
        .duration_since(redis.time())
        .unwrap();
    assert!((8 * 60..=600).contains(&left.as_secs()), "{left:?}");
    until("its result has gone", async || {
        redis.run::<u32>("XLEN meydan:{results}:stream") == 0
    })
    .await;
}

#[tokio::test]
async fn games_that_ended_without_an_archive_are_archived_and_then_leave_redis() {
    let without = Deployment::start(Store::Redis, &[]).await;
    let ids: Vec<String> = (100..400).map(|number| number.to_string()).collect();
    without.a.create_all_ended(&ids).await;
    until("the last is retired", async || {
        without.redis().is_expiring("399")
    })
    .await;

    let mut postgres = Postgres::start();
    postgres.kill();
    let urls = [
        "--redis-url",
        &without.redis().url(),
        "--archive-url",
        &postgres.url(),
    ];
    let with = Replica::start(&[&urls[..], &SHORT_RETENTION].concat()).await;
    until("all are held", async || {
        with.metric("meydan_archive_backlog").await == 300.0
    })
    .await;
    assert!(!without.redis().is_expiring("399"));

    postgres.restart();
    without.until_no_game_is_in_redis().await;
    assert_eq!(postgres.archived().await, ids);
    until("the indexes have gone", async || {
        without.redis().keys("*bora").is_empty()
    })
    .await;
}

#[tokio::test]
async fn games_past_the_archives_retention_are_deleted_with_their_seats() {
    let postgres = Postgres::start();
    let flags = ["--retention", "1ms", "--archive-retention", "30d"];
    let service = Deployment::archiving(Store::Redis, &postgres, &flags).await;
    // More than one batch.
    let ids: Vec<String> = (0..600).map(|number| format!("old{number}")).collect();
    service.a.create_all_ended(&ids).await;
    service.a.create_ended(mangala("recent")).await;
    service.until_no_game_is_in_redis().await;

    let age = "CASE game_id WHEN 'recent' THEN interval '29 days' ELSE interval '31 days' END";
    postgres
        .rows(&format!(
            "UPDATE meydan.game_rows SET end_time = end_time - {age}"
        ))
        .await;
    until("the old ones have gone", async || {
        postgres.archived().await == ["recent"]
    })
    .await;
    assert_eq!(
        postgres.rows("SELECT count(*) FROM meydan.seat_rows").await,
        ["2"]
    );
    assert_eq!(reason(service.b.get("old0").await), "GAME_NOT_FOUND");
}

#[tokio::test]
async fn a_repeated_create_makes_no_second_game_once_the_first_has_left_redis() {
    let mut postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    let create = async |request| service.b.games().create_game(request).await;
    let first = create(kos("g", 2)).await.unwrap().into_inner().game;
    service.a.resign("g", "bora").await.unwrap();
    until("it is archived", async || service.redis().is_expiring("g")).await;
    service.redis().hasten_expiry(&["g".into()]);

    let repeat = create(kos("g", 2)).await.unwrap().into_inner();
    assert_eq!((repeat.replayed, repeat.game), (true, first));
    assert_eq!(reason(create(mangala("g")).await), "GAME_EXISTS");
    let taken = &service.redis().keys("*:taken:*")[0];
    let hours = service
        .redis()
        .run::<u64>(&format!("TTL {taken}"))
        .div_ceil(3600);
    assert!((7 * 24..=7 * 24 + 1).contains(&hours), "{hours}");

    postgres.kill();
    assert_eq!(reason(create(kos("g", 2)).await), "ARCHIVE_UNAVAILABLE");
    create(kos("new", 2)).await.unwrap();
}

#[tokio::test]
async fn a_game_that_postgresql_has_lost_is_archived_again_before_it_leaves_redis() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &["--retention", "2m"]).await;
    let redis = service.redis();
    service.a.create_ended(mangala("g")).await;
    until("it is archived", async || redis.is_expiring("g")).await;

    postgres
        .rows("TRUNCATE meydan.game_rows, meydan.seat_rows")
        .await;
    redis.hasten_departure("g");
    until("it is archived again", async || {
        postgres.archived().await == ["g"] && redis.is_expiring("g")
    })
    .await;
    redis.hasten_departure("g");
    service.until_no_game_is_in_redis().await;
    assert_eq!(service.b.list_all("ayşe", 9).await.unwrap(), ["g"]);
}

#[tokio::test]
async fn a_game_that_the_archive_has_deleted_for_its_age_leaves_redis_all_the_same() {
    let postgres = Postgres::start();
    let flags = ["--retention", "2m", "--archive-retention", "1ms"];
    let service = Deployment::archiving(Store::Redis, &postgres, &flags).await;
    service.a.create_ended(mangala("g")).await;
    until("it is archived and deleted", async || {
        service.redis().is_expiring("g") && postgres.archived().await.is_empty()
    })
    .await;
    service.redis().hasten_departure("g");
    service.until_no_game_is_in_redis().await;
}
