//! The released build serves a game until that is raised to format 3, and then does it no harm.
//! Each feature that raises a game to format 3 belongs here.

use std::collections::BTreeMap;
use std::time::SystemTime;

use meydan::v1::*;

use crate::Build;
use crate::support::*;

/// A waive limit that its creator chose raises a game at once.
fn newer(id: &str) -> CreateGameRequest {
    let rules = KosRules::default().with_waive_limit(7_u32);
    rated_kos(id).with_kos(KosSetup::default().with_rules(rules))
}

fn format_of(redis: &Redis, id: &str) -> u32 {
    redis.run(&format!("HGET {} format", redis.key_of("game", id)))
}

/// Every byte of those games, and of format 3's queues.
fn contents(redis: &Redis, ids: &[&str]) -> BTreeMap<String, Vec<Vec<u8>>> {
    let of_games = ids.iter().flat_map(|id| redis.keys(&format!("*}}:*:{id}")));
    let keys = of_games.chain(redis.keys("*}:*:3"));
    // The order of a hash's fields can change without a write.
    let parts = |key: &String| match redis.call::<BTreeMap<Vec<u8>, Vec<u8>>>(("HGETALL", key)) {
        Ok(fields) => fields.into_iter().flat_map(<[_; 2]>::from).collect(),
        Err(_) => vec![redis.call(("DUMP", key)).unwrap()],
    };
    keys.map(|key| (key.clone(), parts(&key))).collect()
}

#[tokio::test]
async fn the_released_build_leaves_newer_games_and_results_whole() {
    let redis = Redis::start();
    let current = Build::Current.start(&redis, &["--bot-delay", "1h"]).await;
    let client = current.client();
    client.subscribe("s", 1000).await;
    client.create(newer("published")).await;
    client.abort("published").await;
    until("it is published", async || redis.is_expiring("published")).await;
    redis.run::<()>("ACL SETUSER default -xadd");
    let mut against_bot = newer("bot");
    against_bot.seats[0] = Seat::default().with_bot(BotLevel::Easy);
    for request in [
        newer("unpublished"),
        newer("timed").with_clock(chess_clock(3600)),
        newer("tracked").with_presence(absence_limit(3600)),
        against_bot,
    ] {
        client.create(request).await;
    }
    client.abort("unpublished").await;
    drop(current);
    redis.run::<()>("ACL SETUSER default +xadd");
    for (queue, id) in [
        ("outbox:3", "unpublished"),
        ("due:3", "timed"),
        ("checks:3", "tracked"),
        ("bots:3", "bot"),
    ] {
        assert!(
            redis.scheduled(queue, id).is_some(),
            "{id} is not in {queue}"
        );
        let queue = redis.partition_key(queue, id);
        redis.run::<()>(&format!("ZADD {queue} 0 {id}"));
    }
    let ids = ["published", "unpublished", "timed", "tracked", "bot"];
    let before = contents(&redis, &ids);

    let released = Build::Released.start(&redis, &["--retention", "1ms"]).await;
    let client = released.client();
    for id in ids {
        assert_eq!(reason(client.get(id).await), "STORE_UNAVAILABLE");
        assert_eq!(
            reason(client.resume(id, Some(0), 0).await),
            "STORE_UNAVAILABLE"
        );
        assert_eq!(reason(client.resign(id, "ayşe").await), "STORE_UNAVAILABLE");
        assert_eq!(
            reason(client.games().create_game(mangala(id)).await),
            "STORE_UNAVAILABLE"
        );
    }
    client.outlast(SystemTime::now()).await;
    let delivered = client.consume("s", 0).await.unwrap().take(1).await;
    assert!(
        delivered
            .iter()
            .all(|result| !ids.contains(&game_of(result)))
    );
    assert_eq!(contents(&redis, &ids), before);
    drop(released);

    let current = Build::Current.start(&redis, &[]).await;
    for id in &ids[2..] {
        current.client().resign(id, "bora").await.unwrap();
    }
    current
        .client()
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&ids)
        .await;
}

#[tokio::test]
async fn a_rated_game_is_raised_near_its_waive_limit_and_its_players_presence_goes_on() {
    let redis = Redis::start();
    let (released, current) = (
        Build::Released.start(&redis, &[]).await,
        Build::Current.start(&redis, &[]).await,
    );
    let (old, new) = (released.client(), current.client());
    new.create(rated_kos("g").with_presence(absence_limit(3600)))
        .await;
    let mut cut_off = old.visit("g", "ayşe").await.unwrap();
    old.play("g", &new.state("g").await, 0).await.unwrap();
    assert_eq!(format_of(&redis, "g"), 2);

    let state = new.waive_while_allowed("g").await;
    assert_eq!(format_of(&redis, "g"), 3);
    assert_eq!(reason(old.play("g", &state, 0).await), "STORE_UNAVAILABLE");
    assert!(
        redis.scheduled("checks:2", "g").is_none() && redis.scheduled("checks:3", "g").is_some()
    );
    eventually("the stream fails", async || cut_off.message().await.err()).await;
    until("the released build has dropped the game", async || {
        redis.keys("*:guests:*").is_empty()
    })
    .await;

    drop(new.visit("g", "ayşe").await.unwrap());
    until("ayşe is absent", async || new.absent("g").await == [1, 2]).await;
}

#[tokio::test]
async fn blitz_raises_a_game_when_it_is_asked_for_and_lag_only_when_it_first_counts() {
    let redis = Redis::start();
    let (released, current) = (
        Build::Released.start(&redis, &[]).await,
        Build::Current.start(&redis, &[]).await,
    );
    let (old, new) = (released.client(), current.client());
    for request in [
        mangala("abort").with_allow_abort(true),
        mangala("limit").with_clock(chess_clock(3600).with_first_move_limit(ms(600_000))),
        mangala("opening").with_mangala(MangalaSetup::default().with_balanced_openings(true)),
    ] {
        let id = request.game_id.clone();
        new.create(request).await;
        assert_eq!(reason(old.get(&id).await), "STORE_UNAVAILABLE");
    }

    for (id, allowance, format) in [("none", 0, 2), ("some", 300, 3)] {
        let clock = chess_clock(3600).with_lag_allowance(ms(allowance));
        new.create(mangala(id).with_clock(clock)).await;
        let mut watch = old.watch(id).await;
        new.signal(id, "ayşe", 1).await.unwrap();
        old.make_move(sow(id, "ayşe", 1).with_think_time(ms(0)))
            .await
            .unwrap();
        while watch.events().await.last().unwrap().version < 2 {}
        new.make_move(sow(id, "bora", 1).with_think_time(ms(0)))
            .await
            .unwrap();
        assert_eq!(format_of(&redis, id), format);
        new.abort(id).await;
        verify(id, &current.address());
    }
}
