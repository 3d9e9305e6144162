//! Reading is charged by what it costs, and never takes the room that play needs.

use futures_util::future::join_all;
use futures_util::stream::{FuturesUnordered, StreamExt};
use meydan::v1::{ListEventsRequest, ListGamesRequest};
use tonic::transport::Endpoint;

use crate::limits::{assert_limited, with_tokens};
use crate::support::*;

async fn create_group(backend: &Client, group: &str, size: usize) {
    let game = |n| mangala(&format!("{group}{n}")).with_group(group);
    join_all((0..size).map(|n| backend.create(game(n)))).await;
}

#[tokio::test]
async fn a_few_costly_reads_use_up_a_players_reading_and_none_of_their_moves() {
    let (replica, caller) = with_tokens(&["--max-calls-per-player", "2"]).await;
    let backend = caller(&replica, &["--backend"]);
    create_group(&backend, "private", 200).await;
    backend.create_long("long", 1000).await;
    let [ayse, bora, can, defne] =
        ["ayşe", "bora", "can", "defne"].map(|name| caller(&replica, &["--player", name]));

    // Each would be allowed 20 calls at once, if they were only counted.
    let hidden = ListGamesRequest::default().with_group("private");
    can.games().list_games(hidden).await.unwrap();
    defne.follow(of_group("private")).await.unwrap();
    let with_states = ListEventsRequest::default()
        .with_game_id("long")
        .with_with_states(true);
    ayse.games().list_events(with_states).await.unwrap();
    for spent in [&ayse, &can, &defne] {
        assert_limited(spent.list_all("", 1).await, "read by this player");
    }
    bora.try_log("private0").await.unwrap();
    // If it waited for credit, each page would take five seconds, and all of them longer than a test waits.
    backend.create_long("long", 4000).await;
    let mut own_game = ayse.resume("long", Some(0), 0).await.unwrap();
    in_time(own_game.state_where(|state| state.version == 4000)).await;
    ayse.make_move(sow("long", "ayşe", 1)).await.unwrap();
}

#[tokio::test]
async fn a_player_without_credit_has_no_more_logs_unpacked() {
    let (redis, postgres) = (Redis::start(), Postgres::start());
    let stores = [
        "--redis-url",
        &redis.url(),
        "--archive-url",
        &postgres.url(),
    ];
    let flags = [
        &stores[..],
        &["--retention", "1ms", "--max-calls-per-player", "1"],
    ]
    .concat();
    let (replica, caller) = with_tokens(&flags).await;
    let backend = caller(&replica, &["--backend"]);
    backend.create_ended(mangala("g")).await;
    until("it has left Redis", async || {
        redis.keys("*}:game:*").is_empty()
    })
    .await;
    backend.create_long("long", 1000).await;
    let ayse = caller(&replica, &["--player", "ayşe"]);
    let page = ListEventsRequest::default().with_game_id("long");
    ayse.games().list_events(page).await.unwrap();
    assert_limited(ayse.resume("g", Some(0), 0).await, "read by this player");
}

#[tokio::test]
async fn spectators_leave_streams_to_players_and_their_refusal_is_no_outage() {
    let (replica, caller) = with_tokens(&["--max-streams", "4"]).await;
    let game = mangala("g").with_group("round").with_allow_spectators(true);
    caller(&replica, &["--backend"]).create(game).await;
    let [can, defne, ayse] =
        ["can", "defne", "ayşe"].map(|name| caller(&replica, &["--player", name]));
    let _held = [
        can.watch("g").await,
        can.watch("g").await,
        defne.watch("g").await,
    ];
    assert_limited(
        defne.follow(of_group("round")).await,
        "streams on this replica",
    );
    assert_limited(defne.resume("g", None, 0).await, "spectators");
    let _playing = ayse.watch("g").await;
    assert_eq!(replica.metric("meydan_turned_away_total").await, 0.0);
}

#[tokio::test]
async fn reads_in_flight_leave_room_for_a_move_and_their_refusal_is_no_outage() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let replica = Replica::start(&["--redis-url", &proxy.url, "--max-calls-in-flight", "8"]).await;
    let client = replica.client();
    client.create(mangala("g")).await;
    proxy.stall(true);
    let mut reads: FuturesUnordered<_> = (0..40).map(|_| client.try_log("g")).collect();
    for _ in 6..40 {
        assert_limited(reads.next().await.unwrap(), "calls in flight");
    }
    // The last read is refused after the move has been let in.
    let (moved, ()) = tokio::join!(client.make_move(sow("g", "ayşe", 1)), async {
        assert_limited(client.try_log("g").await, "calls in flight");
        proxy.stall(false);
    });
    moved.unwrap();
    assert_eq!(replica.metric("meydan_turned_away_total").await, 0.0);
}

#[tokio::test]
async fn one_player_leaves_followed_games_to_others() {
    let (replica, caller) = with_tokens(&["--max-followed-games", "40"]).await;
    let backend = caller(&replica, &["--backend"]);
    create_group(&backend, "first", 20).await;
    create_group(&backend, "second", 10).await;
    create_group(&backend, "third", 10).await;
    let [can, defne] = ["can", "defne"].map(|name| caller(&replica, &["--player", name]));
    let mut first = can.follow(of_group("first")).await.unwrap();
    assert_limited(can.follow(of_group("second")).await, "for this player");
    let _second = eventually("the refused list has gone", async || {
        defne.follow(of_group("second")).await.ok()
    })
    .await;
    assert_limited(defne.follow(of_group("third")).await, "on this replica");
    let third = eventually("the refused list has gone", async || {
        backend.follow(of_group("third")).await.ok()
    })
    .await;
    drop(third);

    backend
        .create(mangala("one-more").with_group("first"))
        .await;
    let ending = eventually("the stream fails", async || {
        first.stream.message().await.err()
    });
    assert_limited::<()>(Err(ending.await), "followed games");
}

#[tokio::test]
async fn answers_that_a_player_never_reads_are_bounded() {
    let (replica, caller) = with_tokens(&["--max-calls-per-player", "100000"]).await;
    let backend = caller(&replica, &["--backend"]);
    let labels = || (0..16).map(|n| (n.to_string(), "x".repeat(256))).collect();
    let game = |n: usize| edited(mangala(&n.to_string()), |game| game.labels = labels());
    join_all((0..100).map(|n| backend.create(game(n)))).await;
    let ayse = caller(&replica, &["--player", "ayşe"]);
    let endpoint = Endpoint::from_shared(format!("http://{}", replica.address())).unwrap();
    let deaf = ayse.moved_to(endpoint.initial_stream_window_size(1));

    let page = ListGamesRequest::default().with_page_size(100);
    let mut unread = Vec::new();
    let refusal = loop {
        match deaf
            .call_without_reading::<()>("GameService/ListGames", page.clone())
            .await
        {
            Ok(answer) => unread.push(answer),
            refusal => break refusal,
        }
        assert!(unread.len() < 40, "16 MiB are 38 pages");
    };
    assert_limited(refusal, "has not read");
    ayse.make_move(sow("0", "ayşe", 1)).await.unwrap();
    drop(unread);
    until("she may read again", async || {
        ayse.try_log("0").await.is_ok()
    })
    .await;
}
