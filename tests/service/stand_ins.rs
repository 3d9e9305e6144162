use std::time::{Duration, SystemTime};

use meydan::v1::*;

use crate::support::*;

fn stand_ins(seconds: u64) -> PresenceRules {
    absence_limit(seconds).with_stand_in(BotLevel::Easy)
}

#[tokio::test]
async fn a_bot_plays_for_a_leaver_and_hands_the_seat_back() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (a, b) = (&service.a, &service.b);
    let (id, [leaver, mut stayer]) =
        seat_both(a, b, mangala("g").with_presence(stand_ins(1))).await;
    drop(leaver);
    let state = stayer
        .state_where(|state| turn(state).unwrap().seat == 2)
        .await;
    assert!(state.seats[0].stand_in() == BotLevel::Easy && state.seats[0].stand_in_turns > 0);
    assert_eq!(state.seats[0].own_turns, 0);

    let _back = b.visit(&id, "ayşe").await.unwrap();
    stayer
        .state_where(|state| state.seats[0].stand_in() == BotLevel::Unspecified)
        .await;
    a.play_out(&id).await;
    let told = verify(&id, &service.replicas[0].address());
    assert!(
        told.contains("the easy bot stands in") && told.contains("ayşe is back"),
        "{told}"
    );
}

#[tokio::test]
async fn coming_and_going_does_not_lengthen_a_turn() {
    let service = Deployment::start(Store::Redis, &["--bot-delay", "1h"]).await;
    let request = timed(mangala("g"), sudden_death(6000)).with_presence(stand_ins(1));
    let (id, [mut visit, mut stayer]) = seat_both(&service.a, &service.b, request).await;
    // Each round takes a second and a half of the turn.
    for _ in 0..6 {
        drop(visit);
        let is_taken_over = |state: &GameState| state.seats[0].stand_in() == BotLevel::Easy;
        let state = stayer
            .state_where(|state| is_taken_over(state) || outcome(state).is_some())
            .await;
        if let Some(outcome) = outcome(&state) {
            assert_eq!((outcome.reason(), outcome.seat), (EndReason::Forfeited, 1));
            assert!(verify(&id, &service.replicas[0].address()).contains("ayşe is back"));
            return;
        }
        visit = service.a.visit(&id, "ayşe").await.unwrap();
        stayer.state_where(|state| !is_taken_over(state)).await;
    }
    panic!("the turn goes on for ever");
}

#[tokio::test]
async fn a_rated_game_that_nobody_comes_to_is_void() {
    let service = Deployment::start(Store::Redis, &["--bot-delay", "0s"]).await;
    let by_stand_ins = mangala("stand-ins").with_presence(stand_ins(1));
    let by_clock = timed(mangala("clock"), clock(100));
    for request in [by_stand_ins, by_clock] {
        let id = request.game_id.clone();
        service.a.create(request.with_rated(true)).await;
        let outcome = service.b.visit(&id, "").await.unwrap().outcome().await;
        assert_eq!(
            (outcome.verdict(), outcome.reason()),
            (Verdict::Void, EndReason::NoShow)
        );
        verify(&id, &service.replicas[0].address());
    }
}

#[tokio::test]
async fn a_stand_in_waits_at_an_empty_table() {
    let service = Deployment::start(Store::Redis, &["--bot-delay", "0s"]).await;
    let (a, b) = (&service.a, &service.b);
    let request = mangala("g").with_presence(stand_ins(2));
    let (id, [mut stayer, leaver]) = open_play(a, b, request).await;
    drop(leaver);
    stayer
        .state_where(|state| state.seats[1].stand_in() == BotLevel::Easy)
        .await;
    drop(stayer);
    until("both are absent", async || a.absent(&id).await == [1, 2]).await;
    let moved = a.make_move(sow(&id, "ayşe", 2)).await.unwrap().state;
    a.outlast(SystemTime::now() + Duration::from_secs(2)).await;
    assert_eq!(b.state(&id).await, moved);

    let mut back = b.visit(&id, "ayşe").await.unwrap();
    back.state_where(|state| state.seats[1].stand_in_turns > 0)
        .await;
}

#[tokio::test]
async fn a_partner_who_resigns_leaves_a_bot_to_finish_the_game() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (a, b) = (&service.a, &service.b);
    let rules = PresenceRules::default().with_stand_in(BotLevel::Medium);
    a.create(short_kos("g", 4).with_presence(rules)).await;
    a.resign("g", "ayşe").await.unwrap();
    let mut watch = b.resume("g", None, 0).await.unwrap();
    while let Some(message) = watch.message().await.unwrap() {
        let is_players = |state: &_| turn(state).is_some_and(|turn| !turn.player_id.is_empty());
        if let Some(state) = message.state.filter(is_players) {
            a.play("g", &state, 0).await.unwrap();
        }
    }
    let state = a.state("g").await;
    assert_ne!(outcome(&state).unwrap().reason(), EndReason::Resigned);
    assert_eq!(
        (state.seats[0].stand_in(), state.seats[0].own_turns),
        (BotLevel::Medium, 0)
    );
    verify("g", &service.replicas[0].address());
}
