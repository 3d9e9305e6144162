//! What a call costs a replica in JSON, against the same call over gRPC.

use meydan::v1::*;
use prost::Message;

use crate::measure::*;
use crate::support::*;

const ROUNDS: usize = 5;

pub async fn json_calls() -> String {
    let rig = Rig::start(&[]).await;
    rig.client.create(mangala("running")).await;
    rig.client.create(mangala("ended")).await;
    rig.client.play_out("ended").await;
    let http = reqwest::Client::new();
    let post = async |method: &str, body: &'static str| {
        let url = format!(
            "http://{}/meydan.v1.GameService/{method}",
            rig.replica.address()
        );
        let request = http.post(url).header("content-type", "application/json");
        let response = request.body(body).send().await.unwrap();
        response.error_for_status().unwrap().bytes().await.unwrap();
    };
    let state = compare(
        &rig,
        20_000,
        async |_| _ = rig.client.get("running").await.unwrap(),
        async |_| post("GetState", r#"{"gameId": "running"}"#).await,
    );
    let state = state.await;
    let list = async || {
        let request = ListEventsRequest::default().with_game_id("ended");
        let page = rig
            .client
            .games()
            .list_events(request.with_with_states(true))
            .await;
        page.unwrap().into_inner()
    };
    let log = compare(
        &rig,
        2000,
        async |_| _ = list().await,
        async |_| post("ListEvents", r#"{"gameId": "ended", "withStates": true}"#).await,
    );
    let (log, bytes) = (log.await, list().await.encoded_len());
    format!("\n  GetState: {state}\n  a game's log with its states, of {bytes} bytes: {log}")
}

async fn compare(
    rig: &Rig,
    calls: usize,
    over_grpc: impl AsyncFn(usize),
    in_json: impl AsyncFn(usize),
) -> String {
    let (mut grpc, mut json) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        grpc.push(micros_a_call(rig, calls, &over_grpc).await);
        json.push(micros_a_call(rig, calls, &in_json).await);
    }
    let (grpc, json) = (median(grpc), median(json));
    format!(
        "{grpc:.0} µs over gRPC, {json:.0} µs in JSON ({:.1} times)",
        json / grpc
    )
}

async fn micros_a_call(rig: &Rig, calls: usize, call: impl AsyncFn(usize)) -> f64 {
    let before = rig.cpu();
    many(calls, call).await;
    rig.cpu_since(before)[0].as_secs_f64() * 1e6 / calls as f64
}
