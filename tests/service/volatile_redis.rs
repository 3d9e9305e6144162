//! A Redis that could lose games is refused at start-up, and watched afterwards.

use crate::start::refusal_of;
use crate::support::*;

/// The other tests run with this on.
const AS_BY_DEFAULT: [(&str, &str); 1] = [("MEYDAN_ALLOW_VOLATILE_REDIS", "false")];

async fn start_on(redis: &Redis) -> Replica {
    Replica::with_variables(&["--redis-url", &redis.url()], &AS_BY_DEFAULT).await
}

#[tokio::test]
async fn a_redis_that_evicts_or_has_no_second_copy_is_refused_unless_allowed() {
    for (config, mend) in [
        ("", "Set appendonly yes"),
        (
            "appendonly yes\nmaxmemory-policy allkeys-lru",
            "Set it to noeviction",
        ),
        (
            "appendonly yes\nmaxmemory-policy volatile-ttl",
            "Set it to noeviction",
        ),
    ] {
        let redis = Redis::with(config, &[]);
        let url = redis.url();
        let refusal = refusal_of(&["--redis-url", &url], &AS_BY_DEFAULT);
        assert!(refusal.contains(mend), "{refusal}");
        assert_eq!(redis.keys("*"), [""; 0]);

        let flags = ["--redis-url", &url, "--allow-volatile-redis"];
        let replica = Replica::with_variables(&flags, &AS_BY_DEFAULT).await;
        replica.client().create(mangala("g")).await;
    }
}

#[tokio::test]
async fn no_game_is_created_while_eviction_is_on_and_play_goes_on() {
    let redis = Redis::with("appendonly yes", &[]);
    let replica = start_on(&redis).await;
    assert!(!replica.log().contains("Redis"), "{}", replica.log());
    let client = replica.client();
    client.create(mangala("old")).await;

    redis.run::<()>("CONFIG SET maxmemory-policy allkeys-lru");
    replica.await_risk("eviction", true).await;
    let refused = client.games().create_game(mangala("new")).await;
    assert_eq!(reason(refused), "STORE_UNAVAILABLE");
    assert_eq!(redis.keys("*:game:new"), [""; 0]);
    client.make_move(sow("old", "ayşe", 1)).await.unwrap();

    redis.run::<()>("CONFIG SET maxmemory-policy noeviction");
    replica.await_risk("eviction", false).await;
    client.create(mangala("new")).await;
}

#[tokio::test]
async fn losing_the_replica_raises_an_alert_and_stops_neither_play_nor_a_restart() {
    let primary = Redis::primary();
    let standby = primary.add_replica().await;
    let mut replica = start_on(&primary).await;
    replica.client().create(mangala("g")).await;

    drop(standby);
    replica.await_risk("volatile", true).await;
    replica.await_risk("replica", true).await;
    replica
        .client()
        .make_move(sow("g", "ayşe", 2))
        .await
        .unwrap();

    replica.restart().await;
    replica.await_risk("volatile", true).await;
    replica
        .client()
        .make_move(sow("g", "bora", 1))
        .await
        .unwrap();
}

#[tokio::test]
async fn a_redis_that_denies_info_is_used_with_a_warning() {
    let redis = Redis::with("user default on nopass ~* &* +@all -info", &[]);
    let replica = start_on(&redis).await;
    assert!(replica.log().contains("Redis refuses INFO"));
    replica.client().create(mangala("g")).await;
}

#[tokio::test]
async fn a_failover_to_a_replica_without_aof_stops_no_restart() {
    let primary = Redis::primary();
    primary.run::<()>("CONFIG SET appendonly yes");
    let _running = start_on(&primary).await;
    let standby = primary.add_replica().await;
    until("the standby knows that it was seen", async || {
        standby.run("HEXISTS meydan:{results}:facts had_replica")
    })
    .await;
    standby.run::<()>("REPLICAOF NO ONE");
    start_on(&standby).await.await_risk("volatile", true).await;
}
