//! What `--wait-replicas auto`, the default, makes of Redis's replicas.

use std::time::Duration;

use crate::support::*;

async fn start() -> (Deployment, Redis) {
    let primary = Redis::primary();
    let standby = primary.add_replica().await;
    (Deployment::on(primary, &[]).await, standby)
}

#[tokio::test]
async fn a_move_is_acknowledged_only_once_the_replica_has_it() {
    let (meydan, standby) = start().await;
    meydan.a.create(mangala("g")).await;
    // So that Redis has the script. Otherwise the move would do its waiting before it is written.
    meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    standby.process.signal("STOP");
    let client = meydan.a.clone();
    let moving = tokio::spawn(async move { client.make_move(sow("g", "bora", 1)).await });
    until("the move waits for the replica", async || {
        let is_waiting = meydan.redis().info("blocked_clients") != "0";
        is_waiting && meydan.redis().version_of("g") == 3
    })
    .await;
    assert!(!moving.is_finished());

    standby.process.signal("CONT");
    moving.await.unwrap().unwrap();
    assert_eq!(standby.version_of("g"), 3);
}

#[tokio::test]
async fn a_replica_that_comes_later_is_waited_for_too() {
    let meydan = Deployment::on(Redis::primary(), &[]).await;
    let waits_at_first = meydan.redis().calls_of("wait");
    meydan.a.create(mangala("")).await;
    assert_eq!(meydan.redis().calls_of("wait"), waits_at_first);

    let _standby = meydan.redis().add_replica().await;
    until("a write waits", async || {
        meydan.a.create(mangala("")).await;
        meydan.redis().calls_of("wait") > waits_at_first
    })
    .await;
}

#[tokio::test]
async fn play_goes_on_without_a_replica_that_lags_but_a_seed_waits_for_it() {
    let (meydan, standby) = start().await;
    meydan.a.create(mangala("mangala")).await;
    meydan.a.create(kos("kos", 2)).await;

    standby.process.signal("STOP");
    meydan.a.make_move(sow("mangala", "ayşe", 1)).await.unwrap();
    meydan.replicas[0].await_risk("replica", true).await;
    meydan.replicas[0].await_log("moves are now at risk").await;
    meydan.a.resign("mangala", "bora").await.unwrap();

    assert_eq!(
        reason(meydan.a.resign("kos", "bora").await),
        "STORE_UNAVAILABLE"
    );
    for client in [&meydan.a, &meydan.b] {
        assert_eq!(reason(client.get("kos").await), "STORE_UNAVAILABLE");
    }

    standby.process.signal("CONT");
    meydan.replicas[0].await_risk("replica", false).await;
    let shown = eventually("the ending is shown", async || {
        meydan.b.get("kos").await.ok()
    })
    .await;
    assert!(outcome(&shown.state.unwrap()).is_some());
    assert_eq!(standby.version_of("kos"), meydan.redis().version_of("kos"));
}

#[tokio::test]
async fn a_seed_is_shown_once_no_replica_is_online() {
    let (meydan, standby) = start().await;
    meydan.a.create(kos("g", 2)).await;
    drop(standby);
    meydan.replicas[0].await_risk("replica", true).await;
    let ended = meydan.a.resign("g", "bora").await.unwrap();
    assert_eq!(
        outcome(&ended.state.unwrap()).unwrap().seed,
        kos("g", 2).seed
    );
}

#[tokio::test]
async fn a_replica_that_is_always_a_second_behind_is_left_out_with_an_alert() {
    let (meydan, standby) = start().await;
    let link = Proxy::to(meydan.redis()).await;
    let port = link.url.rsplit(':').next().unwrap();
    standby.run::<()>(&format!("REPLICAOF 127.0.0.1 {port}"));
    until("it is back", async || {
        standby.info("master_link_status") == "up"
    })
    .await;
    meydan.a.create(mangala("")).await;
    meydan.replicas[0].await_risk("replica", false).await;

    link.slow_down(Duration::from_secs(1));
    meydan.replicas[0].await_risk("replica", true).await;
    link.slow_down(Duration::ZERO);
    meydan.replicas[0].await_risk("replica", false).await;
}

/// The old primary has no replica then, and takes writes until the Sentinels tell of the new one.
#[tokio::test]
async fn no_seed_is_shown_from_a_primary_whose_replica_has_just_been_promoted() {
    let group = SentinelGroup::with("", 1).await;
    let flags = ["--redis-url", &group.urls(), "--redis-sentinel", "games"];
    let meydan = Deployment::pair(&flags).await;
    meydan.a.create(kos("g", 2)).await;

    group.sentinels[0].run::<()>("SENTINEL FAILOVER games");
    let promoted = &group.nodes[1];
    until("it is promoted", async || promoted.info("role") == "master").await;
    let client = meydan.a.clone();
    let resigning = tokio::spawn(async move { client.resign("g", "bora").await.is_ok() });
    let mut was_shown = false;
    while !resigning.is_finished() {
        let read = meydan.b.get("g").await;
        was_shown |= read.is_ok_and(|read| outcome(&read.state.unwrap()).is_some());
    }
    was_shown |= resigning.await.unwrap();
    let is_kept = promoted.version_of("g") > 1;
    assert!(is_kept || !was_shown);
}
