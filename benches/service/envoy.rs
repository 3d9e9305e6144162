//! `deploy/envoy.yaml` in a real Envoy, from the `PATH`.

use std::process::{Command, Stdio};

use futures_util::future::join_all;
use meydan::v1::play_game_request::Kind;

use crate::measure::many;
use crate::support::*;

const GAMES: usize = 5000;

/// The file as it is, but for its addresses.
fn config(port: &Port, replicas: &[Replica]) -> String {
    let file = include_str!("../../deploy/envoy.yaml");
    let listener = format!("127.0.0.1, port_value: {}", port.number);
    let file = file.replace("0.0.0.0, port_value: 50051", &listener);
    let for_each_replica = |line: &str| match line.contains("- endpoint:") {
        false => format!("{line}\n"),
        true => String::from_iter(replicas.iter().map(|replica| {
            let address = format!("127.0.0.1, port_value: {}", replica.port.number);
            line.replace("meydan, port_value: 50051", &address) + "\n"
        })),
    };
    file.lines().map(for_each_replica).collect()
}

/// Each game has a stream on a backend's shared connection, and a player's own, over gRPC or a WebSocket by turns.
pub async fn envoy_streams() -> String {
    let (meydan, port) = (Deployment::start(Store::Redis, &[]).await, Port::reserve());
    let mut envoy = Command::new("envoy");
    envoy.args([
        "--disable-hot-restart",
        "--log-level",
        "error",
        "--config-yaml",
    ]);
    envoy
        .arg(config(&port, &meydan.replicas))
        .stdin(Stdio::null());
    let _envoy = Process(envoy.spawn().expect("envoy on the PATH"));
    let backend = Client::to(&port.address());
    let is_ready = async || backend.games().create_game(mangala("first")).await.is_ok();
    until("Envoy is ready", is_ready).await;

    let tables = many(GAMES, async |number| {
        let (id, phone) = (number.to_string(), Client::to(&port.address()));
        backend.create(mangala(&id)).await;
        let watch = Kind::Watch(watch_as(&id, "ayşe"));
        let play = match number % 2 {
            0 => Play::over_grpc(&phone, watch).await,
            _ => Play::over_websocket(&port.address(), None, watch).await,
        };
        (
            backend.resume(&id, Some(1), 0).await.unwrap(),
            play.unwrap(),
        )
    });
    let mut tables = tables.await;
    let open = meydan
        .replicas
        .iter()
        .map(|replica| replica.metric("meydan_open_streams"));
    let open = join_all(open).await;

    let mut served = 0;
    for (watch, play) in &mut tables {
        served += usize::from(play.ask(sowing(1, "")).await.version == 2);
        served += usize::from(watch.events().await[0].version == 2);
    }
    format!("the replicas had {open:?} streams open at once, and {served} streams got their move")
}
