//! What `--wait-replicas auto`, the default, makes of Redis's replicas.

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
    standby.process.signal("STOP");
    let client = meydan.a.clone();
    let moving = tokio::spawn(async move { client.make_move(sow("g", "ayşe", 1)).await });
    until("the move waits for the replica", async || {
        let is_waiting = meydan.redis().info("blocked_clients") != "0";
        is_waiting && meydan.redis().version_of("g") == 2
    })
    .await;
    assert!(!moving.is_finished());

    standby.process.signal("CONT");
    moving.await.unwrap().unwrap();
    assert_eq!(standby.version_of("g"), 2);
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
    meydan.a.create(kos("kös", 2)).await;

    standby.process.signal("STOP");
    meydan.a.make_move(sow("mangala", "ayşe", 1)).await.unwrap();
    meydan.replicas[0].await_risk("replica", true).await;
    meydan.replicas[0].await_log("moves are now at risk").await;
    meydan.a.resign("mangala", "bora").await.unwrap();

    assert_eq!(
        reason(meydan.a.resign("kös", "bora").await),
        "STORE_UNAVAILABLE"
    );
    for client in [&meydan.a, &meydan.b] {
        assert_eq!(reason(client.get("kös").await), "STORE_UNAVAILABLE");
    }

    standby.process.signal("CONT");
    meydan.replicas[0].await_risk("replica", false).await;
    let shown = eventually("the ending is shown", async || {
        meydan.b.get("kös").await.ok()
    })
    .await;
    assert!(outcome(&shown.state.unwrap()).is_some());
    assert_eq!(standby.version_of("kös"), meydan.redis().version_of("kös"));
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
