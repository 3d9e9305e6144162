use std::process::Output;

use serde_json::Value;

use crate::support::*;

/// Kös, with a chosen seed. Its times are on one day, and ayşe throws first.
const SAVED: &str = include_str!("../fixtures/format-1/kos-ended.json");

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

pub fn verify_file(bytes: impl AsRef<[u8]>) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    meydan(&["verify", "--file", file.path().to_str().unwrap()]).finish()
}

/// What verifying an ended game of Kös on the server prints, and its export.
async fn exported() -> (Output, String) {
    let service = Deployment::start(Store::Redis, &[]).await;
    service.a.create(short_kos("g", 2)).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let target = service.replicas[1].address();
    let verify = |id| {
        meydan(&[
            "verify",
            id,
            "--target",
            &target,
            "--force",
            "--export",
            file.path().to_str().unwrap(),
        ])
        .finish()
    };
    service
        .a
        .games()
        .throw_sticks(throw("g", "ayşe"))
        .await
        .unwrap();
    assert_eq!(verify("g").status.code(), Some(3));
    assert!(text(&verify("none").stderr).contains("GAME_NOT_FOUND"));

    let version = service.a.play_out("g").await.version;
    let output = verify("g");
    assert!(output.status.success(), "{output:?}");
    let printed = text(&output.stdout);
    let numbered = printed
        .lines()
        .filter_map(|line| line.split_whitespace().next()?.parse().ok());
    assert_eq!(numbered.collect::<Vec<u32>>(), Vec::from_iter(1..=version));
    assert!(printed.contains("the service drew the seed.") && !printed.contains("not signed"));
    (output, std::fs::read_to_string(&file).unwrap())
}

