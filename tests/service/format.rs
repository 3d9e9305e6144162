//! What a release stored must open in every later one. Never change a released fixture.

use meydan::v1::game_event::Kind;
use meydan::v1::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
/// The games of every fixture that time does not change.
const RESTING: [&str; 5] = [
    "mangala-running",
    "mangala-ended",
    "kos-running",
    "kos-ended",
    "unpublished",
];
/// The games that need format 3, in the fixtures that have them.
const OF_FORMAT_3: [&str; 7] = [
    "waive-limit",
    "default-waive-limit",
    "balanced-running",
    "abortable",
    "aborted",
    "blitz-running",
    "annulled",
];

async fn open(fixture: &str) -> Deployment {
    let dir = tempfile::tempdir().unwrap();
    std::fs::copy(
        format!("{FIXTURES}/{fixture}/dump.rdb"),
        dir.path().join("dump.rdb"),
    )
    .unwrap();
    Deployment::on(Redis::in_dir(dir, "", &[]), &["--bot-delay", "0s"]).await
}

/// The folder holds the server's copy of the file.
async fn open_file(fixture: &str) -> (Deployment, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("meydan.db");
    std::fs::copy(format!("{FIXTURES}/{fixture}/meydan.db"), &copy).unwrap();
    let flags = ["--data-file", copy.to_str().unwrap(), "--bot-delay", "0s"];
    (Deployment::start(Store::File, &flags).await, folder)
}

/// The game as the fixture's build exported it, and as this one does. Both must hold.
fn exports(service: &Deployment, fixture: &str, id: &str) -> [Value; 2] {
    let saved = format!("{FIXTURES}/{fixture}/{id}.json");
    let export = tempfile::NamedTempFile::new().unwrap();
    let export = export.path().to_str().unwrap();
    let target = service.replicas.last().unwrap().address();
    let checks = [
        (saved.as_str(), vec!["verify", "--file", &saved]),
        (
            export,
            vec!["verify", id, "--target", &target, "--export", export],
        ),
    ];
    let [saved, exported] = checks.map(|(path, arguments)| {
        let verified = meydan(&arguments).finish();
        let record: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let is_running = record["state"]["outcome"].is_null();
        assert_eq!(
            verified.status.code(),
            Some(if is_running { 3 } else { 0 }),
            "{verified:?}"
        );
        record
    });
    [with_default_allowance(saved), exported]
}

/// An export from before there was a `lag_allowance` has none.
pub fn with_default_allowance(mut record: Value) -> Value {
    if let Some(Value::Object(clock)) = record["game"].get_mut("clock") {
        clock.entry("lagAllowance").or_insert("0.400s".into());
    }
    record
}

/// Takes out of an export what the first release did not write, and returns the seats.
pub fn as_the_first_release_wrote(record: &mut Value) -> Value {
    without_seed_was_chosen(record);
    record["state"]
        .as_object_mut()
        .unwrap()
        .remove("seats")
        .unwrap()
}

/// The fixtures' games of Kös all have a chosen seed.
fn without_seed_was_chosen(record: &mut Value) {
    let game = record["game"].as_object_mut().unwrap();
    assert_eq!(
        game.remove("seedWasChosen").is_some(),
        game.contains_key("kos")
    );
}

#[tokio::test]
async fn a_redis_of_format_1_opens_whole_and_plays_on() {
    let service = open("format-1").await;
    for id in RESTING {
        let [saved, mut exported] = exports(&service, "format-1", id);
        let seats = as_the_first_release_wrote(&mut exported);
        let has_played = seats[0]["ownTurns"].as_u64() > Some(0);
        assert_eq!(has_played, id != "unpublished", "{id}");
        assert_eq!(exported, saved, "{id}");
    }
    assert_eq!(
        service.a.list_all("ayşe", 100).await.unwrap().len(),
        RESTING.len() + 1
    );
    assert_plays_on(&service.a).await;
}

