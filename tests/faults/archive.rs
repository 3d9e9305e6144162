//! Play never waits for PostgreSQL, and no game leaves Redis without it.

use futures_util::future::join_all;
use meydan::v1::*;

use crate::support::*;

async fn until_backlog_is(service: &Deployment, games: f64) {
    let backlog = async || service.replicas[0].metric("meydan_archive_backlog").await;
    until("the backlog is as expected", async || {
        backlog().await == games
    })
    .await;
}

async fn until_archiving_has_failed(service: &Deployment) {
    let failures = async |replica: &Replica| replica.metric("meydan_archive_failures").await;
    until("archiving has failed", async || {
        join_all(service.replicas.iter().map(failures))
            .await
            .iter()
            .sum::<f64>()
            > 0.0
    })
    .await;
}

/// Plays a game to its result, which needs no archive, and sees that it then waits in Redis.
async fn assert_play_goes_on(service: &Deployment) {
    assert!(
        service.replicas[0]
            .is_serving("meydan.v1.GameService")
            .await
    );
    service.a.subscribe("s", 30_000).await;
    service.a.create(mangala("during")).await;
    let mut watch = service.b.watch("during").await;
    assert_eq!(service.b.count_running("bora").await, 1);
    service.a.play_out("during").await;
    service
        .b
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&["during"])
        .await;

    until_archiving_has_failed(service).await;
    until_backlog_is(service, 1.0).await;
    assert!(!service.redis().is_expiring("during"));
    assert_eq!(watch.rest().await, service.b.log("during").await);
}

async fn assert_history_is_unavailable(client: &Client) {
    let answers = tokio::join!(
        async { client.get("unknown").await.map(drop) },
        async { client.resume("unknown", Some(0), 0).await.map(drop) },
        async { client.resign("unknown", "bora").await.map(drop) },
        async { client.list_all("bora", 10).await.map(drop) },
    );
    for answer in <[_; 4]>::from(answers) {
        assert_eq!(reason(answer), "ARCHIVE_UNAVAILABLE");
    }
}

async fn assert_drains(service: &Deployment, postgres: &Postgres) {
    service.until_no_game_is_in_redis().await;
    until_backlog_is(service, 0.0).await;
    assert_eq!(postgres.archived().await, ["during"]);
}

#[tokio::test]
async fn replicas_start_and_play_while_postgres_is_down() {
    let mut postgres = Postgres::start();
    postgres.kill();
    let service = Deployment::archiving(Store::Redis, &postgres, &["--retention", "1ms"]).await;
    assert_play_goes_on(&service).await;
    assert_history_is_unavailable(&service.a).await;
    postgres.restart();
    assert_drains(&service, &postgres).await;
}

#[tokio::test]
async fn replicas_start_and_play_while_postgres_hangs_however_many_calls_wait_for_it() {
    let postgres = Postgres::start();
    let proxy = Proxy::to_postgres(&postgres).await;
    proxy.stall(true);
    let flags = [
        "--archive-url",
        &proxy.url,
        "--retention",
        "1ms",
        "--max-calls-in-flight",
        "64",
    ];
    let service = Deployment::start(Store::Redis, &flags).await;
    // They start one by one, and would take all the room if each of them waited.
    for _ in 0..200 {
        let client = service.a.clone();
        tokio::spawn(async move { client.get("unknown").await });
        assert_eq!(service.a.count_running("bora").await, 0);
    }
    assert_play_goes_on(&service).await;
    assert_history_is_unavailable(&service.b).await;
    proxy.stall(false);
    assert_drains(&service, &postgres).await;
}

#[tokio::test]
async fn games_wait_while_postgres_is_full_and_drain_even_if_redis_has_filled_up_too() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &["--retention", "1ms"]).await;
    service.a.list_all("bora", 1).await.unwrap();
    let fill = "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
                CREATE TRIGGER no_room BEFORE INSERT ON meydan.seat_rows EXECUTE FUNCTION no_room()";
    postgres.rows(fill).await;
    assert_play_goes_on(&service).await;
    assert_eq!(service.a.list_all("bora", 10).await.unwrap(), ["during"]);

    service.redis().run::<()>("CONFIG SET maxmemory 1");
    service.replicas[0].await_readiness(false).await;
    postgres.rows("DROP FUNCTION no_room CASCADE").await;
    assert_drains(&service, &postgres).await;
}

#[tokio::test]
async fn a_game_is_archived_while_its_result_cannot_be_published_and_expires_only_after_both() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    let redis = service.redis();
    redis.run::<()>("ACL SETUSER default -xadd");
    service.a.create_ended(mangala("g")).await;
    let is_marked = format!("HEXISTS {} archived", redis.key_of("game", "g"));
    until("it is archived", async || redis.run(&is_marked)).await;
    assert_eq!(postgres.archived().await, ["g"]);
    assert!(!redis.is_expiring("g"));

    redis.run::<()>("ACL SETUSER default +xadd");
    until("its expiry has started", async || redis.is_expiring("g")).await;
}

