//! Games that the released build played by a rule that has been corrected since.

use std::time::Duration;

use meydan::v1::*;

use crate::Build;
use crate::support::*;

#[tokio::test]
async fn a_repeat_of_a_create_that_the_other_build_took_is_a_repeat() {
    let redis = Redis::start();
    for build in Build::BOTH {
        let request = rated_kos(&format!("{build:?}"));
        build
            .start(&redis, &[])
            .await
            .client()
            .create(request.clone())
            .await;
        let other = build.other().start(&redis, &[]).await;
        let repeated = other.client().games().create_game(request).await;
        assert!(repeated.unwrap().get_ref().replayed);
    }
}

#[tokio::test]
async fn results_that_nobody_earned_still_verify_and_replay() {
    let redis = Redis::start();
    let rules = KosRules::default().with_quiet_turn_limit(100_u32);
    let waived = rated_kos("waived").with_kos(KosSetup::default().with_rules(rules));
    Build::Current
        .start(&redis, &[])
        .await
        .client()
        .create(waived)
        .await;

    let released = Build::Released
        .start(&redis, &["--bot-delay", "500ms"])
        .await;
    let client = &released.client();
    let stand_ins = absence_limit(1).with_stand_in(BotLevel::Easy);
    let by_clock = timed(mangala("by-clock"), clock(100));
    client.create(by_clock.with_rated(true)).await;
    client
        .create(mangala("deserted").with_presence(stand_ins.clone()))
        .await;
    client.make_move(sow("deserted", "ayşe", 1)).await.unwrap();
    let limited = mangala("off-turn").with_presence(absence_limit(2));
    let (off_turn, [_thinker, leaver]) = open_play(client, client, limited).await;
    drop(leaver);
    client.waive_while_allowed("waived").await;
    let taken_back = take_a_turn_back(client, stand_ins).await;
    let ids = ["waived", "by-clock", "deserted", &off_turn, &taken_back];
    for id in ids {
        client.visit(id, "").await.unwrap().outcome().await;
    }
    drop(released);

    let current = Build::Current.start(&redis, &[]).await;
    for id in ids {
        verify(id, &current.address());
        let request = ListEventsRequest::default()
            .with_game_id(id)
            .with_with_states(true);
        let replayed = current.client().games().list_events(request).await;
        assert!(outcome(replayed.unwrap().get_ref().states.last().unwrap()).is_some());
    }
}

/// Ends a game in which ayşe has got a whole turn back, and then drawn on her bank. Gives its id.
async fn take_a_turn_back(client: &Client, stand_ins: PresenceRules) -> String {
    let clock = chess_clock(600).with_turn_time(Duration::from_secs(3));
    let request = kos("taken-back", 2)
        .with_clock(clock)
        .with_presence(stand_ins);
    let (id, [leaver, mut stayer]) = seat_both(client, client, request).await;
    drop(leaver);
    let is_taken_over = |state: &GameState| state.seats[0].stand_in() == BotLevel::Easy;
    stayer.state_where(is_taken_over).await;
    let _back = client.visit(&id, "ayşe").await.unwrap();
    stayer.state_where(|state| !is_taken_over(state)).await;
    client
        .outlast(std::time::SystemTime::now() + Duration::from_secs(3))
        .await;
    client.abort(&id).await;
    id
}
