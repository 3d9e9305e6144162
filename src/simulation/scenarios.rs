//! Single faults at chosen moments. A seed that has shown a flaw shows something else once the code
//! changes, so each such flaw gets a scenario.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::faults::World;
use super::machine::channel_to;
use super::run::callers_of;
use super::support::*;
use super::workloads::Callers;
use crate::client::Client as Library;
use crate::v1::game_event::Kind;

/// It lies on the second of two shards. The results and the indexes of `PLAYER` lie on the first.
const GAME: &str = "a";
const PLAYER: &str = "player-2";

async fn start() -> (Arc<World>, Callers) {
    let world = World::start(2, 2, true, "--heartbeat=15s").await;
    let callers = callers_of(&world.machines);
    (world, callers)
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[tokio::test(start_paused = true)]
async fn no_watcher_is_shown_an_ending_that_a_failover_then_loses() {
    let (world, Callers { clients, .. }) = start().await;
    clients[0].create(mangala(GAME)).await;
    let mut watch = clients[1].resume(GAME, Some(1), 0).await.unwrap();
    let resigning = async {
        sleep(seconds(1)).await;
        clients[0].resign(GAME, "bora").await.unwrap_err();
    };
    tokio::join!(world.shards[1].fail_over(seconds(5), seconds(1)), resigning);
    assert!(turn(&clients[0].state(GAME).await).is_some());
    assert!(timeout(seconds(60), watch.events()).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn a_player_whose_move_cannot_be_acknowledged_does_not_lose_on_time() {
    let (world, callers) = start().await;
    callers
        .create(&timed(mangala(GAME), sudden_death(10_000)))
        .await;
    let dial = callers.dial.clone();
    let phone = Library::builder_with_channels(move || dial())
        .build()
        .unwrap();
    // It ends in her store, so she is to move again.
    let moving = phone.make_move(sow(GAME, "ayşe", 4));
    let ((), moved) = tokio::join!(world.shards[1].lagging.hold_for(seconds(30)), moving);
    assert_eq!(
        turn(&moved.unwrap().state.unwrap()).map(|turn| turn.seat),
        Some(1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_is_cut_off_sends_a_player_with_a_clock_elsewhere() {
    let (world, callers) = start().await;
    callers
        .create(&timed(mangala(GAME), sudden_death(60_000)))
        .await;
    let (machines, has_dialled) = (world.machines.clone(), Arc::new(AtomicBool::new(false)));
    let first_then_second = move || machines[usize::from(has_dialled.swap(true, Relaxed))].clone();
    let phone = Library::builder_with_channels(move || channel_to(first_then_second.clone()));
    let session = phone.build().unwrap().join(GAME, "bora").await.unwrap();
    let playing = async {
        callers.clients[1]
            .make_move(sow(GAME, "ayşe", 1))
            .await
            .unwrap();
        sleep(seconds(30)).await;
        assert!(session.view().my_turn.is_some());
    };
    world.machines[0].links[1].cut.hold_during(playing).await;
}

#[tokio::test(start_paused = true)]
async fn a_move_from_a_streamed_state_first_notes_a_step_back_of_the_clock() {
    let (world, Callers { clients, .. }) = start().await;
    let state = clients[0].create(mangala(GAME)).await;
    world.clock.jump_back(seconds(3600));
    let _watch = clients[0].watch(GAME).await;
    let request = sow(GAME, "ayşe", 1)
        .with_expected_version(1_u32)
        .with_expected_tag(state.tag);
    clients[0].make_move(request).await.unwrap();
    assert!(matches!(
        clients[0].log(GAME).await[1].kind,
        Some(Kind::ClockRestarted(_))
    ));
}

#[tokio::test(start_paused = true)]
async fn a_repeated_erasure_does_not_count_on_a_renaming_that_a_failover_loses() {
    let (world, callers) = start().await;
    let client = &callers.clients[0];
    client
        .create_ended(mangala(GAME).with_seats(seats(&[PLAYER, "bora"])))
        .await;
    until("it is listed as ended", async || {
        client.count_running(PLAYER).await == 0
    })
    .await;
    let erasing = callers.retry_within(
        seconds(15),
        |client| async move { client.erase(PLAYER).await },
    );
    let ((), erased) = tokio::join!(world.shards[1].fail_over(seconds(10), seconds(1)), erasing);
    erased.unwrap();
    assert!(!format!("{:?}", client.get(GAME).await.unwrap()).contains(PLAYER));
}

#[tokio::test(start_paused = true)]
async fn a_game_is_listed_though_a_failover_came_between_its_entries_and_itself() {
    let world = World::start(1, 1, true, "--heartbeat=15s").await;
    let callers = &callers_of(&world.machines);
    // One begins each millisecond, so the freeze catches some at each step.
    let create = async |number| {
        sleep(ms(number)).await;
        callers
            .retry_within(seconds(15), |client| async move {
                client
                    .games()
                    .create_game(mangala(&format!("g{number}")))
                    .await
            })
            .await
            .unwrap();
    };
    let freeze = async {
        sleep(ms(20)).await;
        world.machines[0].frozen.hold_for(seconds(1)).await;
    };
    tokio::join!(
        world.shards[0].fail_over(ms(500), ms(100)),
        freeze,
        join_all((0..20).map(create))
    );
    until("all are listed", async || {
        callers.list_all("ayşe").await.len() == 20
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_jump_of_the_clock_just_after_a_beat_costs_nobody_a_turn() {
    let (world, callers) = start().await;
    callers
        .create(&timed(mangala(GAME), sudden_death(10_000)))
        .await;
    // A slow link leaves time between a beat and its claim. Each jump is an outage, which gives the turn back.
    let jumping = async {
        for _ in 0..30 {
            sleep(ms(rand::random_range(2500..3500))).await;
            world.clock.jump_ahead(seconds(60));
        }
    };
    let slowly = world.machines[1].links[1].slow.hold_during(jumping);
    world.machines[0].links[1].slow.hold_during(slowly).await;
    assert!(turn(&callers.clients[0].state(GAME).await).is_some());
}

async fn play_as(client: &Client, watch: crate::v1::WatchGameRequest) -> Play {
    let first = crate::v1::play_game_request::Kind::Watch(watch);
    Play::over_grpc(client, first).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_has_shown_a_lost_move_gives_no_answer_for_another_in_its_place() {
    let (world, Callers { clients, .. }) = start().await;
    clients[0].create(mangala(GAME)).await;
    let mut play = play_as(&clients[1], watch_as(GAME, "ayşe")).await;
    let moving = async {
        sleep(seconds(1)).await;
        clients[0]
            .make_move(sow(GAME, "ayşe", 1))
            .await
            .unwrap_err();
        assert_eq!(
            play.message()
                .await
                .unwrap()
                .unwrap()
                .update
                .unwrap()
                .events
                .len(),
            1
        );
    };
    tokio::join!(world.shards[1].fail_over(seconds(5), seconds(1)), moving);
    play.send(Some(sowing(2, ""))).await;
    let ending = play.answered().await.unwrap_err();
    assert_eq!(ending.code(), tonic::Code::OutOfRange);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_falls_silent_is_absent_after_just_three_heartbeats() {
    let (_world, Callers { clients, .. }) = start().await;
    let game = mangala(GAME).with_presence(absence_limit(60));
    clients[0].create(game).await;
    let _silent = play_as(
        &clients[1],
        watch_as(GAME, "ayşe").with_heartbeat(seconds(2)),
    )
    .await;
    for (wait, is_absent) in [(5800, false), (400, true)] {
        sleep(ms(wait)).await;
        assert_eq!(clients[0].absent(GAME).await.contains(&1), is_absent);
    }
}
