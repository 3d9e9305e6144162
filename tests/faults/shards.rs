//! A Cluster's sick shard hurts only its own games.

use std::time::{Duration, UNIX_EPOCH};

use meydan::v1::*;

use crate::support::*;

fn between(id: &str, players: [&str; 2]) -> CreateGameRequest {
    mangala(id).with_seats(seats(&players))
}

fn id_on(node: usize) -> String {
    Cluster::game_ids_for(node, "g").next().unwrap()
}

/// The ids of the connections that have run a script or subscribed.
fn connections(node: &Redis) -> Vec<String> {
    let clients: String = node.run("CLIENT LIST");
    let ours = clients.lines().filter(|line| !line.contains("cmd=client"));
    ours.map(|line| line.split(' ').next().unwrap().into())
        .collect()
}

async fn others_play_on_beside(sicken: impl Fn(&mut Redis), pubsub: &str) {
    let mut cluster = Cluster::without_replicas().await;
    let flags = ["--redis-pubsub", pubsub, "--heartbeat", "1h"];
    let (moving, watching) = tokio::join!(cluster.serve(&flags), cluster.serve(&flags));
    let (mover, watcher) = (moving.client(), watching.client());
    let sick = cluster.owner_of(RESULTS_KEY);
    let well = (sick + 1) % 3;
    let players = [cluster.player_on(sick), cluster.player_on(well)];
    let play_one_game = async |id: &str| {
        let clock = clock(1500).with_forfeit_after(1);
        let game = between(id, [&players[0], &players[1]]);
        mover.create(timed(game, clock)).await;
        let mut watch = watcher.watch(id).await;
        let moved = mover.make_move(sow(id, &players[0], 1)).await;
        assert!(moved.is_ok() || reason(moved) == "GAME_OVER");
        assert_eq!(watch.rest().await, watcher.log(id).await);
    };
    let mut ids = Cluster::game_ids_for(well, "g");
    play_one_game(&ids.next().unwrap()).await;
    let before = connections(&cluster.nodes[well]);

    sicken(&mut cluster.nodes[sick]);
    until("the shard has been sick for a while", async || {
        play_one_game(&ids.next().unwrap()).await;
        moving.stuck_seconds("sweep").await >= 6.0
    })
    .await;
    let after = connections(&cluster.nodes[well]);
    assert!(
        before.iter().all(|id| after.contains(id)),
        "{before:?} {after:?}"
    );
    for replica in [&moving, &watching] {
        assert!(replica.is_serving("meydan.v1.GameService").await);
        assert_eq!(replica.metric("meydan_clock_restarts_total").await, 0.0);
        assert!(
            replica.log().matches("WARN").count() < 12,
            "{}",
            replica.log()
        );
    }
    moving.await_log("cannot sweep some games").await;
}

#[tokio::test]
async fn others_play_on_beside_a_hung_primary() {
    others_play_on_beside(|node| node.process.signal("STOP"), "broadcast").await;
}

#[tokio::test]
async fn others_play_on_beside_a_killed_primary() {
    others_play_on_beside(|node| node.process.kill(), "sharded").await;
}

#[tokio::test]
async fn others_play_on_beside_a_full_primary() {
    others_play_on_beside(|node| node.run("CONFIG SET maxmemory 1"), "both").await;
}

#[tokio::test]
async fn a_game_is_created_while_its_index_is_away_and_listed_when_that_is_back() {
    let mut cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let (client, player, id) = (replica.client(), cluster.player_on(2), id_on(0));
    cluster.nodes[2].process.kill();
    client.create(between(&id, [&player, "bora"])).await;
    replica.await_log("their lists may lack games").await;
    assert!(replica.stuck_seconds("index").await > 0.0);
    assert_eq!(reason(client.erase(&player).await), "STORE_UNAVAILABLE");

    cluster.nodes[2].restart();
    until("it is listed", async || {
        client
            .list_all(&player, 9)
            .await
            .is_ok_and(|ids| ids == [id.clone()])
    })
    .await;
    until(
        "it is listed as running, and nothing is stuck",
        async || {
            client.count_running(&player).await == 1 && replica.stuck_seconds("index").await == 0.0
        },
    )
    .await;
}

/// As a failover does that loses the shard's last writes.
fn lose_entries(node: &Redis, player: &str) {
    for kind in ["games", "running"] {
        assert!(node.run::<bool>(&format!("DEL meydan:{kind}:{player}")));
    }
}

#[tokio::test]
async fn an_erasure_finds_a_game_whose_entry_was_lost() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let (client, player, id) = (replica.client(), cluster.player_on(2), id_on(0));
    client.create(between(&id, [&player, "bora"])).await;
    lose_entries(&cluster.nodes[2], &player);
    assert_eq!(reason(client.erase(&player).await), "GAME_RUNNING");

    client.abort(&id).await;
    assert_eq!(client.erase(&player).await.unwrap(), 1);
    let keys = cluster
        .nodes
        .iter()
        .flat_map(|node| node.keys_holding(&player));
    assert_eq!(keys.collect::<Vec<_>>(), [RESULTS_KEY]);
}

#[tokio::test]
async fn a_lost_entry_is_written_again_and_its_mark_goes_once_it_has_lasted() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let (client, player, id) = (replica.client(), cluster.player_on(2), id_on(0));
    client.create(between(&id, [&player, "bora"])).await;
    lose_entries(&cluster.nodes[2], &player);

    let (node, marks) = (
        &cluster.nodes[0],
        cluster.nodes[0].partition_key("unindexed", &id),
    );
    let mark: Vec<String> = node.call(("ZRANGE", &marks, 0, -1)).unwrap();
    node.call::<()>(("ZADD", &marks, "XX", 0, mark)).unwrap();
    until("it is listed again", async || {
        let listed = client.list_all(&player, 9).await.unwrap();
        listed == [id.clone()] && client.count_running(&player).await == 1
    })
    .await;
    let restored = node.time();
    until("the mark has gone", async || node.keys(&marks).is_empty()).await;
    assert!(node.time() > restored + Duration::from_secs(20));
}

