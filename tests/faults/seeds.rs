//! With `--wait-replicas`, a seed stays secret for as long as its game's ending could be lost.

use futures_util::future::join_all;
use meydan::v1::game_event::Kind;
use meydan::v1::*;

use crate::support::*;

async fn start() -> (Deployment, Redis) {
    let primary = Redis::primary();
    let standby = primary.add_replica().await;
    let flags = ["--wait-replicas", "1", "--heartbeat", "100ms"];
    (Deployment::on(primary, &flags).await, standby)
}

#[tokio::test]
async fn nothing_reveals_a_seed_until_the_ending_is_replicated() {
    let (meydan, standby) = start().await;
    meydan.a.subscribe("s", 1000).await;
    let start = meydan.a.create(kos("g", 2)).await;
    let thrown = meydan.a.play("g", &start, 0).await.unwrap().state;
    let mut watchers = Vec::new();
    for client in [&meydan.a, &meydan.b] {
        watchers.push(client.resume("g", Some(thrown.version), 0).await.unwrap());
    }

    standby.process.signal("STOP");
    assert_eq!(
        reason(meydan.a.resign("g", "bora").await),
        "STORE_UNAVAILABLE"
    );
    assert_eq!(meydan.redis().version_of("g"), thrown.version + 1);

    let client = &meydan.b;
    let events = ListEventsRequest::default().with_game_id("g");
    let games = ListGamesRequest::default().with_player_id("ayşe");
    let answers = tokio::join!(
        async { client.get("g").await.map(drop) },
        async { client.resume("g", None, 0).await.map(drop) },
        async { client.resume("g", Some(0), 0).await.map(drop) },
        async { client.games().list_events(events).await.map(drop) },
        async { client.games().list_games(games).await.map(drop) },
        async { client.games().create_game(kos("g", 2)).await.map(drop) },
        async { client.play("g", &start, 0).await.map(drop) },
        async { client.resign("g", "bora").await.map(drop) },
    );
    for (index, answer) in <[_; 8]>::from(answers).into_iter().enumerate() {
        assert!(answer.is_err(), "call {index} was answered");
        assert_eq!(reason(answer), "STORE_UNAVAILABLE");
    }
    let now = meydan.redis().time();
    for watch in &mut watchers {
        loop {
            let message = watch.next().await;
            assert_eq!(message.events, []);
            if time(message.server_time) > now {
                break;
            }
        }
    }
    assert_eq!(meydan.a.backlog("s").await, 0);

    standby.process.signal("CONT");
    let seed = kos("g", 2).seed;
    for watch in &mut watchers {
        let ending = watch.rest().await.pop().unwrap().kind;
        assert!(matches!(ending, Some(Kind::GameEnded(outcome)) if outcome.seed == seed));
    }
    let result = client
        .consume("s", 0)
        .await
        .unwrap()
        .take(1)
        .await
        .remove(0);
    assert_eq!(result.outcome.unwrap().seed, seed);
}

#[tokio::test]
async fn a_watcher_is_not_told_the_seed_of_an_ending_that_is_not_replicated() {
    let (meydan, standby) = start().await;
    meydan.a.create(kos("g", 2)).await;
    let mut watch = meydan.b.resume("g", Some(1), 0).await.unwrap();
    let channels = || meydan.redis().run::<Vec<String>>("PUBSUB CHANNELS");
    until("the replica has subscribed", async || channels().len() == 1).await;

    standby.run::<()>("REPLICAOF NO ONE");
    assert_eq!(
        reason(meydan.a.resign("g", "bora").await),
        "STORE_UNAVAILABLE"
    );
    meydan
        .redis()
        .run::<()>(&format!("REPLICAOF 127.0.0.1 {}", standby.port.number));
    until("the ending is lost", async || {
        meydan.redis().info("master_link_status") == "up"
    })
    .await;
    meydan.redis().run::<()>("REPLICAOF NO ONE");

    let state = eventually("Redis is back", async || meydan.b.get("g").await.ok()).await;
    assert!(turn(&state.state.unwrap()).is_some());
    let now = meydan.redis().time();
    while let message = watch.next().await
        && time(message.server_time) <= now
    {
        assert_eq!(message.events, []);
    }
}

#[tokio::test]
async fn only_games_whose_ending_is_safe_can_be_read_while_redis_lacks_its_replica() {
    let (meydan, standby) = start().await;
    meydan.a.create(kos("old", 2)).await;
    meydan.a.abort("old").await;
    until("its result is out", async || {
        meydan.redis().scheduled("outbox:2", "old").is_none()
    })
    .await;
    meydan.a.create(mangala("seedless")).await;

    standby.process.signal("STOP");
    assert_eq!(
        reason(meydan.a.resign("seedless", "bora").await),
        "STORE_UNAVAILABLE"
    );
    assert!(outcome(&meydan.b.state("old").await).is_some());
    assert_eq!(reason(meydan.b.get("seedless").await), "STORE_UNAVAILABLE");
}

#[tokio::test]
async fn the_watchers_of_an_ending_share_one_wait_for_its_replication() {
    let (meydan, _standby) = start().await;
    meydan.a.create(kos("g", 2)).await;
    // The game then stays unretired, so only a wait can show that its ending is safe.
    meydan.redis().run::<()>("ACL SETUSER default -xadd");
    let mut watchers = join_all((0..300).map(|_| meydan.b.watch("g"))).await;
    meydan.a.resign("g", "bora").await.unwrap();
    for log in join_all(watchers.iter_mut().map(Watch::rest)).await {
        assert_eq!(log.len(), 2);
    }
    let asked = meydan.replicas[1]
        .metric(r#"meydan_redis_seconds_count{operation="is_retired"}"#)
        .await;
    assert!((1.0..10.0).contains(&asked), "{asked}");
}

#[tokio::test]
async fn an_ending_is_not_archived_until_it_is_replicated() {
    let (primary, postgres) = (Redis::primary(), Postgres::start());
    let standby = primary.add_replica().await;
    let flags = ["--wait-replicas", "1", "--archive-url", &postgres.url()];
    let meydan = Deployment::on(primary, &flags).await;
    meydan.a.create(kos("g", 2)).await;
    meydan.a.list_all("bora", 1).await.unwrap();

    standby.process.signal("STOP");
    assert!(meydan.a.resign("g", "bora").await.is_err());
    // A replica that can't reach Redis's replicas does not sweep, so the game is held by hand.
    meydan.redis().run::<()>(&format!(
        "ZADD {} 0 g",
        meydan.redis().partition_key("held:1", "g")
    ));
    let has_tried = async || {
        meydan
            .replicas
            .iter()
            .any(|replica| replica.log().contains("cannot archive"))
    };
    until("a replica has tried", has_tried).await;
    assert_eq!(postgres.archived().await, [""; 0]);

    standby.process.signal("CONT");
    until("it is archived", async || {
        postgres.archived().await == ["g"]
    })
    .await;
}
