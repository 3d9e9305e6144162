//! In the middle of a rollout, both builds serve the same games.

use futures_util::future::join_all;
use meydan::v1::game_event::Kind;
use meydan::v1::*;

use crate::Build;
use crate::support::*;
use crate::workloads::{Callers, Tables};

async fn both(redis: &Redis) -> Vec<Replica> {
    join_all(Build::BOTH.map(|build| build.start(redis, &[]))).await
}

#[tokio::test]
async fn games_are_played_turn_about_and_each_build_streams_delivers_and_verifies_them() {
    let redis = Redis::start();
    let replicas = both(&redis).await;
    let clients: Vec<Client> = replicas.iter().map(Replica::client).collect();
    let games = [
        mangala("m0"),
        mangala("m1"),
        short_kos("k", 2),
        short_kos("team", 4),
    ];

    for (index, request) in games.iter().enumerate() {
        let id = &request.game_id;
        let mut state = clients[index % 2].create(request.clone()).await;
        let repeated = clients[1 - index % 2]
            .games()
            .create_game(request.clone())
            .await;
        assert!(repeated.unwrap().into_inner().replayed);
        let mut watchers = join_all(clients.iter().map(|client| client.watch(id))).await;

        let mut acknowledged = clients[0].log(id).await;
        for call in index.. {
            if turn(&state).is_none() {
                break;
            }
            let played = clients[call % 2].play(id, &state, call).await.unwrap();
            let repeated = clients[1 - call % 2].play(id, &state, call).await.unwrap();
            assert_eq!(
                (repeated.replayed, &repeated.events),
                (true, &played.events)
            );
            acknowledged.extend(played.events);
            state = played.state;
        }
        for (watch, build) in watchers.iter_mut().zip(Build::BOTH) {
            assert_eq!(watch.rest().await, acknowledged);
            let verify = ["verify", id, "--target", &replicas[index % 2].address()];
            assert!(build.command().args(verify).finish().status.success());
        }
    }

    let mut delivered = Vec::new();
    for (client, name) in clients.iter().zip(["by-released", "by-current"]) {
        client.subscribe(name, 600_000).await;
        let mut feed = client.consume(name, 0).await.unwrap();
        delivered.push(feed.take_games(&["m0", "m1", "k", "team"]).await[..games.len()].to_vec());
    }
    assert_eq!(delivered[0], delivered[1]);
}

#[tokio::test]
async fn the_released_build_plays_on_from_memory_in_a_game_that_has_been_raised_under_it() {
    let redis = Redis::start();
    let replicas = both(&redis).await;
    let (released, current) = (replicas[0].client(), replicas[1].client());
    let format = || redis.run::<u32>(&format!("HGET {} format", redis.key_of("game", "g")));
    let state = released
        .create(timed(mangala("g"), sudden_death(3000)))
        .await;
    assert_eq!(format(), 1);
    assert_eq!(current.state("g").await, state);
    assert_eq!(format(), 2);

    released.play("g", &state, 0).await.unwrap();
    assert_eq!((format(), redis.scheduled("due", "g")), (2, None));
    let ending = released.watch("g").await.outcome().await;
    assert_eq!(ending.reason(), EndReason::Forfeited);
}

#[tokio::test]
async fn each_builds_bots_answer_moves_that_the_other_takes() {
    let redis = Redis::start();
    let replicas = both(&redis).await;
    let mut request = mangala("g");
    request.seats[1] = bot(BotLevel::Easy);
    replicas[0].client().create(request).await;

    let (mut watch, mut moves) = (replicas[1].client().watch("g").await, 0);
    while let Some(message) = watch.message().await.unwrap() {
        let Some(state) = message.state else { continue };
        if turn(&state).is_some_and(|turn| turn.seat == 1) {
            replicas[moves % 2]
                .client()
                .play("g", &state, moves)
                .await
                .unwrap();
            moves += 1;
        }
    }
    let ending = replicas[0].client().log("g").await.pop().unwrap().kind;
    assert!(
        matches!(ending, Some(Kind::GameEnded(outcome)) if outcome.reason() == EndReason::PlayedOut)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_guarantees_hold_while_replicas_of_both_builds_are_killed() {
    let redis = Redis::start();
    let mut replicas = both(&redis).await;
    let callers = Callers {
        plays_blitz: false,
        ..Callers::at(replicas.iter().map(Replica::address))
    };
    let workload = Tables::start(&callers, 5).await;
    for round in 0..4 {
        workload.progress(80).await;
        replicas[round % 2].restart().await;
    }
    assert_eq!(workload.finish().await.violations(), []);
}

#[tokio::test]
async fn each_step_of_the_way_to_sharded_pubsub_hears_the_one_before() {
    let cluster = Cluster::without_replicas().await;
    let [urls, topology] = cluster.flags();
    // With the heartbeat so far off, only a notice can wake a stream.
    let usual = [&*urls, &topology, "--heartbeat=1h"];
    let mut steps = vec![Replica::of(Build::Released.command(), &usual).await];
    for mode in ["--redis-pubsub=both", "--redis-pubsub=sharded"] {
        steps.push(Replica::start(&[&usual[..], &[mode]].concat()).await);
    }
    for (moving, watching) in [(0, 1), (1, 0), (1, 2), (2, 1)] {
        let (id, mover) = (&format!("g{moving}{watching}"), steps[moving].client());
        let mut state = mover.create(mangala(id)).await;
        let mut watch = steps[watching]
            .client()
            .resume(id, Some(1), 0)
            .await
            .unwrap();
        while turn(&state).is_some() {
            let played = mover.play(id, &state, 0).await.unwrap();
            assert_eq!(watch.events().await, played.events);
            state = played.state;
        }
    }
}
