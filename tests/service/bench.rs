use serde_json::Value;

use crate::support::*;
use crate::tokens::{SECRET, file, path};

#[tokio::test]
async fn the_load_generator_reports_the_moves_that_the_server_took() {
    let secret = file(SECRET);
    let key = ["--jwt-secret-file", path(&secret)];
    let service = Deployment::start(Store::Redis, &key).await;
    let replica = &service.replicas[0];
    let bench = |flags: &[&str]| {
        meydan(&[
            "bench",
            "--target",
            &replica.address(),
            "--games",
            "2",
            "--duration",
            "1s",
            "--json",
        ])
        .args(flags)
        .finish()
    };
    assert!(String::from_utf8_lossy(&bench(&[]).stderr).contains("BAD_TOKEN"));

    let taken = async || {
        let moves = replica
            .metric(r#"meydan_calls_total{method="MakeMove",code="OK"}"#)
            .await;
        moves
            + replica
                .metric(r#"meydan_calls_total{method="ThrowSticks",code="OK"}"#)
                .await
    };
    for flags in [
        &["--fresh-connections"][..],
        &["--kind", "kos"],
        &["--rate", "20"],
        &["--follow", "--presence"],
        &["--transport", "stream", "--banks"],
        &["--transport", "websocket", "--kind", "kos"],
    ] {
        let before = taken().await;
        let report: Value = serde_json::from_slice(&bench(&[&key, flags].concat()).stdout).unwrap();
        let moves = report["moves"].as_f64().unwrap();
        // Each game may have had one move in flight at the end.
        assert!(
            moves > 0.0 && (taken().await - before - moves).abs() <= 2.0,
            "{report}"
        );
        assert!(
            report["errors"] == 0 && report["p50_ms"].as_f64() <= report["p99_ms"].as_f64(),
            "{report}"
        );
        assert_eq!(
            flags[0] == "--follow",
            report["followed_move_p99_ms"].is_number()
        );
        assert!(flags[0] != "--rate" || moves <= 21.0, "{report}");
    }
}

#[tokio::test]
async fn across_two_targets_each_player_has_a_replica_and_a_move_takes_one_script() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let [a, b] = [0, 1].map(|index| service.replicas[index].address());
    let flags = [
        "--target",
        &a,
        "--target",
        &b,
        "--games",
        "1",
        "--duration",
        "1s",
    ];
    assert!(meydan(&["bench"]).args(flags).finish().status.success());
    for replica in &service.replicas {
        let moves = r#"meydan_calls_total{method="MakeMove",code="OK"}"#;
        let operation = |name| format!(r#"meydan_redis_seconds_count{{operation="{name}"}}"#);
        let streams = r#"meydan_calls_total{method="WatchGame",code="OK"}"#;
        let moves = replica.metric(moves).await;
        let loads_for_moves =
            replica.metric(&operation("load")).await - replica.metric(streams).await;
        assert!(
            moves > 0.0 && loads_for_moves < moves / 4.0 + 2.0,
            "{loads_for_moves} for {moves}"
        );
    }

    let refused = meydan(&["health", "--target", &format!("{a},{b}")]).finish();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("only `meydan bench` takes several"));
}
