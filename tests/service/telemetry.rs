use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;
use crate::tokens::{Signer, file, path};

/// A replica that has done a little of everything.
async fn busy() -> Deployment {
    let meydan = Deployment::start(Store::Redis, &["--log-format", "json"]).await;
    meydan.a.subscribe("ratings", 1000).await;
    meydan.a.create(one_move_mangala("secret-game")).await;
    meydan
        .a
        .make_move(sow("secret-game", "bora", 6))
        .await
        .unwrap_err();
    meydan
        .a
        .make_move(sow("secret-game", "ayşe", 6))
        .await
        .unwrap();
    until("the result is out", async || {
        meydan.a.backlog("ratings").await == 1
    })
    .await;
    meydan
}

#[tokio::test]
async fn metrics_count_what_happened_and_name_no_game_or_player() {
    let mut meydan = busy().await;
    meydan.replicas.truncate(1);
    let replica = &meydan.replicas[0];
    meydan
        .a
        .create(timed(
            kos("late", 2),
            clock(100).with_abort_on_no_show(true),
        ))
        .await;
    until("the timeout is counted", async || {
        replica
            .metric("meydan_deadline_lateness_seconds_count")
            .await
            == 1.0
    })
    .await;
    until("its result is out", async || {
        meydan.a.backlog("ratings").await == 2
    })
    .await;
    let _stream = meydan.a.consume("ratings", 0).await.unwrap();
    for (series, value) in [
        (r#"meydan_calls_total{method="MakeMove",code="OK"}"#, 1.0),
        (
            r#"meydan_call_seconds_count{method="MakeMove",code="FAILED_PRECONDITION"}"#,
            1.0,
        ),
        (r#"meydan_redis_seconds_count{operation="commit"}"#, 2.0),
        (r#"meydan_games_started_total{kind="mangala"}"#, 1.0),
        (
            r#"meydan_games_ended_total{kind="kos",reason="no_show"}"#,
            1.0,
        ),
        (
            r#"meydan_subscription_backlog{subscription="ratings"}"#,
            2.0,
        ),
        ("meydan_open_streams", 1.0),
        ("meydan_ready", 1.0),
    ] {
        assert_eq!(replica.metric(series).await, value, "{series}");
    }
    let text = replica.metrics().await;
    assert!(!text.contains("secret-game") && !text.contains("ayşe"));

    let lines: Vec<Value> = replica
        .log()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let ended = lines
        .iter()
        .find(|line| line["message"] == "game ended")
        .unwrap();
    assert_eq!(
        (&ended["span"]["method"], &ended["span"]["game_id"]),
        (&"MakeMove".into(), &"secret-game".into())
    );
}

#[tokio::test]
async fn the_dashboard_and_the_alerts_use_only_metrics_that_the_server_has() {
    let meydan = busy().await;
    meydan.a.create(crate::notifications::notifying("g")).await;
    meydan.a.inbox(0).await.unwrap().take(1).await;
    let text = meydan.replicas[0].metrics().await;
    let served: BTreeSet<&str> = text
        .lines()
        .filter_map(|line| line.split(['{', ' ']).next())
        .collect();
    let (dashboard, alerts) = (
        include_str!("../../deploy/monitoring/dashboard.json"),
        include_str!("../../deploy/monitoring/alerts.yaml"),
    );
    serde_json::from_str::<Value>(dashboard).unwrap();
    for file in [dashboard, alerts] {
        let words = file.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let used: BTreeSet<&str> = words.filter(|word| word.starts_with("meydan_")).collect();
        assert!(used.len() > 5);
        assert_eq!(
            used.difference(&served).collect::<Vec<_>>(),
            Vec::<&&str>::new()
        );
    }
    for alert in alerts
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- alert: "))
    {
        assert!(
            include_str!("../../docs/operations.md").contains(alert),
            "{alert} has no advice"
        );
    }
}

#[tokio::test]
async fn a_line_that_repeats_is_bounded_and_counted() {
    let mut keys = vec![json!({"kty": "unusable"}); 25];
    keys.push(json!(
        Signer::new("key", jsonwebtoken::Algorithm::ES256).jwk
    ));
    let jwks = file(json!({"keys": keys}).to_string());
    let replica = Replica::start(&["--jwks", path(&jwks)]).await;
    replica.await_log("repeated lines were left out").await;
    let log = replica.log();
    let (before, report) = log.split_once("repeated lines were left out").unwrap();
    assert_eq!(before.matches("is left out").count(), 10, "{log}");
    assert!(
        report.contains("left_out=15") && report.contains("key 11"),
        "{report}"
    );
}

#[test]
fn the_kubernetes_manifest_sets_every_count_of_threads() {
    let help = String::from_utf8(meydan(&["serve", "--help"]).finish().stdout).unwrap();
    let words = help.split([' ', '=', ']']);
    let counts: Vec<&str> = words.filter(|word| word.ends_with("_THREADS")).collect();
    assert_eq!(counts.len(), 4);
    for variable in counts {
        let manifest = include_str!("../../deploy/kubernetes/kustomization.yaml");
        assert!(manifest.contains(&format!("- {variable}=")), "{variable}");
    }
}

#[test]
fn every_flag_and_variable_in_the_manifests_and_docs_is_the_binarys_own() {
    let help_of =
        |command| String::from_utf8(meydan(&[command, "--help"]).finish().stdout).unwrap();
    let names = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
        words
            .filter(|word| {
                word.len() > 3 && word.starts_with("--") && !word.starts_with("---")
                    || word.len() > 7 && word.starts_with("MEYDAN_")
            })
            .map(Into::into)
            .collect()
    };
    let (serve, operations) = (
        names(&help_of("serve")),
        names(concat!(
            include_str!("../../docs/operations.md"),
            include_str!("../../docs/limits.md")
        )),
    );
    let deploy = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");
    let kubernetes = std::fs::read_dir(format!("{deploy}/kubernetes"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let manifests = kubernetes.chain([
        format!("{deploy}/compose.yaml").into(),
        format!("{deploy}/Dockerfile").into(),
    ]);
    let text: String = manifests
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    // The Dockerfile's own instructions and cargo take flags too.
    let is_dockers = |line: &&str| {
        ["RUN", "cargo", "COPY", "HEALTHCHECK", "#"]
            .iter()
            .any(|start| line.trim().starts_with(start))
    };
    let used = names(
        &text
            .lines()
            .filter(|line| !is_dockers(line))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    assert!(used.len() > 5);
    assert_eq!(
        used.difference(&serve).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );

    let undocumented = serve
        .iter()
        .filter(|name| name.starts_with("--") && !operations.contains(*name));
    assert_eq!(undocumented.collect::<Vec<_>>(), ["--help", "--version"]);
}
