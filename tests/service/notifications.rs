use std::time::Duration;

use meydan::v1::NotificationReason::*;
use meydan::v1::{CreateGameRequest, Notification, NotificationReason, OfferDrawRequest};

use crate::support::*;

on_both_stores!(
    absent_players_hear_of_their_seat_their_turn_an_offer_and_the_end,
    a_warning_that_waits_for_a_gateway_follows_its_deadline,
    a_gateway_that_was_away_hears_only_what_is_still_true,
);

pub fn notifying(id: &str) -> CreateGameRequest {
    mangala(id).with_notifications(without_delay())
}

fn gist(news: &[Notification]) -> Vec<(&str, &str, NotificationReason)> {
    let mut gist: Vec<_> = news
        .iter()
        .map(|each| {
            (
                &*each.game.as_ref().unwrap().game_id,
                &*each.player_id,
                each.reason(),
            )
        })
        .collect();
    gist.sort();
    gist
}

async fn absent_players_hear_of_their_seat_their_turn_an_offer_and_the_end(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let mut inbox = meydan.b.inbox(0).await.unwrap();
    let mut hear = async |expected: &[(&str, &str, NotificationReason)]| {
        let news = inbox.take(expected.len()).await;
        assert_eq!(gist(&news), expected);
        assert_eq!(news[0].state, meydan.a.get("g").await.unwrap().state);
        meydan.a.ack_notifications(&news).await.unwrap();
    };
    meydan.a.create(mangala("silent")).await;
    meydan.a.create(notifying("g")).await;
    hear(&[("g", "ayşe", YourTurn), ("g", "bora", Seated)]).await;
    meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    hear(&[("g", "bora", YourTurn)]).await;
    let offer = OfferDrawRequest::default()
        .with_game_id("g")
        .with_player_id("bora");
    meydan.a.games().offer_draw(offer).await.unwrap();
    hear(&[("g", "ayşe", DrawOffered)]).await;
    meydan.a.resign("g", "ayşe").await.unwrap();
    hear(&[("g", "bora", GameEnded)]).await;
}

async fn await_backlog(meydan: &Deployment, size: f64) {
    let backlog = async || {
        meydan.replicas[0]
            .metric("meydan_notification_backlog")
            .await
    };
    until("the backlog has that size", async || {
        backlog().await == size
    })
    .await;
}

async fn a_warning_that_waits_for_a_gateway_follows_its_deadline(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let time_low = Duration::from_secs(19);
    let request = timed(mangala("g"), sudden_death(20_000));
    meydan
        .a
        .create(request.with_notifications(without_delay().with_time_low(time_low)))
        .await;
    await_backlog(&meydan, 3.0).await;
    let more = Ruling::Adjust {
        seat: 1,
        millis: 5000,
    };
    let state = meydan.a.rule("g", more).await.unwrap().state;

    let mut inbox = meydan.b.inbox(0).await.unwrap();
    let news = inbox.take(3).await;
    assert_eq!(
        gist(&news),
        [
            ("g", "ayşe", YourTurn),
            ("g", "ayşe", TimeLow),
            ("g", "bora", Seated)
        ]
    );
    let warning = news.iter().find(|each| each.reason() == TimeLow).unwrap();
    assert_eq!(
        time(warning.time) + time_low,
        time(turn(&state).unwrap().deadline)
    );
}

async fn a_gateway_that_was_away_hears_only_what_is_still_true(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    for id in ["played", "visited"] {
        meydan.a.create(notifying(id)).await;
    }
    await_backlog(&meydan, 4.0).await;
    for (player, pit) in [("ayşe", 1), ("bora", 1), ("ayşe", 2)] {
        meydan
            .a
            .make_move(sow("played", player, pit))
            .await
            .unwrap();
    }
    let mut visit = meydan.b.visit("visited", "bora").await.unwrap();
    visit.next().await;
    drop(visit);
    await_backlog(&meydan, 2.0).await;
    let news = meydan.b.inbox(0).await.unwrap().take(2).await;
    assert_eq!(
        gist(&news),
        [("played", "bora", YourTurn), ("visited", "ayşe", YourTurn)]
    );
    meydan.a.ack_notifications(&news).await.unwrap();
    await_backlog(&meydan, 0.0).await;
}

#[tokio::test]
async fn a_player_who_ran_out_of_time_on_an_open_stream_still_hears_of_the_end() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let clock = clock(2000).with_forfeit_after(1);
    let request = timed(mangala("g"), clock).with_notifications(without_delay());
    let (id, _visits) = seat_both(&meydan.a, &meydan.b, request).await;
    meydan.a.watch(&id).await.rest().await;
    let mut inbox = meydan.a.inbox(0).await.unwrap();
    while !gist(&inbox.take(1).await).contains(&(&id, "ayşe", GameEnded)) {}
}

#[tokio::test]
async fn what_a_dead_replica_or_gateway_held_comes_again_under_the_same_id() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(notifying("g")).await;
    let mut held = meydan.a.inbox(0).await.unwrap().take(2).await;
    meydan.replicas[0].process.kill();
    meydan.redis().hasten_redelivery();
    let mut again = meydan.b.inbox(0).await.unwrap().take(2).await;
    for news in [&mut held, &mut again] {
        news.sort_by(|a, b| a.id.cmp(&b.id));
    }
    assert_eq!(again, held);
    for _ in 0..2 {
        meydan.b.ack_notifications(&again).await.unwrap();
    }
    assert_eq!(meydan.redis().keys("*:news"), Vec::<String>::new());
    let forged = Notification::default().with_id("g");
    assert_eq!(
        reason(meydan.b.ack_notifications(&[forged]).await),
        "INVALID_FIELD"
    );
}

#[tokio::test]
async fn a_stream_at_its_limit_leaves_the_rest_to_others_until_it_acknowledges() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let mut narrow = meydan.a.inbox(3).await.unwrap();
    for id in (0..10).map(|n| format!("g{n}")) {
        meydan.a.create(notifying(&id)).await;
    }
    let first = narrow.take(3).await;
    let mut other = meydan.b.inbox(16).await.unwrap();
    assert_eq!((first.len(), other.take(16).await.len()), (3, 16));
    meydan.b.ack_notifications(&first[..1]).await.unwrap();
    assert!(!first.contains(&narrow.take(1).await[0]));
}

#[tokio::test]
async fn every_ending_is_posted_before_its_game_can_expire() {
    let service = Deployment::start(Store::Redis, &["--retention", "1ms"]).await;
    for id in (0..20).map(|n| format!("g{n}")) {
        service.a.create(notifying(&id)).await;
        service.a.resign(&id, "ayşe").await.unwrap();
    }
    service.until_no_game_is_in_redis().await;
    let redis = service.redis();
    let news_in = |key: &String| redis.call::<Vec<String>>(("ZRANGE", key, 0, -1)).unwrap();
    let news: Vec<String> = redis.keys("*:news").iter().flat_map(news_in).collect();
    let endings = news.iter().filter(|id| id.contains("game_ended"));
    assert_eq!(endings.count(), 20, "{news:?}");
}
