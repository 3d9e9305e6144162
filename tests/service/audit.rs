use meydan::v1::DeleteSubscriptionRequest;
use meydan::v1::Verdict;
use serde_json::Value;

use crate::issuers::{AuthConfig, role_token};
use crate::support::*;
use crate::tokens::file;

/// Once the last of them has come, each as `action who game_id detail outcome`.
async fn audit_lines(read_log: impl Fn() -> String, last: &str) -> Vec<String> {
    let is_whole = |log: &String| log.contains(last) && log.ends_with('\n');
    let log = eventually(last, async || Some(read_log()).filter(is_whole)).await;
    let lines = log.lines().map(|line| serde_json::from_str(line).unwrap());
    let summary = |line: Value| {
        let fields = ["action", "who", "game_id", "detail", "outcome"];
        fields
            .map(|name| line[name].as_str().unwrap_or("-"))
            .join(" ")
    };
    lines
        .filter(|line: &Value| line["message"] == "audit")
        .map(summary)
        .collect()
}

#[tokio::test]
async fn each_use_of_a_power_writes_one_line_that_names_no_player() {
    let config = AuthConfig::with_every_role();
    let flags = [&config.flag()[..], &["--log-format", "json"]].concat();
    let meydan = Deployment::start(Store::Redis, &flags).await;
    let desk = meydan.a.with_token(&role_token("meydan.backend"));
    desk.create(mangala("g").with_clock(chess_clock(600))).await;
    desk.create(mangala("h")).await;
    desk.make_move(sow("h", "ayşe", 1)).await.unwrap();
    for (request_id, ruling) in [
        ("pause", Ruling::Pause { seconds: 600 }),
        ("pause", Ruling::Pause { seconds: 600 }),
        ("", Ruling::Resume),
        (
            "",
            Ruling::Adjust {
                seat: 2,
                millis: 30_000,
            },
        ),
        (
            "",
            Ruling::Adjust {
                seat: 1,
                millis: -1000,
            },
        ),
        (
            "",
            Ruling::Replace {
                seat: 2,
                player: "can",
            },
        ),
        ("", Ruling::Adjudicate(Verdict::Draw)),
    ] {
        desk.rule_once("g", request_id, ruling).await.unwrap();
    }
    desk.rule("g", Ruling::Resume).await.unwrap_err();
    let reader = meydan.a.with_token(&role_token("read"));
    reader.rule("h", Ruling::Resume).await.unwrap_err();
    desk.abort("h").await;
    desk.annul("h", "ayşe asked").await.unwrap();
    desk.create(mangala("i")).await;
    desk.resign("i", "bora").await.unwrap();
    desk.resign("i", "bora").await.unwrap();
    desk.resign("i", "ayşe").await.unwrap_err();
    desk.set_maintenance(true).await.unwrap();
    desk.set_maintenance(false).await.unwrap();
    desk.erase("ayşe").await.unwrap();
    desk.subscribe("ratings", 1000).await;
    desk.results()
        .delete_subscription(DeleteSubscriptionRequest::default().with_subscription("ratings"))
        .await
        .unwrap();

    assert_eq!(
        audit_lines(
            || meydan.replicas[0].log(),
            "\"action\":\"DeleteSubscription\""
        )
        .await,
        [
            "PauseGame desk g for 10m OK",
            "PauseGame desk g for 10m REPLAYED",
            "ResumeGame desk g - OK",
            "AdjustClock desk g seat 2 gains 30s OK",
            "AdjustClock desk g seat 1 loses 1s OK",
            "ReplaceSeat desk g seat 2 goes to a player OK",
            "Adjudicate desk g draw OK",
            "ResumeGame desk g - FAILED_PRECONDITION",
            "AbortGame desk h - OK",
            "AnnulGame desk h - OK",
            "Resign desk i for seat 2 OK",
            "Resign desk i for seat 2 REPLAYED",
            "Resign desk i for a player FAILED_PRECONDITION",
            "SetMaintenance desk - on OK",
            "SetMaintenance desk - off OK",
            "ErasePlayer desk - 3 games OK",
            "CreateSubscription desk - ratings OK",
            "DeleteSubscription desk - ratings OK",
        ]
    );
    assert!(!meydan.replicas[0].log().contains("ayşe"));
}

#[tokio::test]
async fn no_line_is_left_out_for_the_log_level_or_as_a_repeat() {
    let (port, log) = (Port::reserve(), file(""));
    let mut serve = meydan(&[
        "serve",
        "--in-memory",
        "--listen",
        &port.address(),
        "--log-level",
        "error",
        "--log-format",
        "json",
    ]);
    let _replica = Process(serve.stderr(log.reopen().unwrap()).spawn().unwrap());
    until("it listens", async || {
        std::net::TcpStream::connect(port.address()).is_ok()
    })
    .await;
    let client = Client::to(&port.address());
    for number in 1..=30 {
        client.subscribe(&format!("s{number}"), 1000).await;
    }
    let lines = audit_lines(|| std::fs::read_to_string(&log).unwrap(), "s30").await;
    assert_eq!(
        (lines.len(), &*lines[0]),
        (30, "CreateSubscription unnamed - s1 OK")
    );
}
