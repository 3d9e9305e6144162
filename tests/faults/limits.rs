use futures_util::future::join_all;
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::support::*;

pub fn assert_limited<T: std::fmt::Debug>(result: Result<T, Status>, what: &str) {
    let status = result.unwrap_err();
    assert!(
        status.message().contains(what) && status.get_details_retry_info().is_some(),
        "{status:?}"
    );
    assert_eq!(
        (status.code(), &*reason::<()>(Err(status))),
        (Code::ResourceExhausted, "LIMIT_REACHED")
    );
}

#[tokio::test]
async fn streams_are_limited_by_connection_and_in_all() {
    let replica =
        Replica::start(&["--max-streams-per-connection", "2", "--max-streams", "3"]).await;
    let (first, second) = (replica.client(), replica.client());
    first.create(mangala("g")).await;
    let mut held = vec![first.watch("g").await, first.watch("g").await];
    assert_limited(
        first.resume("g", None, 0).await,
        "streams on this connection",
    );
    held.push(second.watch("g").await);
    assert_limited(second.resume("g", None, 0).await, "streams on this replica");
    first.make_move(sow("g", "ayşe", 1)).await.unwrap();
    held.remove(0);
    eventually("there is room again", async || {
        first.resume("g", None, 0).await.ok()
    })
    .await;
}

/// Gives a replica that takes tokens, and a way to call it as whoever those flags of `meydan token` name.
pub async fn with_tokens(
    flags: &[&str],
) -> (Replica, impl Fn(&Replica, &[&str]) -> Client + use<>) {
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, [7; 32]).unwrap();
    let key = ["--jwt-secret-file", secret.path().to_str().unwrap()];
    let replica = Replica::start(&[&key, flags].concat()).await;
    let caller = move |replica: &Replica, who: &[&str]| {
        let command = [
            "token",
            "--jwt-secret-file",
            secret.path().to_str().unwrap(),
        ];
        let token = meydan(&[&command, who].concat()).finish().stdout;
        let token = str::from_utf8(&token).unwrap().trim();
        replica.client().with_token(token)
    };
    (replica, caller)
}

#[tokio::test]
async fn one_player_cannot_fill_a_replica() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let flags = ["--redis-url", &proxy.url, "--max-calls-in-flight", "512"];
    let (replica, caller) = with_tokens(&flags).await;
    caller(&replica, &["--backend"]).create(mangala("g")).await;
    let greedy = caller(&replica, &["--player", "ayşe"]);
    proxy.stall(true);
    let mut calls: FuturesUnordered<_> = (0..300).map(|_| greedy.get("g")).collect();
    for _ in 128..300 {
        assert_limited(calls.next().await.unwrap(), "in flight from this player");
    }
    proxy.stall(false);
    assert!(calls.all(async |call| call.is_ok()).await);
    assert_eq!(replica.metric("meydan_turned_away_total").await, 0.0);
}

#[tokio::test]
async fn one_player_past_their_limits_does_not_affect_another() {
    let flags = [
        "--max-streams-per-player",
        "1",
        "--max-calls-per-player",
        "1",
    ];
    let (replica, caller) = with_tokens(&flags).await;
    let caller = |who: &[&str]| caller(&replica, who);
    let backend = caller(&["--backend"]);
    backend.create(mangala("g")).await;
    let _held = caller(&["--player", "ayşe"]).watch("g").await;
    let greedy = caller(&["--player", "ayşe", "--ttl", "2h"]);
    assert_limited(greedy.resume("g", None, 0).await, "streams for this player");
    let calls = join_all((0..100).map(|_| greedy.get("g"))).await;
    assert_limited(
        calls.into_iter().rfind(Result::is_err).unwrap(),
        "calls a second",
    );

    caller(&["--player", "bora"]).watch("g").await;
    assert!(
        join_all((0..100).map(|_| backend.get("g")))
            .await
            .iter()
            .all(Result::is_ok)
    );
}

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so_and_still_gets_health() {
    let replica = Replica::start(&["--max-connections", "1"]).await;
    let first = replica.client();
    first.create(mangala("g")).await;
    assert_limited(replica.client().get("g").await, "connections");
    assert!(replica.is_serving("").await && first.get("g").await.is_ok());
    drop(first);
    eventually("there is room again", async || {
        replica.client().get("g").await.ok()
    })
    .await;
}

