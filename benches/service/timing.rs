use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::measure::*;
use crate::support::*;

pub async fn idle() -> String {
    let rig = Rig::start(&[]).await;
    let (before, period) = (rig.cpu(), Duration::from_secs(10));
    sleep(period).await;
    let [replica, redis] = rig
        .cpu_since(before)
        .map(|used| 100.0 * used.div_duration_f64(period));
    format!("the replica uses {replica:.1}% of a core, and Redis {redis:.1}%")
}

pub async fn lateness(client: &Client, count: usize, interval: Duration) -> String {
    let prefix: u32 = rand::random();
    let late = paced(count, interval, async |n| {
        lateness_of(client, &format!("late{prefix}-{n}")).await
    });
    spread(late.await)
}

pub async fn deadlines() -> String {
    let rig = Rig::start(&[]).await;
    format!(
        "at 1,000 a second, lateness {}",
        lateness(&rig.client, 10_000, Duration::from_millis(1)).await
    )
}

/// The results' shard refuses every write, as a full one does.
pub async fn stuck_results() -> String {
    let rig = Rig::start(&[]).await;
    let timeouts = async || lateness(&rig.client, 1000, Duration::from_millis(10)).await;
    let alone = timeouts().await;
    rig.redis.run::<()>("ACL SETUSER default -xadd");
    many(100_000, async |n| {
        rig.client.create(mangala(&format!("g{n}"))).await;
        rig.client.abort(&format!("g{n}")).await;
    })
    .await;
    let beside = timeouts().await;

    rig.redis.run::<()>("ACL SETUSER default +xadd");
    let start = Instant::now();
    let is_drained = async || rig.client.subscribe("s", 30_000).await.backlog >= 102_000;
    until("all are published", is_drained).await;
    format!(
        "lateness alone {alone}; beside 100,000 {beside}; they then drain in {:.0?}",
        start.elapsed()
    )
}

pub async fn results() -> String {
    let rig = Rig::start(&[]).await;
    let consumer = rig.replica.client();
    let end_game = async |n| {
        rig.client.create(one_move_mangala(&format!("g{n}"))).await;
        rig.client
            .make_move(sow(&format!("g{n}"), "ayşe", 6))
            .await
            .unwrap();
    };
    consumer.subscribe("live", 30_000).await;
    let (_, delays) = tokio::join!(
        paced(2500, Duration::from_millis(2), &end_game),
        drain(&consumer, "live", 2500)
    );

    many(97_500, async |n| end_game(n + 2500).await).await;
    until("all are published", async || {
        consumer.subscribe("backlog", 30_000).await.backlog >= 100_000
    })
    .await;
    let start = Instant::now();
    let rate =
        drain(&consumer, "backlog", 100_000).await.len() as f64 / start.elapsed().as_secs_f64();
    format!(
        "end to delivery at 500 a second {}; a backlog of 100,000 drains at {rate:.0} a second",
        spread(delays)
    )
}

pub async fn spectators() -> String {
    let rig = Rig::start(&[]).await;
    let mut state = rig.client.create(mangala("g")).await;
    let clients: Vec<Client> = (0..50).map(|_| rig.replica.client()).collect();
    let mut watchers = many(5000, async |n| {
        clients[n % 50].resume("g", Some(1), 0).await.unwrap()
    })
    .await;
    let (_, subscriptions): (String, u32) = rig
        .redis
        .run(&format!("PUBSUB NUMSUB {}", rig.redis.key_of("game", "g")));
    let mut times = Vec::new();
    for _ in 0..20 {
        let start = Instant::now();
        state = rig.client.play("g", &state, 0).await.unwrap().state;
        join_all(watchers.iter_mut().map(Watch::events)).await;
        times.push(start.elapsed());
    }
    format!(
        "5,000 share {subscriptions} subscription; a move reaches the last of them in {}",
        spread(times)
    )
}
