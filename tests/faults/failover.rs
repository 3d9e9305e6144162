use futures_util::future::join_all;

use crate::support::*;
use crate::workloads::{Callers, Tables};

#[tokio::test(flavor = "multi_thread")]
async fn play_goes_on_through_a_sentinel_failover() {
    let mut group = SentinelGroup::start().await;
    let flags = ["--redis-url", &group.urls(), "--redis-sentinel", "games"];
    let meydan = Deployment::pair(&flags).await;
    let workload = Tables::start(
        &Callers::at(meydan.replicas.iter().map(Replica::address)),
        3,
    )
    .await;
    workload.progress(100).await;
    group.sentinels[0].process.kill();
    // A primary that hangs is harder to notice than one whose connections close.
    group.nodes[0].process.signal("STOP");
    until("a replica is promoted", async || {
        group.nodes[1..]
            .iter()
            .any(|node| node.info("role") == "master")
    })
    .await;
    workload.progress(100).await;
    assert_eq!(workload.finish().await.violations(), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn play_goes_on_through_resharding_and_the_failover_of_the_clusters_only_seed() {
    let mut cluster = Cluster::start().await;
    let meydan =
        Deployment::pair(&["--redis-url", &cluster.nodes[0].url(), "--redis-cluster"]).await;
    let workload = Tables::start(
        &Callers::at(meydan.replicas.iter().map(Replica::address)),
        4,
    )
    .await;
    workload.progress(50).await;

    let mut moved = 0;
    while moved < 6 {
        let from = 1 + moved % 2;
        workload.progress(10).await;
        let queues = cluster.nodes[from].keys("*:due:2");
        let Some(busy) = queues.first() else { continue };
        let slot = cluster.slot_of(busy);
        cluster.move_slot(slot, from, 3 - from).await;
        moved += 1;
    }
    cluster.nodes[0].process.kill();
    until("a replica is promoted", async || {
        cluster.nodes[3..5]
            .iter()
            .any(|node| node.info("role") == "master")
    })
    .await;
    workload.progress(100).await;
    assert_eq!(workload.finish().await.violations(), []);
}

#[tokio::test]
async fn a_failover_that_loses_its_tail_changes_history_and_never_splices_it() {
    let primary = Redis::primary();
    let (standby, proxy) = (primary.add_replica().await, Proxy::to(&primary).await);
    let flags = [
        "--redis-url",
        &proxy.url,
        "--heartbeat=1h",
        "--wait-replicas=0",
    ];
    let replica = Replica::start(&flags).await;
    let client = replica.client();
    for id in ["shorter", "overtaken"] {
        client.create(mangala(id)).await;
    }
    until("the standby has both games", async || {
        standby.keys("*:game:*").len() == 2
    })
    .await;
    standby.run::<()>("REPLICAOF NO ONE");

    client.create(mangala("gone")).await;
    let mut watchers = Vec::new();
    for id in ["shorter", "overtaken", "gone"] {
        let lost = client.make_move(sow(id, "ayşe", 1)).await.unwrap().state;
        let mut watch = client.watch(id).await;
        assert_eq!(watch.events().await.len(), 2);
        watchers.push((watch, lost));
    }
    let other = Replica::start(&["--redis-url", &standby.url()]).await;
    other
        .client()
        .make_move(sow("overtaken", "ayşe", 2))
        .await
        .unwrap();
    other
        .client()
        .make_move(sow("overtaken", "bora", 2))
        .await
        .unwrap();

    proxy.redirect(&standby);
    drop(primary);
    for (watch, _) in &mut watchers {
        let (events, ending) = watch.finish().await;
        assert_eq!((events, &*reason(ending)), (vec![], "HISTORY_CHANGED"));
    }
    assert_eq!(
        reason(client.resume("overtaken", Some(2), watchers[1].1.tag).await),
        "HISTORY_CHANGED"
    );
}

#[tokio::test]
async fn neither_a_commit_nor_its_retry_is_acknowledged_before_redis_replicas_have_it() {
    let primary = Redis::primary();
    let standby = primary.add_replica().await;
    let replica = Replica::start(&["--redis-url", &primary.url(), "--wait-replicas", "1"]).await;
    let client = replica.client();
    let state = client.create(mangala("g")).await;
    assert_eq!(standby.keys("*:game:g").len(), 1);

    standby.process.signal("STOP");
    for _ in 0..2 {
        assert_eq!(
            reason(client.play("g", &state, 0).await),
            "STORE_UNAVAILABLE"
        );
        assert_eq!(
            reason(client.games().create_game(mangala("new")).await),
            "STORE_UNAVAILABLE"
        );
    }
    replica.await_readiness(false).await;
    standby.process.signal("CONT");
    assert!(
        eventually("the retry succeeds", async || client
            .play("g", &state, 0)
            .await
            .ok())
        .await
        .replayed
    );
    assert_eq!(
        standby.run::<u32>(&format!("LLEN {}", standby.key_of("events", "g"))),
        2
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shard_without_its_replica_does_not_stall_the_others() {
    let mut cluster = Cluster::start().await;
    let url = cluster.nodes[0].url();
    let replica = Replica::start(&[
        "--redis-url",
        &url,
        "--redis-cluster",
        "--wait-replicas",
        "1",
    ])
    .await;
    let client = replica.client();
    for n in 0..30 {
        client.create(mangala(&format!("g{n}"))).await;
    }
    let (sick, healthy) = (cluster.games_on(1).remove(0), cluster.games_on(2));
    cluster.nodes[5].process.kill();

    // Each of these waits a second for a copy that never comes.
    let mut callers = tokio::task::JoinSet::new();
    for _ in 0..200 {
        let (client, sick) = (client.clone(), sick.clone());
        callers.spawn(async move {
            loop {
                assert_eq!(
                    reason(client.resign(&sick, "bora").await),
                    "STORE_UNAVAILABLE"
                );
            }
        });
    }
    let waiting = || {
        cluster.nodes[1]
            .info("blocked_clients")
            .parse::<u32>()
            .unwrap()
    };
    until("the sick shard holds all that it can", async || {
        waiting() >= 30
    })
    .await;
    for id in &healthy[..5] {
        client.make_move(sow(id, "ayşe", 1)).await.unwrap();
    }
    assert!(callers.try_join_next().is_none());
}

#[tokio::test]
async fn a_commit_does_not_fail_because_redis_closed_its_idle_connection() {
    let primary = Redis::primary();
    let _standby = primary.add_replica().await;
    let replica = Replica::start(&["--redis-url", &primary.url(), "--wait-replicas", "1"]).await;
    let client = replica.client();
    let burst = async || join_all((0..32).map(|_| client.create(mangala("")))).await;
    burst().await;

    let clients: String = primary.run("CLIENT LIST");
    let waiting = clients.lines().filter(|line| line.contains(" cmd=wait "));
    let ids: Vec<&str> = waiting
        .filter_map(|line| line.strip_prefix("id=")?.split(' ').next())
        .collect();
    assert!(!ids.is_empty());
    for id in ids {
        primary.run::<()>(&format!("CLIENT KILL ID {id}"));
    }
    assert!(burst().await.iter().all(|state| state.version == 1));
}