#[tokio::test]
async fn calls_past_those_in_flight_are_refused_without_waiting_for_them() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let replica = Replica::start(&["--redis-url", &proxy.url, "--max-calls-in-flight", "4"]).await;
    let client = replica.client();
    client.create(mangala("g")).await;
    proxy.stall(true);
    let mut calls: FuturesUnordered<_> = (0..40).map(|_| client.get("g")).collect();
    for _ in 0..36 {
        assert_limited(calls.next().await.unwrap(), "calls in flight");
    }
    proxy.stall(false);
    assert!(calls.all(async |call| call.is_ok()).await);
}

#[tokio::test]
async fn a_connection_that_never_finishes_its_greeting_is_closed() {
    let replica = Replica::start(&["--handshake-timeout", "200ms"]).await;
    for greeting in ["", "PRI * HTTP/2", "POST / HTTP/1.1\r\nhost"] {
        let mut socket = TcpStream::connect(replica.address()).await.unwrap();
        socket.write_all(greeting.as_bytes()).await.unwrap();
        assert!(
            tokio::time::timeout(LONGEST_WAIT, socket.read_to_end(&mut Vec::new()))
                .await
                .is_ok()
        );
    }
}

#[tokio::test]
async fn streams_that_have_gone_leave_no_task_or_subscription() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let replica = &meydan.replicas[1];
    let tasks_at_start = replica.metric("meydan_tasks").await;
    for id in (0..20).map(|n| n.to_string()) {
        meydan.a.create(mangala(&id)).await;
        let client = replica.client();
        assert_eq!(
            join_all((0..100).map(|_| client.watch(&id))).await.len(),
            100
        );
    }
    until("all is as it was", async || {
        meydan.redis().run::<Vec<String>>("PUBSUB CHANNELS").is_empty()
            && replica.metric("meydan_open_").await == 0.0
            // The pub/sub connection's task may have started after the first count.
            && replica.metric("meydan_tasks").await <= tasks_at_start + 1.0
    })
    .await;
}

#[tokio::test]
async fn streams_that_need_no_token_are_limited_and_do_not_hold_up_a_shutdown() {
    use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
    let mut replica = Replica::start(&["--shutdown-timeout", "1h"]).await;
    let mut reflection = ServerReflectionClient::new(replica.client().channel);
    let mut streams = Vec::new();
    for _ in 0..17 {
        streams.push(
            reflection
                .server_reflection_info(futures_util::stream::pending())
                .await,
        );
    }
    assert_limited(streams.pop().unwrap(), "health and reflection streams");
    assert!(streams.iter().all(Result::is_ok));
    replica.process.signal("TERM");
    assert!(replica.exit_status().await.success());
}

/// HTTP/2 would close the connection after a few thousand such requests, and with it a proxy's other calls.
#[tokio::test]
async fn a_refusal_comes_after_the_request_and_not_in_its_way() {
    let (replica, _) = with_tokens(&[]).await;
    let socket = TcpStream::connect(replica.address()).await.unwrap();
    let (mut calls, connection) = h2::client::handshake(socket).await.unwrap();
    tokio::spawn(connection);
    let mut start_call = || {
        let request = http::Request::post("http://meydan/meydan.v1.GameService/GetState");
        let request = request.header("content-type", "application/grpc").body(());
        calls.send_request(request.unwrap(), false).unwrap()
    };
    let [(mut slow, mut slow_request), (quick, mut quick_request)] = [(); 2].map(|()| start_call());
    quick_request.send_data(vec![0; 5].into(), true).unwrap();
    assert_eq!(quick.await.unwrap().headers()["grpc-status"], "16");
    assert!(futures_util::FutureExt::now_or_never(&mut slow).is_none());
    slow_request.send_data(vec![0; 5].into(), true).unwrap();
    assert_eq!(slow.await.unwrap().headers()["grpc-status"], "16");
}
