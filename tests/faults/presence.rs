//! What faults may and may not do to a player's presence.

use meydan::v1::{CreateGameRequest, EndReason};

use crate::support::*;

/// Far shorter than any of the faults.
fn strict() -> CreateGameRequest {
    mangala("g").with_presence(absence_limit(2))
}

async fn until_it_fails(visit: &mut Watch) -> tonic::Status {
    eventually("the stream fails", async || visit.message().await.err()).await
}

#[tokio::test]
async fn after_a_replica_stops_or_dies_only_those_who_do_not_come_back_lose() {
    for signal in ["TERM", "KILL"] {
        let meydan = Deployment::start(Store::Redis, &["--heartbeat", "1s"]).await;
        let (kept, mut visits) = seat_both(&meydan.a, &meydan.a, strict()).await;
        let (_, [_gone, mut waiting]) =
            open_play(&meydan.a, &meydan.b, strict().with_game_id("left")).await;
        let stopped = meydan.redis().time();
        meydan.replicas[0].process.signal(signal);
        for (visit, player) in visits.iter_mut().zip(PLAYERS) {
            until_it_fails(visit).await;
            *visit = meydan.b.visit(&kept, player).await.unwrap();
        }
        let outcome = waiting.outcome().await;
        assert_eq!((outcome.reason(), outcome.seat), (EndReason::Left, 1));
        assert!(
            time(outcome.end_time)
                .duration_since(stopped)
                .unwrap()
                .as_secs()
                >= 5 + 2
        );
        assert_eq!(meydan.b.absent(&kept).await, NOBODY);
    }
}

#[tokio::test]
async fn a_dead_replicas_player_is_present_for_their_own_heartbeats_and_not_the_replicas() {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "1h"]).await;
    meydan
        .a
        .create(mangala("g").with_presence(absence_limit(3600)))
        .await;
    let watch = watch_as("g", "ayşe").with_heartbeat(ms(1000));
    let _visit = meydan.a.games().watch_game(watch).await.unwrap();
    meydan.replicas[0].process.signal("KILL");
    let is_absent = async || meydan.b.absent("g").await.contains(&1);
    assert!(!is_absent().await);
    until("she is absent", is_absent).await;
}

#[tokio::test]
async fn a_frozen_replicas_player_is_present_until_their_client_must_have_noticed() {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "6s"]).await;
    let (_, [_frozen, mut waiting]) = open_play(&meydan.a, &meydan.b, strict()).await;
    let frozen = meydan.redis().time();
    meydan.replicas[0].process.signal("STOP");
    let outcome = waiting.outcome().await;
    assert_eq!((outcome.reason(), outcome.seat), (EndReason::Left, 1));
    let waited = time(outcome.end_time).duration_since(frozen).unwrap();
    assert!(waited.as_secs() >= 3 * 6 + 5 + 2, "{waited:?}");
}

#[tokio::test]
async fn an_outage_longer_than_a_lease_costs_nobody_their_game() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let (id, mut visits) = seat_both(&meydan.a, &meydan.b, strict()).await;
    meydan.redis().process.signal("STOP");
    let outage = tokio::time::sleep(std::time::Duration::from_secs(15));
    for visit in &mut visits {
        assert_eq!(
            reason::<()>(Err(until_it_fails(visit).await)),
            "STORE_UNAVAILABLE"
        );
    }
    outage.await;
    meydan.redis().process.signal("CONT");
    for (visit, player) in visits.iter_mut().zip(PLAYERS) {
        *visit = eventually("the player is back", async || {
            meydan.a.visit(&id, player).await.ok()
        })
        .await;
    }
    let hosts = meydan.redis().partition_key("hosts", &id);
    let old_leases_are_gone = async || meydan.redis().run::<u32>(&format!("ZCARD {hosts}")) == 1;
    until("only the new lease is left", old_leases_are_gone).await;
    assert_eq!(meydan.b.absent(&id).await, NOBODY);
}

#[tokio::test]
async fn a_replica_that_is_cut_off_sends_its_players_elsewhere_before_they_turn_absent() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let cut_off = Replica::start(&["--redis-url", &proxy.url]).await;
    let healthy = Replica::start(&["--redis-url", &redis.url()]).await;
    let (client, phone) = (healthy.client(), cut_off.client());
    let (id, [_opponent, mut visit]) = seat_both(&client, &phone, strict()).await;
    proxy.stall(true);
    until_it_fails(&mut visit).await;
    let is_closed = async || cut_off.metric("meydan_open_connections").await == 0.0;
    assert_eq!(client.absent(&id).await, NOBODY);
    let _visit = client.visit(&id, "bora").await.unwrap();
    proxy.stall(false);
    until("it has closed the connection", is_closed).await;
    let hosts = redis.partition_key("hosts", &id);
    until("its lease has lapsed", async || {
        redis.run::<u32>(&format!("ZCARD {hosts}")) == 1
    })
    .await;
    assert_eq!(client.absent(&id).await, NOBODY);
}

#[tokio::test]
async fn an_arrival_that_a_failover_loses_is_written_again() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan
        .a
        .create(strict().with_presence(absence_limit(3600)))
        .await;
    let _visit = meydan.a.visit("g", "bora").await.unwrap();
    let (redis, game) = (meydan.redis(), meydan.redis().key_of("game", "g"));
    redis.run::<()>(&format!("HDEL {game} attendance"));
    redis.run::<()>(&format!("DEL {}", redis.partition_key("leases", "g")));
    until("bora is shown again", async || {
        meydan.b.absent("g").await == [1]
    })
    .await;
}