#[tokio::test]
async fn an_export_holds_however_an_editor_saves_it() {
    let (from_server, json) = exported().await;
    let compact = serde_json::from_str::<Value>(&json).unwrap().to_string();
    let utf16: Vec<u8> = format!("\u{feff}{json}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let clean = verify_file(&json);
    let unsigned =
        "A file is not signed, so it does not prove who played, or that the game took place.\n";
    assert!(clean.status.success() && text(&clean.stdout).contains(unsigned));
    assert_eq!(
        text(&clean.stdout).replace(unsigned, ""),
        text(&from_server.stdout)
    );
    let saved = [
        format!("\u{feff}{json}"),
        json.replace('\n', "\r\n"),
        json.replace("  ", "\t"),
        compact,
    ];
    for bytes in saved.into_iter().map(String::into_bytes).chain([utf16]) {
        assert_eq!(verify_file(bytes), clean);
    }
}

#[tokio::test]
async fn an_altered_export_fails_at_the_altered_event() {
    let (_, json) = exported().await;
    let mut record: Value = serde_json::from_str(&json).unwrap();
    let stick = &mut record["events"][1]["sticksThrown"]["open"][0];
    *stick = (*stick == false).into();
    let output = verify_file(record.to_string());
    assert_eq!(
        (output.status.code(), text(&output.stdout).lines().count()),
        (Some(1), 1)
    );
    assert!(
        text(&output.stderr).contains("event 2 does not hold: sticksThrown."),
        "{output:?}"
    );

    for broken in [&json[..json.len() / 2], "", "{}", r#"{"gmae": 1}"#] {
        let output = verify_file(broken);
        assert_eq!(
            (output.status.code(), text(&output.stderr).lines().count()),
            (Some(1), 1),
            "{output:?}"
        );
    }
}

#[tokio::test]
async fn the_python_in_the_docs_checks_throws() {
    let (_, json) = exported().await;
    let page = include_str!("../../docs/verifying.md");
    let script = page
        .split("```python\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let holds = |json: &str| {
        std::fs::write(&file, json).unwrap();
        std::process::Command::new("python3")
            .args(["-c", script])
            .arg(file.path())
            .finish()
            .status
            .success()
    };
    let mut altered: Value = serde_json::from_str(&json).unwrap();
    altered["events"][1]["sticksThrown"]["open"] = serde_json::json!([]);
    assert!(holds(&json) && !holds(&altered.to_string()));
}

fn verify_edited(edit: impl FnOnce(&mut Value)) -> (Option<i32>, String) {
    let mut record: Value = serde_json::from_str(SAVED).unwrap();
    edit(&mut record);
    let output = verify_file(record.to_string());
    (output.status.code(), text(&output.stderr))
}

/// Dates the game's last three events, its draw offer first, that many seconds after a given event.
fn redate_ending(record: &mut Value, base: usize, offsets: [i64; 3]) {
    let events = record["events"].as_array_mut().unwrap();
    let base: prost_types::Timestamp = events[base]["time"].as_str().unwrap().parse().unwrap();
    let mut time = Value::Null;
    let ending = events.len() - 3;
    for (event, offset) in events[ending..].iter_mut().zip(offsets) {
        let seconds = base.seconds + offset;
        time = prost_types::Timestamp { seconds, ..base }
            .to_string()
            .into();
        event["time"] = time.clone();
    }
    events.last_mut().unwrap()["gameEnded"]["endTime"] = time.clone();
    record["state"]["outcome"]["endTime"] = time;
}

#[test]
fn a_time_may_step_back_ten_seconds_and_no_more() {
    let redated = |offsets| verify_edited(|record| redate_ending(record, 0, offsets));
    assert!(!redated([20, 20, 21]).1.contains("before"));

    let (status, said) = redated([20, 10, 21]);
    assert_eq!(status, Some(0));
    assert!(
        said.contains("warning: event") && said.contains("10s before"),
        "{said}"
    );

    for offsets in [[20, 9, 21], [20, 14, 8]] {
        let (status, said) = redated(offsets);
        assert_eq!(status, Some(1));
        assert!(said.contains("does not hold: its time is 1"), "{said}");
    }
    assert_eq!(redated([-11, 1, 2]).0, Some(1));

    let (status, said) = redated([1, 2, 100 * 365 * 86_400]);
    assert!(
        status == Some(0) && said.contains("still to come"),
        "{said}"
    );
}

#[test]
fn an_event_before_the_games_creation_does_not_hold() {
    let (status, said) =
        verify_edited(|record| record["events"][1]["time"] = "2001-01-01T00:00:00Z".into());
    assert_eq!(status, Some(1));
    assert!(
        said.contains("event 2 does not hold") && said.contains("before the game's creation"),
        "{said}"
    );
}

#[test]
fn a_time_reads_the_same_as_a_database_writes_it() {
    let record: Value = serde_json::from_str(SAVED).unwrap();
    let day = &record["game"]["createTime"].as_str().unwrap()[..10];
    for (separator, zone) in [(" ", "Z"), (" ", "+00"), (" ", "+00:00"), ("t", "z")] {
        let saved = SAVED
            .replace(&format!("{day}T"), &format!("{day}{separator}"))
            .replace("Z\"", &format!("{zone}\""));
        assert_ne!(saved, SAVED);
        assert_eq!(verify_file(saved), verify_file(SAVED));
    }
    let (status, said) = verify_edited(|record| record["events"][2]["time"] = "noon".into());
    assert!(
        status == Some(1) && said.contains("events[2].time"),
        "{said}"
    );
}

#[test]
fn what_a_newer_release_wrote_is_not_taken_for_tampering() {
    let edits: [fn(&mut Value); 4] = [
        |record| record["game"]["weather"] = "rain".into(),
        |record| record["events"][1]["actor"] = "ACTOR_WIND".into(),
        // As they come from a newer server.
        |record| record["events"][1]["actor"] = 99.into(),
        |record| {
            drop(
                record["events"][1]
                    .as_object_mut()
                    .unwrap()
                    .remove("sticksThrown"),
            )
        },
    ];
    for edit in edits {
        let (status, said) = verify_edited(edit);
        assert_eq!(status, Some(1));
        assert!(
            said.contains("newer release") && !said.contains("does not hold"),
            "{said}"
        );
    }
}

#[test]
fn the_games_after_a_newer_releases_are_still_checked() {
    let mut newer: Value = serde_json::from_str(SAVED).unwrap();
    newer["game"]["gameId"] = "newer".into();
    newer["game"]["weather"] = "rain".into();
    let output = verify_file(format!("{newer}\n{SAVED}{newer}\n{SAVED}"));
    assert_eq!(output.status.code(), Some(1));
    let printed = text(&output.stdout);
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines.len(), 4, "{printed}");
    for pair in lines.chunks(2) {
        assert!(pair[0].contains("newer: it cannot be checked"), "{printed}");
        assert!(pair[1].ends_with("events hold"), "{printed}");
    }
    assert!(text(&output.stderr).contains("cannot be checked: 2 of 4"));
}

