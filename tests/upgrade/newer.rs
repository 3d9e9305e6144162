//! The released build does no harm to anything in format 2, and none of it holds that build up.
//! Each feature that raises a game to format 2 belongs in `leave_newer_games`.

use std::collections::BTreeMap;

use meydan::proto::*;
use sha2::{Digest, Sha256};

use crate::Build;
use crate::support::*;

/// Field 1999, which no record has, with the value 7.
const UNKNOWN_FIELD: &[u8] = &[0xf8, 0x7c, 7];
/// More than the released build's claim can skip.
const OVERDUE_GAMES: usize = 1100;

/// Ids that all lie in one partition.
fn neighbours(name: &str) -> impl Iterator<Item = String> {
    let ids = (0..).map(move |number| format!("{name}{number}"));
    ids.filter(|id| Sha256::digest(id)[0] % 64 == 0)
}

fn id_of(name: &str) -> String {
    neighbours(name).next().unwrap()
}

/// Gives games a field from a later build, and puts them in format 2 and its queues.
fn plant_newer_field(redis: &Redis, ids: &[String]) {
    const PLANT: &str = "
        local partition, field = ARGV[1], ARGV[2]
        for _, id in ipairs({unpack(ARGV, 3)}) do
          local game = partition .. 'game:' .. id
          local record, state = unpack(redis.call('HMGET', game, 'game', 'state'))
          redis.call('HSET', game, 'format', 2, 'game', record .. field, 'state', state .. field)
          for _, queue in ipairs({'due', 'bots'}) do
            local due = redis.call('ZSCORE', partition .. queue, id)
            if due then
              redis.call('ZREM', partition .. queue, id)
              redis.call('ZADD', partition .. queue .. ':2', due, id)
            end
          end
        end";
    let partition = redis.partition_key("", &ids[0]);
    redis
        .call::<()>(("EVAL", PLANT, 0, partition, UNKNOWN_FIELD, ids))
        .unwrap();
}

/// Has this build write to games of format 2, and leave one at each stage. Gives their ids, or
/// `None` if the machine was so busy that a game got past its stage.
async fn leave_newer_games(redis: &Redis) -> Option<Vec<String>> {
    let replica = Build::Current.start(redis, &["--bot-delay", "1s"]).await;
    let client = replica.client();
    client.subscribe("s", 1000).await;
    let ids = [
        "running",
        "published",
        "unpublished",
        "deadline",
        "bot",
        "grouped",
        "tracked",
        "banked",
        "paused",
        "expert",
    ]
    .map(id_of);
    let [
        running,
        published,
        unpublished,
        deadline,
        against_bot,
        grouped,
        tracked,
        banked,
        paused,
        against_expert,
    ] = &ids;
    let mut request = in_v1(mangala(against_expert));
    request.seats[1] = meydan::v1::Seat::default().with_bot(meydan::v1::BotLevel::Expert);
    client.create_v1(request).await;
    client
        .create_v1(in_v1(mangala(banked)).with_clock(chess_clock(3600)))
        .await;
    client.create(mangala(paused)).await;
    client
        .rule(paused, Ruling::Pause { seconds: 3600 })
        .await
        .unwrap();
    client
        .create_v1(in_v1(mangala(grouped)).with_group("round"))
        .await;
    let request = in_v1(mangala(tracked)).with_presence(absence_limit(3600));
    client
        .create_v1(request.with_notifications(without_delay()))
        .await;
    for id in [running, published, unpublished] {
        client.create(kos(id, 2)).await;
    }
    let mut request = one_move_mangala(against_bot);
    request.setup = Some(create_game_request::Setup::Mangala(mangala_position(
        [1, 0, 0, 0, 0, 0, 20],
        [0, 0, 0, 0, 0, 1, 20],
    )));
    request.seats[1] = bot(BotLevel::Easy);
    client.create(request).await;
    plant_newer_field(
        redis,
        &[running, published, unpublished, against_bot].map(String::clone),
    );

    client
        .games()
        .throw_sticks(throw(running, "ayşe"))
        .await
        .unwrap();
    client.abort(published).await;
    until("it is published", async || {
        redis.scheduled("outbox:2", published).is_none()
    })
    .await;
    redis.run::<()>("ACL SETUSER default -xadd");
    client.abort(unpublished).await;
    client.make_move(sow(against_bot, "ayşe", 1)).await.unwrap();
    client
        .create(timed(
            mangala(deadline),
            TimeControl {
                forfeit_after: 1,
                ..clock(1000)
            },
        ))
        .await;
    drop(replica);
    plant_newer_field(redis, std::slice::from_ref(deadline));
    redis.run::<()>("ACL SETUSER default +xadd");
    let has_waited = redis.version_of(deadline) == 1 && redis.version_of(against_bot) == 2;
    if !has_waited {
        return None;
    }
    for (queue, id) in [
        ("due:2", running),
        ("due:2", deadline),
        ("due:2", grouped),
        ("due:2", banked),
        ("due:2", paused),
        ("checks:2", tracked),
        ("bots:2", against_bot),
        ("outbox:2", unpublished),
    ] {
        assert!(
            redis.scheduled(queue, id).is_some(),
            "{id} is not in {queue}"
        );
    }
    Some(ids.into())
}

