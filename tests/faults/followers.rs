//! A list's stream is complete even if a game's announcement never reaches it.

use std::time::{Duration, SystemTime};

use crate::support::*;

/// Further back than a follower searches for new games.
const OLD: Duration = Duration::from_secs(17);

#[tokio::test]
async fn a_newcomer_to_an_old_game_finds_it_after_a_gap_in_pubsub() {
    let redis = Redis::start();
    let flags = [
        "--redis-url",
        &redis.url(),
        "--heartbeat",
        "1h",
        "--jwt-secret-file",
    ];
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, [7; 32]).unwrap();
    let secret = secret.path().to_str().unwrap();
    let replica = Replica::start(&[&flags[..], &[secret]].concat()).await;
    let client_of = |who: &[&str]| {
        let minted = meydan(&[&["token", "--jwt-secret-file", secret], who].concat()).finish();
        replica
            .client()
            .with_token(String::from_utf8(minted.stdout).unwrap().trim())
    };
    let (backend, can) = (client_of(&["--backend"]), client_of(&["--player", "can"]));
    for id in ["ended", "running"] {
        backend.create(mangala(id).with_group("round")).await;
    }
    backend.outlast(SystemTime::now() + OLD).await;
    let mut lists = [
        can.follow(of_player("can")).await,
        can.follow(of_group("round")).await,
    ]
    .map(Result::unwrap);
    for list in &mut lists {
        assert!(list.catch_up().await.is_empty());
    }

    redis.run::<()>("ACL SETUSER default -publish");
    let seat_can = Ruling::Replace {
        seat: 1,
        player: "can",
    };
    for id in ["ended", "running"] {
        backend.rule(id, seat_can).await.unwrap();
    }
    backend.abort("ended").await;
    redis.run::<()>("ACL SETUSER default +publish");
    redis.run::<()>("CLIENT KILL TYPE pubsub");
    for list in &mut lists {
        list.await_version("ended", 3).await;
        list.await_version("running", 2).await;
    }
}

#[tokio::test]
async fn a_game_that_a_cluster_lists_only_after_its_end_reaches_a_stream_that_opened_between() {
    listed_after_its_end(false).await;
}

#[tokio::test]
async fn so_it_does_if_an_earlier_stream_of_the_list_was_sent_that_end() {
    listed_after_its_end(true).await;
}

async fn listed_after_its_end(has_earlier_stream: bool) {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&["--heartbeat", "1s"]).await;
    let client = replica.client();
    let mut earlier = client.follow(of_player("ayşe")).await.unwrap();
    client.create_ended(mangala("g")).await;
    earlier.await_version("g", 2).await;
    let _earlier = has_earlier_stream.then_some(earlier);
    for node in &cluster.nodes {
        for index in node.keys("meydan:*:ayşe") {
            node.run::<()>(&format!("DEL {index}"));
        }
        node.run::<()>("ACL SETUSER default -publish");
    }
    let mut list = client.follow(of_player("ayşe")).await.unwrap();
    assert!(list.catch_up().await.is_empty());
    for node in &cluster.nodes {
        for marks in node.keys("*:unindexed") {
            node.run::<()>(&format!("ZUNIONSTORE {marks} 1 {marks} WEIGHTS 0"));
        }
    }
    list.await_version("g", 2).await;
}