#[tokio::test]
async fn an_erasure_waits_for_a_replica_that_may_be_writing_the_players_entry() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let (client, id) = (replica.client(), id_on(0));
    let player = cluster.player_on(0);
    client.create_ended(between(&id, [&player, "bora"])).await;
    let (node, queue) = (
        &cluster.nodes[0],
        cluster.nodes[0].partition_key("unindexed", &id),
    );
    let listing: Vec<String> = node.call(("ZRANGE", &queue, 0, -1)).unwrap();
    let keep_leasing = until("the erasure has given up", async || {
        let lease_end = (node.time() + Duration::from_secs(2)).duration_since(UNIX_EPOCH);
        let lease_end = lease_end.unwrap().as_millis() as u64;
        node.call::<()>(("ZADD", &queue, "XX", lease_end, &listing))
            .unwrap();
        false
    });
    let refused = tokio::select! {
        biased;
        () = keep_leasing => unreachable!(),
        erased = client.erase(&player) => erased.unwrap_err(),
    };
    assert!(refused.message().contains("not yet listed"), "{refused}");
    assert_eq!(client.erase(&player).await.unwrap(), 1);
}

#[tokio::test]
async fn listings_that_need_a_hung_shard_hold_up_no_others_in_their_partition() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&["--retention", "1ms"]).await;
    let (client, sick) = (replica.client(), (cluster.owner_of(RESULTS_KEY) + 1) % 3);
    let (node, well) = (&cluster.nodes[(sick + 1) % 3], (sick + 1) % 3);
    let (stuck, served) = (cluster.player_on(sick), cluster.player_on(well));
    cluster.nodes[sick].process.signal("STOP");

    // A thousand spent listings in one partition, and behind them a hundred that need no sick shard.
    let id = id_on(well);
    client.create(between(&id, [&served, &stuck])).await;
    let (queue, index) = (
        node.partition_key("listings", &id),
        format!("meydan:games:{served}"),
    );
    for number in 0..1100 {
        let (entry, is_stuck) = (format!("{number:017} {number:032} {id}"), number < 1000);
        let owner = if is_stuck { &stuck } else { &served };
        if !is_stuck {
            node.call::<()>(("ZADD", &index, 0, &entry)).unwrap();
        }
        node.call::<()>(("ZADD", &queue, number, format!("{entry}\n{owner}")))
            .unwrap();
    }
    until("the well shard's entries have gone", async || {
        node.call::<u32>(("ZCARD", &index)).unwrap() == 1
    })
    .await;
    assert!(node.call::<u32>(("ZCARD", &queue)).unwrap() >= 1000);
    cluster.nodes[sick].process.signal("CONT");
}

#[tokio::test]
async fn results_that_a_full_shard_refuses_are_reported_and_tried_a_few_at_a_time() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let (client, full) = (replica.client(), cluster.owner_of(RESULTS_KEY));
    client.subscribe("rating", 30_000).await;
    cluster.nodes[full].run::<()>("CONFIG SET maxmemory 1");
    let ids: Vec<String> = Cluster::game_ids_for((full + 1) % 3, "g")
        .take(2000)
        .collect();
    client.create_all_ended(&ids).await;
    replica.await_log("cannot publish results").await;
    assert!(replica.log().contains("Redis is full"));

    let tries = async || {
        let series = r#"meydan_redis_seconds_count{operation="results_append"}"#;
        replica.metric(series).await
    };
    let (tries_before, age_before) = (tries().await, replica.stuck_seconds("result").await);
    let start = std::time::Instant::now();
    until("they have aged", async || {
        replica.stuck_seconds("result").await >= age_before + 4.0
    })
    .await;
    // Each of the shard's 21 partitions tries one at most every quarter of a second.
    let most = 21.0 * (1.0 + 4.0 * start.elapsed().as_secs_f64());
    assert!((1.0..=most).contains(&(tries().await - tries_before)));

    assert_eq!(client.subscribe("rating", 30_000).await.backlog, 0);
    cluster.nodes[full].run::<()>("CONFIG SET maxmemory 0");
    until("all are published", async || {
        client.backlog("rating").await >= 2000
    })
    .await;
    replica.await_log("stuck work is moving again").await;
}

#[tokio::test]
async fn on_a_full_redis_a_consumer_can_start_and_drain_its_subscription() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.subscribe("rating", 30_000).await;
    meydan.a.create_ended(mangala("g")).await;
    until("it is published", async || {
        meydan.a.backlog("rating").await == 1
    })
    .await;
    meydan.redis().run::<()>("CONFIG SET maxmemory 1");

    assert_eq!(meydan.b.subscribe("rating", 30_000).await.backlog, 1);
    let results = meydan.b.consume("rating", 0).await.unwrap().take(1).await;
    meydan.b.ack("rating", &results).await.unwrap();
    assert_eq!(meydan.b.backlog("rating").await, 0);
}

#[tokio::test]
async fn start_up_warns_of_a_cluster_that_one_shard_would_stop() {
    let cluster = Cluster::without_replicas().await;
    assert!(!cluster.serve(&[]).await.log().contains("full-coverage"));
    cluster.nodes[1].run::<()>("CONFIG SET cluster-require-full-coverage yes");
    let log = cluster.serve(&[]).await.log();
    assert!(
        log.contains("set cluster-require-full-coverage no"),
        "{log}"
    );
}