#[tokio::test]
async fn a_game_of_format_1_is_raised_once_with_its_place_in_the_queues() {
    let service = open("format-1").await;
    let redis = service.redis();
    let field = |id, name| {
        redis
            .call::<Vec<u8>>(("HGET", redis.key_of("game", id), name))
            .unwrap()
    };
    let (due, state) = (
        redis.scheduled("due", "kos-running"),
        field("kos-running", "state"),
    );
    assert!(due.is_some() && field("kos-running", "format") == b"1");
    service.a.get("kos-running").await.unwrap();
    assert_eq!(field("kos-running", "format"), b"2");
    assert!(
        field("kos-running", "state").len() > state.len(),
        "its tallies are stored"
    );
    let places = ["due", "due:2"].map(|queue| redis.scheduled(queue, "kos-running"));
    assert_eq!(places, [None, due]);

    // The first release left such an entry when it published a result that a later one had queued.
    let outbox = redis.partition_key("outbox", "kos-ended");
    redis.run::<()>(&format!("ZADD {outbox} 0 kos-ended 0 no-such-game"));
    until("the sweep has met them", async || {
        redis.keys(&outbox).is_empty()
    })
    .await;
    assert_eq!(field("kos-ended", "format"), b"2");
    assert!(redis.is_expiring("kos-ended") && redis.scheduled("outbox:2", "kos-ended").is_none());
}

#[tokio::test]
async fn a_redis_of_format_2_opens_whole_and_plays_on() {
    assert_has_all_of_format_2(&open("format-2").await, "format-2").await;
}

#[tokio::test]
async fn a_redis_of_format_3_opens_whole_and_plays_on() {
    let service = open("format-3").await;
    let redis = service.redis();
    for id in OF_FORMAT_3 {
        let format: u32 = redis.run(&format!("HGET {} format", redis.key_of("game", id)));
        assert_eq!(format, 3, "{id}");
    }
    assert_has_all_of_format_3(&service, "format-3").await;
}

#[tokio::test]
async fn a_data_file_of_version_1_opens_whole_and_plays_on() {
    let (service, _folder) = open_file("file-1").await;
    let [saved, exported] = exports(&service, "file-1", "waive-limit");
    assert_eq!(exported, saved);
    assert_has_all_of_format_2(&service, "file-1").await;
}

#[tokio::test]
async fn a_data_file_of_version_2_opens_whole_and_plays_on() {
    let (service, _folder) = open_file("file-2").await;
    assert_has_all_of_format_3(&service, "file-2").await;
}

/// These fixtures were saved in maintenance, so no clock runs until that is lifted.
async fn assert_has_all_of_format_3(service: &Deployment, fixture: &str) {
    let client = &service.a;
    assert!(client.overview().await.unwrap().maintenance.is_some());
    for id in OF_FORMAT_3 {
        let [saved, exported] = exports(service, fixture, id);
        assert_eq!(exported, saved, "{id}");
    }
    assert_has_saved_trail(service, fixture, "annulled").await;

    let mut blitz = client.resume("blitz-running", Some(2), 0).await.unwrap();
    client.set_maintenance(false).await.unwrap();
    assert_eq!(
        blitz.events().await[0].kind,
        Some(Kind::ClockRestarted(ClockRestarted::default())),
        "the first move's limit ran out in maintenance, which is an outage"
    );
    assert_plays_on_in_format_3(service).await;

    let results = assert_has_all_of_format_2(service, fixture).await;
    let annulment = client.get("annulled").await.unwrap().annulment;
    assert_eq!(annulment.as_ref().unwrap().note, "şike");
    let is_the_annulment = |it: &GameResult| game_of(it) == "annulled" && it.annulment == annulment;
    assert!(results.iter().any(is_the_annulment));
}

pub async fn assert_has_saved_trail(service: &Deployment, fixture: &str, id: &str) {
    let saved = std::fs::read(format!("{FIXTURES}/{fixture}/{id}.trail.json")).unwrap();
    let saved: Value = serde_json::from_slice(&saved).unwrap();
    let trail = service.replicas[0].json("OperatorService/GetTrail", json!({"gameId": id}));
    assert_eq!(trail.await, saved);
}