/// Every byte of those games, and of format 2's queues.
fn contents(redis: &Redis, ids: &[String]) -> BTreeMap<String, Vec<Vec<u8>>> {
    let of_games = ids.iter().flat_map(|id| redis.keys(&format!("*}}:*:{id}")));
    let keys = of_games.chain(redis.keys("*}:*:2"));
    // The order of a hash's fields can change without a write.
    let parts = |key: &String| match redis.call::<BTreeMap<Vec<u8>, Vec<u8>>>(("HGETALL", key)) {
        Ok(fields) => fields.into_iter().flat_map(<[_; 2]>::from).collect(),
        Err(_) => vec![redis.call(("DUMP", key)).unwrap()],
    };
    keys.map(|key| (key.clone(), parts(&key))).collect()
}

#[tokio::test]
async fn the_released_build_leaves_newer_games_and_results_whole() {
    let (redis, ids) = eventually("a game is left at each stage", async || {
        let redis = Redis::start();
        let ids = leave_newer_games(&redis).await?;
        Some((redis, ids))
    })
    .await;
    let before = contents(&redis, &ids);
    let last_due = ids
        .iter()
        .flat_map(|id| ["due:2", "bots:2", "outbox:2"].map(|queue| (queue, id)));
    let last_due = last_due
        .filter(|(_, id)| ids[1..5].contains(id))
        .filter_map(|(queue, id)| redis.scheduled(queue, id));
    let last_due = last_due.max().unwrap();

    let released = Build::Released.start(&redis, &["--retention", "1ms"]).await;
    let client = released.client();
    for id in &ids {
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
    // A later timeout beside them shows that the sweep has been past, and its result the consumer.
    until("all are overdue", async || redis.time() > last_due).await;
    let control = id_of("control");
    client
        .create(timed(
            mangala(&control),
            TimeControl {
                forfeit_after: 1,
                ..clock(100)
            },
        ))
        .await;
    let delivered = client
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&[&control])
        .await;
    assert!(delivered.iter().all(|result| game_of(result) == control));
    client.ack("s", &delivered).await.unwrap();
    assert_eq!(contents(&redis, &ids), before);
    drop(released);

    let current = Build::Current.start(&redis, &[]).await;
    assert_eq!(
        current
            .client()
            .follow(of_group("round"))
            .await
            .unwrap()
            .catch_up()
            .await,
        [&ids[5]]
    );
    assert_eq!(
        current.client().inbox(0).await.unwrap().take(2).await.len(),
        2
    );
    for id in ids[..1].iter().chain(&ids[5..]) {
        current.client().resign(id, "ayşe").await.unwrap();
    }
    let names: Vec<&str> = ids.iter().map(String::as_str).collect();
    current
        .client()
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&names)
        .await;
    let planted = &ids[..5];
    for id in planted {
        let (format, state): (u32, Vec<u8>) =
            redis.run(&format!("HMGET {} format state", redis.key_of("game", id)));
        assert!(format == 2 && state.ends_with(UNKNOWN_FIELD), "{id}");
    }
    current.client().erase("ayşe").await.unwrap();
    for id in planted {
        let game: Vec<u8> = redis.run(&format!("HGET {} game", redis.key_of("game", id)));
        assert!(
            game.ends_with(UNKNOWN_FIELD) && !String::from_utf8_lossy(&game).contains("ayşe"),
            "{id}"
        );
    }
}

#[tokio::test]
async fn no_number_of_overdue_newer_games_holds_up_the_released_builds_timeouts() {
    let redis = Redis::start();
    let ids: Vec<String> = neighbours("newer").take(OVERDUE_GAMES).collect();
    let creator = Build::Current.start(&redis, &[]).await;
    let client = creator.client();
    for id in &ids {
        client.create(mangala(id)).await;
    }
    plant_newer_field(&redis, &ids);
    // This build's own commits now choose the queues, whose times are then brought forward.
    for id in &ids {
        client.make_move(sow(id, "ayşe", 1)).await.unwrap();
    }
    drop(creator);
    for queue in redis.keys("*}:due*") {
        redis.run::<()>(&format!("ZUNIONSTORE {queue} 1 {queue} WEIGHTS 0"));
    }

    let released = Build::Released.start(&redis, &[]).await;
    let id = id_of("control");
    released
        .client()
        .create(timed(
            mangala(&id),
            TimeControl {
                forfeit_after: 1,
                ..clock(100)
            },
        ))
        .await;
    assert_eq!(
        released
            .client()
            .watch(&id)
            .await
            .rest()
            .await
            .last()
            .unwrap()
            .actor(),
        Actor::Clock
    );
}

#[tokio::test]
async fn turns_that_the_released_build_served_are_counted_too() {
    let redis = Redis::start();
    let (released, current) = (
        Build::Released.start(&redis, &[]).await,
        Build::Current.start(&redis, &[]).await,
    );
    let (old, new) = (released.client(), current.client());
    let own_turns = |state: meydan::v1::GameState| [0, 1].map(|seat| state.seats[seat].own_turns);
    new.create(mangala("g")).await;
    let mut visit = new.visit("g", "").await.unwrap();
    old.make_move(sow("g", "ayşe", 1)).await.unwrap();
    assert_eq!(
        own_turns(visit.state_where(|state| state.version == 2).await),
        [1, 0]
    );
    new.make_move(sow("g", "bora", 1)).await.unwrap();
    old.make_move(sow("g", "ayşe", 2)).await.unwrap();
    assert_eq!(own_turns(new.state_v1("g").await), [2, 1]);
}
