use meydan::v1::*;
use tonic::Code;

use crate::support::*;

#[tokio::test]
async fn one_corrupt_record_affects_only_its_own_game() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    let damages = [
        "HSET GAME state junk",
        "HSET GAME game junk",
        "HSET GAME head junk",
        "HSET GAME format junk",
        "HDEL GAME state",
        "SET GAME junk",
        "SET EVENTS junk",
        "DEL EVENTS",
    ];
    for (n, damage) in damages.iter().enumerate() {
        let id = format!("bad{n}");
        meydan.a.create(mangala(&id)).await;
        let redis = meydan.redis();
        let game = redis.key_of("game", &id);
        redis.run::<()>(
            &damage
                .replace("GAME", &game)
                .replace("EVENTS", &redis.key_of("events", &id)),
        );
        let due = redis.partition_key("due:2", &id);
        redis
            .call::<()>(("ZADD", &due, 0, &id, 0, "no such id", 0, "missing"))
            .unwrap();
    }
    meydan.replicas[1].restart().await;
    let client = meydan.replicas[1].client();
    for id in (0..damages.len()).map(|n| format!("bad{n}")) {
        let (code, reason, _) = refusal(client.make_move(sow(&id, "ayşe", 1)).await);
        assert_eq!(
            (code, &*reason),
            (Code::DataLoss, "GAME_UNREADABLE"),
            "{id}"
        );
        assert_eq!(
            refusal(client.resume(&id, Some(0), 0).await).0,
            Code::DataLoss,
            "{id}"
        );
    }

    client.subscribe("s", 1000).await;
    meydan
        .redis()
        .run::<()>("XADD meydan:{results}:stream 1-1 result junk");
    let good: Vec<String> = (0..64).map(|n| format!("good{n}")).collect();
    for id in &good {
        client
            .create(timed(mangala(id), clock(100).with_forfeit_after(1)))
            .await;
    }
    let good: Vec<&str> = good.iter().map(String::as_str).collect();
    let results = client
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&good)
        .await;
    assert!(results.iter().all(|result| good.contains(&game_of(result))));
    let request = ListGamesRequest::default()
        .with_player_id("ayşe")
        .with_page_size(100);
    assert_eq!(
        client
            .games()
            .list_games(request)
            .await
            .unwrap()
            .into_inner()
            .games
            .len(),
        64 + 2
    );
    let stray = |key: &String| {
        meydan
            .redis()
            .run::<Option<f64>>(&format!("ZSCORE {key} missing"))
            .is_some()
    };
    until("stray entries are dropped", async || {
        !meydan.redis().keys("*:due:2").iter().any(stray)
    })
    .await;
}

#[tokio::test]
async fn a_game_of_a_newer_format_is_left_alone() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let remembered = meydan.a.create(mangala("g")).await;
    let key = meydan.redis().key_of("game", "g");
    meydan.redis().run::<()>(&format!("HSET {key} format 99"));
    let stored = || meydan.redis().run::<Vec<u8>>(&format!("DUMP {key}"));
    let before = stored();
    for client in [&meydan.a, &meydan.b] {
        assert_eq!(
            reason(client.play("g", &remembered, 0).await),
            "STORE_UNAVAILABLE"
        );
        assert_eq!(
            reason(client.games().create_game(mangala("g")).await),
            "STORE_UNAVAILABLE"
        );
    }
    assert_eq!(stored(), before);
}

#[tokio::test]
async fn damage_to_an_index_neither_shortens_a_list_nor_repeats_a_result() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.subscribe("s", 1000).await;
    for id in ["first", "second"] {
        meydan.a.create(mangala(id)).await;
    }
    meydan.redis().run::<()>("ZADD meydan:games:ayşe 0 junk");
    let request = ListGamesRequest::default()
        .with_player_id("ayşe")
        .with_page_size(1);
    assert_ne!(
        meydan
            .a
            .games()
            .list_games(request)
            .await
            .unwrap()
            .into_inner()
            .next_page_token,
        ""
    );

    meydan.redis().run::<()>("SET meydan:running:bora junk");
    meydan.a.abort("first").await;
    let time_to_live = format!("TTL {}", meydan.redis().key_of("game", "first"));
    until("the game is retired", async || {
        meydan.redis().run::<i64>(&time_to_live) > 0
    })
    .await;
    assert_eq!(meydan.a.backlog("s").await, 1);
}

#[tokio::test]
async fn a_subscription_outlives_the_loss_of_the_results_stream() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.subscribe("s", 1000).await;
    meydan.redis().run::<()>("DEL meydan:{results}:stream");
    meydan.a.create(mangala("g")).await;
    meydan.a.abort("g").await;
    let mut stream = eventually("it is back", async || meydan.b.consume("s", 0).await.ok()).await;
    assert_eq!(game_of(&stream.take(1).await[0]), "g");
}
