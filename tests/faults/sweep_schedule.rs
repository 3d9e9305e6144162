//! Replicas take shifts at the partitions, and cover for one another.

use std::time::Duration;

use futures_util::future::join_all;

use crate::support::*;

async fn fleet(redis: &Redis, size: usize) -> Vec<Replica> {
    let url = redis.url();
    let flags = ["--redis-url", &url];
    join_all((0..size).map(|_| Replica::start(&flags))).await
}

/// Until each replica has booked its own shift at the first partition.
async fn until_settled(redis: &Redis, replicas: u32) {
    until("the replicas take shifts", async || {
        let booked = Duration::from_millis(redis.run("HGET meydan:{14}:sweep turn"));
        let wait = (std::time::UNIX_EPOCH + booked).duration_since(redis.time());
        wait.is_ok_and(|wait| wait > Duration::from_millis(700) * (replicas - 1))
    })
    .await;
}

#[tokio::test]
async fn the_last_of_many_replicas_takes_over_every_partition_without_an_outage() {
    let redis = Redis::start();
    let mut replicas = fleet(&redis, 12).await;
    until_settled(&redis, 12).await;
    let ids: Vec<String> = (0..200).map(|number| format!("g{number}")).collect();
    let clock = clock(3000).with_forfeit_after(1);
    let creator = replicas[1].client();
    join_all(
        ids.iter()
            .map(|id| creator.create(timed(mangala(id), clock.clone()))),
    )
    .await;

    replicas.truncate(1);
    let client = replicas[0].client();
    for id in &ids {
        client.watch(id).await.rest().await;
    }
    assert_eq!(replicas[0].metric("meydan_clock_restarts_total").await, 0.0);
}