async fn assert_plays_on_in_format_3(service: &Deployment) {
    let (client, replica) = (&service.a, &service.replicas[0]);
    for id in ["blitz-running", "balanced-running"] {
        assert!(outcome(&client.play_out(id).await).is_some());
        verify(id, &replica.address());
    }
    for id in ["waive-limit", "default-waive-limit"] {
        let state = client.waive_while_allowed(id).await;
        assert!(turn(&state).is_some(), "{id} was waived to its end");
        client.play(id, &state, 0).await.unwrap();
        client.abort(id).await;
        verify(id, &replica.address());
    }
    let by_player = json!({"gameId": "abortable", "playerId": "bora"});
    replica.json("GameService/AbortGame", by_player).await;
}

/// Gives the results that the subscription `ratings` then delivers.
async fn assert_has_all_of_format_2(service: &Deployment, fixture: &str) -> Vec<GameResult> {
    let client = &service.a;
    for id in RESTING
        .into_iter()
        .chain(["replaced-running", "ruled-ended"])
    {
        let [saved, exported] = exports(service, fixture, id);
        assert_eq!(exported, saved, "{id}");
    }
    let [saved, exported] = exports(service, fixture, "paused");
    let events = |record: &Value| record["events"].as_array().unwrap().clone();
    assert_eq!(exported["game"], saved["game"]);
    assert!(events(&exported).starts_with(&events(&saved)));

    assert_eq!(
        client.list_all("can", 100).await.unwrap(),
        ["paused", "replaced-running", "kos-running"]
    );
    let mut group = client.follow(of_group("kupa")).await.unwrap();
    assert_eq!(group.catch_up().await, ["replaced-running"]);
    assert_eq!(client.absent("replaced-running").await, [1, 2]);
    assert!(outcome(&client.play_out("replaced-running").await).is_some());
    assert_plays_on(client).await
}

async fn assert_plays_on(client: &Client) -> Vec<GameResult> {
    let retry = sow("mangala-running", "ayşe", 6)
        .with_request_id("first")
        .with_expected_version(1);
    assert!(client.make_move(retry).await.unwrap().replayed);
    for id in ["mangala-running", "kos-running"] {
        assert!(outcome(&client.play_out(id).await).is_some());
    }
    let deadline = client.watch("deadline").await.rest().await;
    assert_eq!(
        deadline[1].kind,
        Some(Kind::ClockRestarted(ClockRestarted::default())),
        "the time since the dump is an outage"
    );
    assert_eq!(
        client.watch("bots").await.rest().await[1].actor(),
        Actor::Bot
    );

    // One result was delivered and never acknowledged, one never delivered, and one never published.
    let mut feed = client.consume("ratings", 0).await.unwrap();
    feed.take_games(&["mangala-ended", "kos-ended", "unpublished"])
        .await
}

#[tokio::test]
async fn a_move_judged_from_a_streamed_state_keeps_a_later_builds_fields() {
    /// Field 1999, which no record has, with the value 7.
    const UNKNOWN_FIELD: &[u8] = &[0xf8, 0x7c, 7];
    let service = Deployment::start(Store::Redis, &[]).await;
    let redis = service.redis();
    let mut state = service.a.create(mangala("g")).await;
    let key = redis.key_of("game", "g");
    let record = || redis.call::<Vec<u8>>(("HGET", &key, "state")).unwrap();
    let newer = [&record(), UNKNOWN_FIELD].concat();
    redis
        .call::<()>(("HSET", &key, "format", 3, "state", newer))
        .unwrap();

    let mut watch = service.b.resume("g", Some(1), 0).await.unwrap();
    until("it has subscribed", async || {
        redis.run::<Vec<String>>("PUBSUB CHANNELS") == [key.clone()]
    })
    .await;
    for turn in 0..6 {
        state = service
            .either(turn)
            .play("g", &state, 0)
            .await
            .unwrap()
            .state;
        watch.events().await;
        assert!(record().ends_with(UNKNOWN_FIELD), "after move {turn}");
    }
}
