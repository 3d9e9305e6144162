//! What bounds a `PlayGame` stream, and what ends it.

use futures_util::{SinkExt, StreamExt, TryStreamExt};
use meydan::v1::play_game_request::Kind;
use meydan::v1::*;
use tokio_tungstenite::tungstenite::Message;
use tonic::transport::Endpoint;

use crate::play_streams::{Way, both_ways};
use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

both_ways!(
    a_flood_is_refused_as_calls_would_be_and_then_ends_its_stream,
    a_client_that_sends_and_never_reads_is_cut_off_and_holds_up_nobody,
    a_request_that_is_too_large_ends_the_stream_and_names_the_limit,
    a_stream_ends_with_its_token_its_connections_age_and_its_replica,
    a_stream_counts_against_the_limits_on_streams_and_connections,
);

async fn with_key(flags: &[&str]) -> (Replica, tempfile::NamedTempFile) {
    let secret = file(SECRET);
    let replica = Replica::start(&[&["--jwt-secret-file", path(&secret)], flags].concat()).await;
    let backend = replica.client().with_token(&backend_token());
    backend.create(mangala("g")).await;
    (replica, secret)
}

async fn a_flood_is_refused_as_calls_would_be_and_then_ends_its_stream(way: Way) {
    let (replica, _secret) = with_key(&["--max-calls-per-player", "1"]).await;
    let mut play = way
        .join_with(&replica, &sign(&claims("bora", 600)))
        .await
        .unwrap();
    let limit = eventually("a request is past the limit", async || {
        let failure = play.ask(sowing(1, "")).await.failure;
        failure.filter(|failure| failure.reason() == ErrorReason::LimitReached)
    });
    assert!(limit.await.retry_delay.is_some());
    // Heartbeats count too, though they get no answer.
    for _ in 0..5000 {
        play.send(None).await;
    }
    let (answers, ending) = play.finish().await;
    assert_eq!((answers, reason(ending)), (0, "LIMIT_REACHED".into()));
}

async fn a_client_that_sends_and_never_reads_is_cut_off_and_holds_up_nobody(way: Way) {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let replica = &meydan.replicas[0];
    meydan.a.create(mangala("g")).await;
    // As through a proxy, the other calls share the connection.
    let endpoint = Endpoint::from_shared(format!("http://{}", replica.address())).unwrap();
    let shared = Client::on(endpoint.initial_stream_window_size(1024));
    let mut deaf = match way {
        Way::Grpc => Play::over_grpc(&shared, Kind::Watch(watch_as("g", "bora")))
            .await
            .unwrap(),
        Way::WebSocket => way.join(replica, "bora").await,
    };
    // Each is refused for its id, which its answer repeats.
    let flood = async {
        while deaf.send(Some(sowing(1, &"x".repeat(30_000)))).await {}
        std::future::pending().await
    };
    let is_cut_off = until("the stream has ended", async || {
        shared.state("g").await;
        replica.metric("meydan_open_streams").await == 0.0
    });
    tokio::select! {
        () = flood => {}
        () = is_cut_off => {}
    }
    assert_eq!(
        shared
            .make_move(sow("g", "ayşe", 1))
            .await
            .unwrap()
            .state
            .version,
        2
    );
}

async fn a_request_that_is_too_large_ends_the_stream_and_names_the_limit(way: Way) {
    let replica = Replica::start(&["--max-request-bytes", "1000"]).await;
    replica.client().create(mangala("g")).await;
    let mut play = way.join(&replica, "ayşe").await;
    play.send(Some(sowing(1, &"x".repeat(20_000)))).await;
    let ending = play.finish().await.1;
    let message = ending.as_ref().unwrap_err().message();
    assert_eq!(message, "request: must be at most 1000 bytes");
    assert_eq!(reason(ending), "INVALID_FIELD");
}

async fn a_stream_ends_with_its_token_its_connections_age_and_its_replica(way: Way) {
    let (mut replica, _secret) = with_key(&["--shutdown-timeout", "5m"]).await;
    let (aging, _secret) = with_key(&["--max-connection-age", "1s"]).await;
    let [brief, lasting] = [4, 600].map(|seconds| sign(&claims("ayşe", seconds)));
    let mut expiring = way.join_with(&replica, &brief).await.unwrap();
    let mut stopped = way.join_with(&replica, &lasting).await.unwrap();
    let mut old = way.join_with(&aging, &lasting).await.unwrap();
    assert_eq!(reason(old.finish().await.1), "SHUTTING_DOWN");
    assert_eq!(reason(expiring.finish().await.1), "TOKEN_EXPIRED");
    replica.process.signal("TERM");
    assert_eq!(reason(stopped.finish().await.1), "SHUTTING_DOWN");
    drop((stopped, expiring));
    assert!(replica.exit_status().await.success());
}

async fn a_stream_counts_against_the_limits_on_streams_and_connections(way: Way) {
    for limit in ["--max-streams-per-player", "--max-connections"] {
        let (replica, _secret) = with_key(&[limit, "1"]).await;
        let token = sign(&claims("ayşe", 600));
        let join = async || way.join_with(&replica, &token).await.ok();
        let first = eventually("there is room", join).await;
        assert_eq!(
            reason(way.join_with(&replica, &token).await),
            "LIMIT_REACHED"
        );
        drop(first);
        eventually("there is room again", join).await;
    }
}

#[tokio::test]
async fn a_websocket_stays_while_it_answers_pings_and_ends_if_it_floods_them() {
    let replica = Replica::start(&["--keepalive", "200ms", "--keepalive-timeout", "5s"]).await;
    replica.client().create(mangala("g")).await;
    let address = replica.address();
    let open = async || websocket(&address, "GameService/WatchGame", None, watch_as("g", "")).await;
    let (mut awake, _frozen) = (open().await, open().await);
    let open_streams = async || replica.metric("meydan_open_streams").await;
    until("both are open", async || open_streams().await == 2.0).await;
    tokio::select! {
        () = async { while awake.next().await.is_some() {} } => panic!("it was closed"),
        () = until("the frozen one has gone", async || open_streams().await == 1.0) => {}
    }
    for _ in 0..1000 {
        awake.feed(Message::Pong(Default::default())).await.unwrap();
    }
    awake.flush().await.unwrap();
    let ending = responses::<()>(awake).try_collect::<Vec<_>>();
    assert_eq!(reason(in_time(ending).await), "LIMIT_REACHED");
}
