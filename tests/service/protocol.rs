//! What gRPC's libraries and proxies may send: compression, deadlines, headers and other protocols.

use meydan::v1::*;
use prost::Message;
use serde_json::Value;
use tonic::Code;
use tonic::codec::CompressionEncoding::{Deflate, Gzip};
use tonic_types::StatusExt;

use crate::support::*;
use crate::tokens::{SECRET, claims, file, judge, path, sign, with};
use crate::transport::{browser, web_call};

fn invalid_field(status: &tonic::Status) -> String {
    let mut details = status
        .get_details_bad_request()
        .unwrap_or_else(|| panic!("{status}"));
    details.field_violations.remove(0).field
}

#[tokio::test]
async fn a_compressed_request_is_taken_and_its_size_counts_after_inflation() {
    let replica = Replica::start(&[]).await;
    for encoding in [Gzip, Deflate] {
        let mut games = replica.client().games().send_compressed(encoding);
        games
            .create_game(mangala(&encoding.to_string()))
            .await
            .unwrap();
        let game_id = "a".repeat(1 << 20);
        let refused = games
            .get_state(GetStateRequest::default().with_game_id(game_id))
            .await
            .unwrap_err();
        assert_eq!(invalid_field(&refused), "request");
        assert!(refused.message().contains("65536 bytes"), "{refused}");
    }
}

#[tokio::test]
async fn only_a_large_page_is_gzipped_and_only_for_a_client_that_accepts_it() {
    let replica = Replica::start(&[]).await;
    for number in 0..20 {
        replica.client().create(mangala(&number.to_string())).await;
    }
    let page = |page_size| {
        ListGamesRequest::default()
            .with_player_id("bora")
            .with_page_size(page_size)
    };
    for (size, accepted, is_compressed) in [(20, "gzip", 1), (1, "gzip", 0), (20, "identity", 0)] {
        let call = web_call(&replica, "ListGames", &page(size).encode_to_vec());
        let response = call
            .header("grpc-accept-encoding", accepted)
            .send()
            .await
            .unwrap();
        assert_eq!(
            response.bytes().await.unwrap()[0],
            is_compressed,
            "{size} {accepted}"
        );
    }
    let mut games = replica.client().games().accept_compressed(Gzip);
    assert_eq!(
        games
            .list_games(page(20))
            .await
            .unwrap()
            .get_ref()
            .games
            .len(),
        20
    );
}

#[tokio::test]
async fn a_deadline_stops_work_and_ends_a_stream_but_abandons_no_commit() {
    let redis = Redis::start();
    let link = Proxy::to(&redis).await;
    let replica = Replica::start(&["--redis-url", &link.url]).await;
    replica.client().create(mangala("g")).await;
    // Over gRPC-Web, since a gRPC client would enforce the deadline by itself.
    let within = async |timeout, method, body: Vec<u8>| {
        let call = web_call(&replica, method, &body).header("grpc-timeout", timeout);
        let response = call.send().await.unwrap();
        let head = format!("{:?}", response.headers());
        head + &String::from_utf8_lossy(&response.bytes().await.unwrap())
    };
    let is_exceeded = |text: String| {
        let code = Code::DeadlineExceeded as i32;
        text.contains(&format!("grpc-status:{code}"))
            || text.contains(&format!("\"grpc-status\": \"{code}\""))
    };
    let sowing = sow("g", "ayşe", 1).encode_to_vec();
    assert!(is_exceeded(within("1n", "MakeMove", sowing).await));
    let watch = WatchGameRequest::default().with_game_id("g");
    assert!(is_exceeded(
        within("300m", "WatchGame", watch.encode_to_vec()).await
    ));
    assert_eq!(redis.version_of("g"), 1);

    // Only the setting up is repeated: on a busy machine the deadline can pass before the commit begins.
    replica.client().create(one_move_mangala("last-move")).await;
    let ending = sow("last-move", "ayşe", 6).encode_to_vec();
    let call = eventually("the commit is on its way", async || {
        let mut call = Box::pin(within("700m", "MakeMove", ending.clone()));
        link.try_stall_at(Hold::Commit, &mut call)
            .await
            .then_some(call)
    });
    assert!(is_exceeded(call.await.await));
    assert_eq!(redis.version_of("last-move"), 1);
    link.stall(false);
    replica.await_log("game ended").await;
}

#[tokio::test]
async fn a_large_token_is_taken_and_headers_past_the_limit_are_refused_by_name() {
    let secret = file(SECRET);
    let replica = Replica::start(&["--jwt-secret-file", path(&secret)]).await;
    let token = |bytes| sign(&with(claims("ayşe", 600), "groups", "a".repeat(bytes)));
    assert_eq!(judge(&replica, &token(45_000)).await, "ok");
    let refused = replica
        .client()
        .with_token(&token(52_000))
        .get("g")
        .await
        .unwrap_err();
    assert_eq!(invalid_field(&refused), "metadata");
    for (bytes, expected) in [(45_000, "5"), (52_000, "3")] {
        let request = GetStateRequest::default().with_game_id("g");
        let call = web_call(&replica, "GetState", &request.encode_to_vec());
        let response = call.bearer_auth(token(bytes)).send().await.unwrap();
        assert_eq!(response.headers()["grpc-status"], expected);
    }
}

#[tokio::test]
async fn a_page_may_send_the_headers_of_grpc_and_tracing_libraries() {
    let replica = Replica::start(&["--cors-origin", "https://play.example"]).await;
    let asked =
        "authorization,baggage,grpc-accept-encoding,grpc-previous-rpc-attempts,grpc-timeout";
    let url = format!(
        "http://{}/meydan.v1.GameService/GetState",
        replica.address()
    );
    let preflight = browser()
        .request(reqwest::Method::OPTIONS, url)
        .header("origin", "https://play.example")
        .header("access-control-request-method", "POST")
        .header("access-control-request-headers", asked);
    let response = preflight.send().await.unwrap();
    assert_eq!(response.headers()["access-control-allow-headers"], asked);
}

#[tokio::test]
async fn a_connect_client_is_told_which_transport_a_stream_needs() {
    let replica = Replica::start(&[]).await;
    let url = format!(
        "http://{}/meydan.v1.GameService/WatchGame",
        replica.address()
    );
    for (content_type, framing, pointer) in [
        ("application/json", 0, "/message"),
        ("application/proto", 0, "/message"),
        ("application/connect+proto", 5, "/error/message"),
    ] {
        let call = browser().post(&url).header("content-type", content_type);
        let body = call.body("{}").send().await.unwrap().bytes().await.unwrap();
        let error: Value = serde_json::from_slice(&body[framing..]).unwrap();
        let advice = error.pointer(pointer).unwrap().as_str().unwrap();
        assert!(advice.contains("createGrpcWebTransport"), "{advice}");
    }
}
