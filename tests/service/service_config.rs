use serde_json::{Value, json};

/// The server ends a stream at its deadline.
#[test]
fn the_example_service_config_gives_no_stream_a_deadline() {
    let config: Value =
        serde_json::from_str(include_str!("../../examples/mobile/service-config.json")).unwrap();
    let contract = include_str!("../../proto/meydan/v1/game_service.proto");
    let streams = contract
        .lines()
        .filter(|line| line.contains("returns (stream"));
    let names: Vec<Value> = streams
        .map(|line| line.trim().split([' ', '(']).nth(1))
        .map(|method| json!({"service": "meydan.v1.GameService", "method": method}))
        .collect();
    let entries = config["methodConfig"].as_array().unwrap();
    let untimed = entries.iter().find(|entry| entry["timeout"].is_null());
    assert_eq!(untimed.unwrap()["name"], json!(names));
}
