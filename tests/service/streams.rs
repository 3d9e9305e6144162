use futures_util::future::join_all;
use meydan::v1::*;
use tonic::Code;
use tonic::transport::Endpoint;

use crate::support::*;

on_both_stores!(
    a_stream_resumes_from_every_version,
    a_move_that_lands_as_a_stream_opens_is_not_missed,
    a_watcher_that_stops_reading_neither_holds_up_the_game_nor_misses_an_event,
    a_quiet_stream_has_the_state_at_once_and_then_heartbeats,
);

async fn a_stream_resumes_from_every_version(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.create(short_kos("g", 2)).await;
    let end = meydan.a.play_out("g").await;
    let log = meydan.a.log("g").await;
    for event in &log {
        let mut watch = meydan
            .b
            .resume("g", Some(event.version), event.tag)
            .await
            .unwrap();
        let first = watch.next().await;
        assert_eq!(
            (&first.events[..], first.state.as_ref()),
            (&log[event.version as usize..], Some(&end))
        );
        assert_eq!(watch.message().await.unwrap(), None);
    }
    for (version, tag) in [(1, !log[0].tag), (0, log[0].tag), (end.version + 1, 0)] {
        let (code, reason, _) = refusal(meydan.b.resume("g", Some(version), tag).await);
        assert_eq!((code, &*reason), (Code::OutOfRange, "HISTORY_CHANGED"));
    }
    assert_eq!(reason(meydan.b.resume("g", None, 5).await), "INVALID_FIELD");
    assert_eq!(
        reason(meydan.b.resume("none", Some(3), 0).await),
        "GAME_NOT_FOUND"
    );
}

async fn a_move_that_lands_as_a_stream_opens_is_not_missed(store: Store) {
    // With the heartbeat's check out of reach, only the opening itself can find the move.
    let meydan = Deployment::start(store, &["--heartbeat", "1h"]).await;
    for id in (0..200).map(|round| format!("g{round}")) {
        meydan.a.create(one_move_mangala(&id)).await;
        let (played, mut watch) =
            tokio::join!(meydan.a.make_move(sow(&id, "ayşe", 6)), meydan.b.watch(&id));
        assert_eq!(watch.rest().await[1..], played.unwrap().events);
    }
}

async fn a_watcher_that_stops_reading_neither_holds_up_the_game_nor_misses_an_event(store: Store) {
    let meydan = Deployment::start(store, &["--heartbeat", "1h"]).await;
    let rules = KosRules::default().with_quiet_turn_limit(800);
    let setup = KosSetup::default().with_rules(rules);
    let mut state = meydan.a.create(kos("g", 2).with_kos(setup)).await;
    let endpoint = Endpoint::from_shared(format!(
        "http://{}",
        meydan.replicas.last().unwrap().address()
    ))
    .unwrap();
    let mut stalled = Client::on(endpoint.initial_stream_window_size(1024))
        .watch("g")
        .await;
    let mut keen = meydan.b.watch("g").await;
    keen.events().await;
    while let Some(turn) = turn(&state) {
        let played = meydan
            .a
            .play("g", &state, turn.legal_moves.len().saturating_sub(1))
            .await
            .unwrap();
        assert_eq!(keen.events().await, played.events);
        state = played.state;
    }

    let (mut events, mut full_messages) = (Vec::new(), 0);
    while let Some(message) = stalled.message().await.unwrap() {
        assert!(message.events.len() <= 256);
        assert!(
            message
                .state
                .is_none_or(|state| state.version == message.events.last().unwrap().version)
        );
        full_messages += usize::from(message.events.len() == 256);
        events.extend(message.events);
    }
    assert_eq!(events, meydan.a.log("g").await);
    assert!(
        full_messages > 2,
        "the server must have fallen back on the log rather than queue every move"
    );
}

async fn a_quiet_stream_has_the_state_at_once_and_then_heartbeats(store: Store) {
    let meydan = Deployment::start(store, &["--heartbeat", "100ms"]).await;
    meydan.a.create(mangala("g")).await;
    let state = meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap().state;
    let mut watch = meydan.b.resume("g", None, 0).await.unwrap();
    let first = watch.next().await;
    assert_eq!(
        (first.game.unwrap().game_id, first.events, first.state),
        ("g".into(), vec![], Some(state))
    );
    let beat = watch.next().await;
    assert_eq!(
        beat,
        WatchGameResponse::default().with_server_time(beat.server_time.unwrap())
    );
    assert!(time(beat.server_time) > time(first.server_time));
}

#[tokio::test]
async fn a_games_watchers_share_one_subscription_that_goes_with_the_last_of_them() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(one_move_mangala("g")).await;
    let channel = meydan.redis().key_of("game", "g");
    let subscribers = || {
        meydan
            .redis()
            .run::<(String, u32)>(&format!("PUBSUB NUMSUB {channel}"))
            .1
    };
    let mut watchers = join_all((0..200).map(|n| meydan.either(n).watch("g"))).await;
    until("each replica has subscribed", async || subscribers() == 2).await;
    watchers.truncate(1);
    until("the second replica has let go", async || subscribers() == 1).await;
    meydan.b.make_move(sow("g", "ayşe", 6)).await.unwrap();
    assert_eq!(watchers[0].rest().await.len(), 4);
    until("no subscription is left", async || subscribers() == 0).await;
}
