use std::process::Output;

use meydan::v1::*;
use serde_json::Value;

use super::SHORT_RETENTION;
use crate::support::*;
use crate::tokens::{file, path};
use crate::verify::{text, verify_file};

pub fn export(postgres: &Postgres, flags: &[&str]) -> Output {
    meydan(&[&["export", "--archive-url", &postgres.url()], flags].concat()).finish()
}

pub fn ids_in(export: Output) -> Vec<String> {
    assert!(export.status.success(), "{export:?}");
    let id = |line| {
        serde_json::from_str::<Value>(line).unwrap()["game"]["gameId"]
            .as_str()
            .unwrap()
            .into()
    };
    text(&export.stdout).lines().map(id).collect()
}

#[tokio::test]
async fn an_export_has_each_game_of_the_player_or_period_once() {
    let postgres = Postgres::start();
    assert!(text(&export(&postgres, &[]).stderr).contains("no archive in schema"));
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    // More than one page.
    let early: Vec<String> = (100..350).map(|number| number.to_string()).collect();
    service.a.create_all_ended(&early).await;
    service.a.create_ended(kos("late", 4)).await;
    service.until_no_game_is_in_redis().await;

    let end_time = outcome(&service.a.state("late").await).unwrap().end_time;
    let boundary = end_time.unwrap().to_string();
    for flags in [
        &["--until", &boundary][..],
        &["--until", &boundary, "--player", "ayşe"],
    ] {
        let mut ids = ids_in(export(&postgres, flags));
        ids.sort();
        assert_eq!(ids, early);
    }
    assert_eq!(ids_in(export(&postgres, &["--since", &boundary])), ["late"]);
    assert_eq!(
        ids_in(export(
            &postgres,
            &["--player", "can", "--since", "2020-01-01"]
        )),
        ["late"]
    );
    assert_eq!(
        ids_in(export(&postgres, &["--player", "' OR ''='"])),
        [""; 0]
    );
    for bad in [
        ["--since", "yesterday"],
        ["--until", "1970-01-01"],
        ["--player", ""],
    ] {
        let refused = export(&postgres, &bad);
        assert!(
            !refused.status.success() && text(&refused.stderr).contains(bad[0]),
            "{refused:?}"
        );
    }

    postgres
        .rows("UPDATE meydan.game_rows SET log = substr(log, 2) WHERE game_id = '200'")
        .await;
    let damaged = export(&postgres, &[]);
    assert_eq!(
        (damaged.status.code(), text(&damaged.stdout).lines().count()),
        (Some(1), 250)
    );
    assert!(text(&damaged.stderr).contains("bad log"), "{damaged:?}");
    assert_eq!(
        reason(service.a.resume("200", Some(0), 0).await),
        "GAME_UNREADABLE"
    );
}

#[tokio::test]
async fn verify_takes_an_export_however_it_is_saved_and_names_a_game_that_does_not_hold() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    let games: [CreateGameRequest; 3] =
        [mangala("first"), short_kos("second", 2), mangala("third")];
    for game in games {
        service.a.create(game.clone()).await;
        service.a.play_out(&game.game_id).await;
    }
    service.until_no_game_is_in_redis().await;
    let saved = file("");
    assert!(
        export(&postgres, &["--output", path(&saved)])
            .status
            .success()
    );
    let lines = std::fs::read_to_string(&saved).unwrap();

    let clean = verify_file(&lines);
    assert!(
        clean.status.success() && text(&clean.stdout).ends_with("All 3 games follow the rules.\n")
    );
    let utf16 = format!("\u{feff}{lines}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    let edited = [
        format!("\u{feff}{lines}"),
        lines.replace('\n', "\r\n\r\n"),
        lines.trim().into(),
    ];
    for bytes in edited.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(verify_file(bytes), clean);
    }

    let altered = verify_file(lines.replacen("\"version\":2,", "\"version\":7,", 1));
    let report = text(&altered.stdout);
    assert_eq!(altered.status.code(), Some(1));
    assert!(
        report.contains("first: event 2 does not hold") && report.contains("third: all"),
        "{report}"
    );
    let cut_short = verify_file(&lines.as_bytes()[..lines.len() - 9]);
    assert!(
        text(&cut_short.stderr).contains("game 3 of"),
        "{cut_short:?}"
    );
    let legacy = verify_file(encoding_rs::WINDOWS_1254.encode(&lines).0);
    assert!(
        text(&legacy.stderr).contains("save it as UTF-8"),
        "{legacy:?}"
    );
}

#[tokio::test]
async fn a_file_is_replaced_only_with_force_and_only_by_a_whole_one() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    service.a.create_all_ended(&["g".into(), "h".into()]).await;
    service.until_no_game_is_in_redis().await;
    let folder = tempfile::tempdir().unwrap();
    let out = &folder.path().join("out").display().to_string();
    let contents = || std::fs::read_to_string(out).unwrap();
    assert!(
        export(&postgres, &["--player", "ayşe", "--output", out])
            .status
            .success()
    );
    let only_copy = contents();

    service.a.erase("ayşe").await.unwrap();
    let verify = [
        "verify",
        "g",
        "--target",
        &service.replicas[0].address(),
        "--export",
        out,
    ];
    for refused in [
        export(&postgres, &["--player", "ayşe", "--output", out]),
        meydan(&verify).finish(),
    ] {
        assert!(
            !refused.status.success() && text(&refused.stderr).contains("--force"),
            "{refused:?}"
        );
    }
    postgres
        .rows("UPDATE meydan.game_rows SET log = '' WHERE game_id = 'h'")
        .await;
    assert!(
        !export(&postgres, &["--force", "--output", out])
            .status
            .success()
    );
    assert_eq!(contents(), only_copy);

    assert!(meydan(&verify).arg("--force").finish().status.success());
    assert!(contents().contains("erased-"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