#[tokio::test]
async fn each_seats_entropy_and_luck_are_shown() {
    let service = Deployment::start(Store::Redis, &[]).await;
    service.a.create(kos("g", 2)).await;
    let request = throw("g", "ayşe").with_entropy(b"abc");
    service.a.games().throw_sticks(request).await.unwrap();
    service
        .a
        .rule(
            "g",
            Ruling::Replace {
                seat: 2,
                player: "can",
            },
        )
        .await
        .unwrap();
    service.a.resign("g", "can").await.unwrap();

    let printed = verify("g", &service.replicas[1].address());
    let thrown = |name: &str| {
        printed
            .lines()
            .filter(|line| line.contains("ayşe throws") && line.contains(name))
            .count()
    };
    let total = thrown("");
    assert!(total > 0);
    let mut expected = vec![
        "The game's creator chose the seed".to_owned(),
        "with the entropy 616263.".into(),
        "Seat 2 (bora, then can) made no throw.".into(),
    ];
    for (name, sixteenths) in [
        ("Kös", 4),
        ("İkilinç", 6),
        ("Üçülünç", 4),
        ("Ak Dört", 1),
        ("Altı", 1),
    ] {
        let by_odds = (total * sixteenths) as f64 / 16.0;
        expected.push(format!(
            "{name:<10}{:>5}, against {by_odds:.1} by the odds",
            thrown(name)
        ));
    }
    for line in expected {
        assert!(printed.contains(&line), "{line}: {printed}");
    }

    let old = text(&verify_file(SAVED).stdout);
    assert!(
        old.contains("too old to say") && old.contains("with no entropy"),
        "{old}"
    );
}

#[tokio::test]
async fn a_files_name_in_place_of_a_game_points_to_the_flag() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let target = service.replicas[0].address();
    let complaint = |game| {
        text(
            &meydan(&["verify", game, "--target", &target])
                .finish()
                .stderr,
        )
    };
    assert!(complaint("game.json").contains("use --file game.json"));
    assert!(complaint("./Cargo.toml").contains("use --file ./Cargo.toml"));
    assert!(!complaint("game").contains("--file"));

    service.a.create_ended(mangala("game.json")).await;
    verify("game.json", &target);
}

#[test]
fn a_newer_release_is_blamed_for_no_other_fault() {
    let (_, said) = verify_edited(|record| {
        record["events"][1]["sticksThrown"]["index"] = 7.into();
        record["events"][5]["actor"] = 99.into();
    });
    assert!(said.contains("event 2 does not hold"), "{said}");
    for other in [r#"{"name": "web"}"#, &format!("[{SAVED}]")] {
        assert!(text(&verify_file(other).stderr).contains("not an exported game"));
    }
}

#[test]
fn a_part_of_a_file_that_would_fill_the_memory_is_refused() {
    let filler = vec![0; 1 << 20];
    for part in ["/game/labels", "/events/3/version"] {
        let (_, said) = verify_edited(|record| {
            record["game"]["labels"] = serde_json::json!({});
            *record.pointer_mut(part).unwrap() = filler.clone().into();
        });
        assert!(said.contains("is over 1048576 bytes"), "{said}");
    }
}