#[tokio::test]
async fn a_game_that_is_corrupt_or_that_postgres_rejects_blocks_no_other() {
    let mut postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &["--retention", "1ms"]).await;
    service.a.list_all("bora", 1).await.unwrap();
    postgres
        .rows("ALTER TABLE meydan.game_rows ADD CHECK (game_id <> 'rejected')")
        .await;
    postgres.kill();
    let mut ids: Vec<String> = (100..200).map(|number| number.to_string()).collect();
    ids.extend(["corrupt".into(), "rejected".into()]);
    service.a.create_all_ended(&ids).await;
    until_backlog_is(&service, 102.0).await;
    let redis = service.redis();
    redis.run::<()>(&format!(
        "LSET {} 1 junk!",
        redis.key_of("events", "corrupt")
    ));

    postgres.restart();
    until("only those two are left", async || {
        redis.keys("*}:game:*").len() == 2
    })
    .await;
    assert_eq!(postgres.archived().await, ids[..100]);
    for id in &ids[100..] {
        let names_it =
            |line: &str| line.contains("ERROR") && line.contains(&format!("game_id=\"{id}\""));
        let is_logged = async || {
            service
                .replicas
                .iter()
                .any(|replica| replica.log().lines().any(names_it))
        };
        until("the log names it", is_logged).await;
        assert!(!redis.is_expiring(id));
    }
}

#[tokio::test]
async fn a_commit_whose_reply_is_lost_archives_its_game_once() {
    let postgres = Postgres::start();
    let proxy = Proxy::to_postgres(&postgres).await;
    let service = Deployment::start(
        Store::Redis,
        &["--archive-url", &proxy.url, "--retention", "1ms"],
    )
    .await;
    proxy.drop_next_commit_reply();
    service.a.create_ended(mangala("during")).await;
    assert_drains(&service, &postgres).await;
    assert_eq!(proxy.replies_dropped(), 1);
    assert_eq!(
        postgres.rows("SELECT count(*) FROM meydan.seats").await,
        ["2"]
    );
}

#[tokio::test]
async fn a_game_that_ends_twice_keeps_its_later_ending() {
    let postgres = Postgres::start();
    let mut service = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    service.a.create(mangala("g")).await;
    service.redis().run::<()>("SAVE");
    for ruling in [
        Ruling::SeatBot { seat: 1 },
        Ruling::Replace {
            seat: 1,
            player: "can",
        },
    ] {
        service.a.rule("g", ruling).await.unwrap();
    }
    service.a.resign("g", "bora").await.unwrap();
    until("it is archived", async || service.redis().is_expiring("g")).await;

    service.redis.as_mut().unwrap().restart();
    let state = eventually("Redis is back", async || {
        service.a.get("g").await.ok()?.state
    })
    .await;
    assert!(turn(&state).is_some());
    assert_eq!(service.a.list_all("bora", 10).await.unwrap(), ["g"]);
    service.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    service
        .a
        .rule(
            "g",
            Ruling::Replace {
                seat: 2,
                player: "defne",
            },
        )
        .await
        .unwrap();
    service.a.resign("g", "ayşe").await.unwrap();
    let log = service.a.log("g").await;
    until("it is archived again", async || {
        service.redis().is_expiring("g")
    })
    .await;

    service.redis().hasten_expiry(&["g".into()]);
    assert_eq!(service.a.log("g").await, log);
    let seats =
        "SELECT concat_ws(' ', seat, player_id, won, was_replaced) FROM meydan.seats ORDER BY 1";
    assert_eq!(
        postgres.rows(seats).await,
        ["1 ayşe f f", "2 bora t t", "2 defne t f"]
    );
}

#[tokio::test]
async fn a_game_longer_than_one_read_is_archived_whole() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &[]).await;
    let rules = KosRules::default().with_quiet_turn_limit(2000);
    let setup = KosSetup::default().with_rules(rules);
    let mut state = service.a.create(kos("g", 2).with_kos(setup)).await;
    while state.version < 2100 {
        let waive = turn(&state).unwrap().legal_moves.len().saturating_sub(1);
        state = service.a.play("g", &state, waive).await.unwrap().state;
    }
    service.a.abort("g").await;
    let log = service.a.log("g").await;
    until("it is archived", async || service.redis().is_expiring("g")).await;
    service.redis().hasten_expiry(&["g".into()]);
    assert_eq!(service.b.log("g").await, log);
}
