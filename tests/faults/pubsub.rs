//! Sharded pub/sub. The heartbeat is an hour off, so only a notice or its fallback can wake a stream.

use meydan::v1::*;

use crate::support::*;

const SHARDED: [&str; 4] = ["--redis-pubsub", "sharded", "--heartbeat", "1h"];

struct Watched {
    id: String,
    state: GameState,
    watch: Watch,
    mover: Client,
}

impl Watched {
    async fn start(moving: &Replica, watching: &Replica) -> Watched {
        let (id, mover) = (
            Cluster::game_ids_for(1, "g").next().unwrap(),
            moving.client(),
        );
        let state = mover.create(mangala(&id)).await;
        let watch = watching.client().resume(&id, Some(1), 0).await.unwrap();
        Watched {
            id,
            state,
            watch,
            mover,
        }
    }

    async fn a_move_arrives(&mut self) {
        let play = async || self.mover.play(&self.id, &self.state, 0).await.ok();
        let played = eventually("the move is taken", play).await;
        assert_eq!(self.watch.events().await, played.events);
        self.state = played.state;
    }

    async fn is_heard_from(&mut self, node: &Redis) {
        let channel = node.key_of("game", &self.id);
        until("it has subscribed there", async || {
            node.run::<Vec<String>>("PUBSUB SHARDCHANNELS")
                .contains(&channel)
        })
        .await;
        self.a_move_arrives().await;
    }
}

#[tokio::test]
async fn a_sharded_move_or_result_reaches_its_stream_and_no_other_node() {
    let cluster = Cluster::without_replicas().await;
    let (moving, watching) = tokio::join!(cluster.serve(&SHARDED), cluster.serve(&SHARDED));
    let mut game = Watched::start(&moving, &watching).await;
    game.is_heard_from(&cluster.nodes[1]).await;
    game.mover.subscribe("s", 30_000).await;
    let mut results = watching.client().consume("s", 0).await.unwrap();
    game.mover.abort(&game.id).await;
    results.take_games(&[&game.id]).await;
    for node in &cluster.nodes {
        let bus: String = node.run("CLUSTER INFO");
        assert!(
            bus.contains("messages_ping") && !bus.contains("messages_publish"),
            "{bus}"
        );
    }
}

#[tokio::test]
async fn a_stream_follows_its_game_through_resharding_a_restart_and_a_failover() {
    let mut cluster = Cluster::with("appendonly yes", &[Some(2)]).await;
    let (moving, watching) = tokio::join!(cluster.serve(&SHARDED), cluster.serve(&SHARDED));
    let mut game = Watched::start(&moving, &watching).await;
    game.is_heard_from(&cluster.nodes[1]).await;

    cluster.nodes[1].restart();
    game.a_move_arrives().await;
    game.is_heard_from(&cluster.nodes[1]).await;

    let slot = cluster.slot_of(&cluster.nodes[1].key_of("game", &game.id));
    cluster.move_slot(slot, 1, 2).await;
    game.a_move_arrives().await;
    game.is_heard_from(&cluster.nodes[2]).await;

    cluster.nodes[3].run::<()>("CLUSTER FAILOVER");
    let is_promoted = async || cluster.nodes[3].info("role") == "master";
    until("the replica is promoted", is_promoted).await;
    game.a_move_arrives().await;
    game.is_heard_from(&cluster.nodes[3]).await;
}

#[tokio::test]
async fn a_move_made_on_the_node_that_is_importing_its_slot_is_heard() {
    let cluster = Cluster::without_replicas().await;
    let (moving, watching) = tokio::join!(cluster.serve(&SHARDED), cluster.serve(&SHARDED));
    let mut game = Watched::start(&moving, &watching).await;
    game.is_heard_from(&cluster.nodes[1]).await;
    let slot = cluster.slot_of(&cluster.nodes[1].key_of("game", &game.id));
    cluster.move_keys(slot, 1, 2);
    game.a_move_arrives().await;
}

#[tokio::test]
async fn a_game_without_receipts_goes_on_while_its_slot_migrates() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&SHARDED).await;
    let (client, id) = (
        replica.client(),
        Cluster::game_ids_for(1, "g").next().unwrap(),
    );
    client.create(mangala(&id)).await;
    cluster.move_keys(cluster.slot_of(&cluster.nodes[1].key_of("game", &id)), 1, 2);
    client.make_move(sow(&id, "ayşe", 1)).await.unwrap();
}

#[tokio::test]
async fn watching_a_slot_without_an_owner_does_not_break_a_neighbours_subscriptions() {
    let cluster = Cluster::without_replicas().await;
    for node in &cluster.nodes {
        node.run::<()>("CLUSTER DELSLOTSRANGE 10923 16383");
    }
    let (moving, watching) = tokio::join!(cluster.serve(&SHARDED), cluster.serve(&SHARDED));
    let mut game = Watched::start(&moving, &watching).await;
    game.is_heard_from(&cluster.nodes[1]).await;
    let subscriptions = cluster.nodes[1].calls_of("ssubscribe");

    let lost = Cluster::game_ids_for(2, "g").next().unwrap();
    assert_eq!(
        reason(watching.client().resume(&lost, None, 0).await),
        "STORE_UNAVAILABLE"
    );
    game.a_move_arrives().await;
    assert_eq!(cluster.nodes[1].calls_of("ssubscribe"), subscriptions);
}

#[tokio::test]
async fn a_missing_permission_is_named_at_start_up() {
    let redis = Redis::start();
    redis.run::<()>("ACL SETUSER default -spublish -sunsubscribe");
    let url = format!("--redis-url={}", redis.url());
    assert!(!Replica::start(&[&url]).await.log().contains("ACL"));
    for mode in ["both", "sharded"] {
        let serve = [
            "serve",
            "--listen=127.0.0.1:0",
            &url,
            "--redis-pubsub",
            mode,
        ];
        let refused = meydan(&serve).finish();
        let message = String::from_utf8_lossy(&refused.stderr);
        assert!(!refused.status.success(), "{message}");
        assert!(
            message.contains("needs +spublish +sunsubscribe on"),
            "{message}"
        );
    }
}
