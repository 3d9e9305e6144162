//! Nobody loses while a replica turns callers away.

use std::time::{Duration, SystemTime};

use meydan::v1::EndReason;

use crate::support::*;

/// Has bora knock at a replica that `limit` keeps full, for far longer than his limit and his turn.
async fn nobody_loses_at_a_full_replica(limit: &str) {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (client, redis) = (&service.a, service.redis());
    let full = Replica::start(&["--redis-url", &redis.url(), limit, "1"]).await;
    client.create(mangala("other")).await;
    let _occupant = full.client().watch("other").await;
    let request = mangala("g").with_presence(absence_limit(2));
    let (id, [_stayer, leaver]) = open_play(client, &service.b, request).await;
    client.make_move(sow(&id, "ayşe", 2)).await.unwrap();
    let knock = async || assert!(full.client().visit(&id, "bora").await.is_err());

    knock().await;
    client
        .create(timed(mangala("timed"), sudden_death(2000)))
        .await;
    drop(leaver);
    let long_enough = SystemTime::now() + Duration::from_secs(8);
    until("both would have been lost long ago", async || {
        knock().await;
        redis.time() > long_enough
    })
    .await;
    for id in [&id, "timed"] {
        assert_eq!(outcome(&client.state(id).await), None, "{id}");
    }
    full.await_log("turning callers away").await;

    for (id, reason) in [(&*id, EndReason::Left), ("timed", EndReason::Forfeited)] {
        let outcome = client.visit(id, "").await.unwrap().outcome().await;
        assert_eq!(outcome.reason(), reason);
        verify(id, &service.replicas[0].address());
    }
}

#[tokio::test]
async fn at_its_limit_of_streams() {
    nobody_loses_at_a_full_replica("--max-streams").await;
}

#[tokio::test]
async fn at_its_limit_of_connections() {
    nobody_loses_at_a_full_replica("--max-connections").await;
}

#[tokio::test]
async fn a_replica_at_its_limit_of_calls_reports_an_outage() {
    let service = Deployment::start(Store::Redis, &["--max-calls-in-flight", "1"]).await;
    let (client, redis) = (&service.a, service.redis());
    client.create(timed(mangala("g"), sudden_death(2000))).await;
    let long_enough = SystemTime::now() + Duration::from_secs(5);
    until("it would have been lost long ago", async || {
        futures_util::future::join_all((0..8).map(|_| client.get("g"))).await;
        redis.time() > long_enough
    })
    .await;
    assert_eq!(outcome(&service.b.state("g").await), None);
    assert!(service.replicas[0].metric("meydan_turned_away_total").await > 0.0);
}
