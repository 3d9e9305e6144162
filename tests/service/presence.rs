use std::time::{Duration, SystemTime};

use meydan::v1::{
    CreateGameRequest, EndReason, NotificationReason, NotificationRules, PresenceRules, Verdict,
};
use tonic_types::StatusExt;

use crate::support::*;

on_both_stores!(
    a_player_is_present_while_any_of_their_streams_is_open,
    a_leaver_loses_and_one_who_never_came_voids_the_game,
    a_leaver_loses_only_once_it_has_been_their_turn_for_a_while,
    nobody_wins_at_an_empty_table_and_a_return_starts_the_limit_again,
);

fn tracked(id: &str) -> CreateGameRequest {
    mangala(id).with_presence(PresenceRules::default())
}

async fn a_player_is_present_while_any_of_their_streams_is_open(store: Store) {
    let meydan = Deployment::start(store, &["--heartbeat", "1h"]).await;
    meydan.a.create(tracked("g")).await;
    let _no_presence = (
        meydan.a.visit("g", "can").await.unwrap(),
        meydan.a.follow(of_player("bora")).await.unwrap(),
    );
    let mut spectator = meydan.b.visit("g", "").await.unwrap();
    let mut shown = async || absent_seats(&spectator.presence().await);
    assert_eq!(shown().await, [1, 2]);

    let mut phone = meydan.a.visit("g", "bora").await.unwrap();
    assert_eq!(absent_seats(&phone.presence().await), [1]);
    assert_eq!(shown().await, [1]);
    let tablet = meydan.b.visit("g", "bora").await.unwrap();
    let opponent = meydan.a.visit("g", "ayşe").await.unwrap();
    assert_eq!(shown().await, NOBODY);
    drop(phone);
    drop(opponent);
    assert_eq!(shown().await, [1]);
    assert_eq!(meydan.a.absent("g").await, [1]);
    drop(tablet);
    assert_eq!(shown().await, [1, 2]);

    meydan.a.abort("g").await;
    meydan.a.create(mangala("untracked")).await;
    for id in ["g", "untracked"] {
        assert_eq!(meydan.b.get(id).await.unwrap().presence, None);
        assert_eq!(
            meydan
                .b
                .visit(id, "ayşe")
                .await
                .unwrap()
                .next()
                .await
                .presence,
            None
        );
    }
}

async fn a_leaver_loses_and_one_who_never_came_voids_the_game(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan
        .a
        .create(tracked("empty").with_presence(absence_limit(1)))
        .await;
    let (id, [leaver, mut stayer]) = open_play(
        &meydan.a,
        &meydan.b,
        tracked("g").with_presence(absence_limit(2)),
    )
    .await;
    drop(leaver);
    let deadline = time(stayer.until_absent(&[1]).await.absent[0].deadline);
    let outcome = stayer.outcome().await;
    assert_eq!(
        (outcome.verdict(), outcome.reason(), outcome.seat),
        (Verdict::SecondWon, EndReason::Left, 1)
    );
    assert!(time(outcome.end_time) >= deadline);

    let void = meydan.b.visit("empty", "").await.unwrap().outcome().await;
    assert_eq!(
        (void.verdict(), void.reason(), void.seat),
        (Verdict::Void, EndReason::NoShow, 1)
    );
    for id in [&id, "empty"] {
        let verified =
            crate::support::meydan(&["verify", id, "--target", &meydan.replicas[0].address()])
                .finish();
        assert!(verified.status.success(), "{verified:?}");
    }
}

async fn a_leaver_loses_only_once_it_has_been_their_turn_for_a_while(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let request = tracked("g").with_presence(absence_limit(2));
    let (id, [mut thinker, leaver]) = open_play(&meydan.a, &meydan.b, request).await;
    drop(leaver);
    let deadline = time(thinker.until_absent(&[2]).await.absent[0].deadline);
    meydan.a.outlast(deadline).await;
    let moved = meydan.a.make_move(sow(&id, "ayşe", 2)).await.unwrap();
    let outcome = thinker.outcome().await;
    assert_eq!((outcome.reason(), outcome.seat), (EndReason::Left, 2));
    assert!(time(outcome.end_time) >= time(moved.events[0].time) + Duration::from_secs(2));
}

async fn nobody_wins_at_an_empty_table_and_a_return_starts_the_limit_again(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let limit = Duration::from_secs(3);
    let request = tracked("g").with_presence(absence_limit(limit.as_secs()));
    let (id, visits) = open_play(&meydan.a, &meydan.b, request).await;
    drop(visits);
    let mut spectator = meydan.b.visit(&id, "").await.unwrap();
    let absent = spectator.until_absent(&[1, 2]).await.absent;
    assert!(absent.iter().all(|away| away.deadline.is_none()));
    meydan.a.outlast(SystemTime::now() + limit).await;

    let returned = SystemTime::now();
    let outcome = meydan.b.visit(&id, "bora").await.unwrap().outcome().await;
    assert_eq!((outcome.reason(), outcome.seat), (EndReason::Left, 1));
    assert!(time(outcome.end_time) >= returned + limit);
}

#[tokio::test]
async fn a_turn_that_a_stream_sent_is_announced_once_whatever_else_its_connection_carried() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let request = tracked("g").with_notifications(without_delay());
    let (id, [_opponent, phone]) = seat_both(&meydan.a, &meydan.b, request).await;
    meydan.a.make_move(sow(&id, "ayşe", 1)).await.unwrap();
    // As through a proxy, others' calls go on over the connection that has the phone's stream.
    meydan
        .b
        .outlast(SystemTime::now() + Duration::from_secs(2))
        .await;
    let mut inbox = meydan.a.inbox(0).await.unwrap();
    drop(phone);
    let news = inbox.take(1).await;
    assert_eq!(
        (&*news[0].player_id, news[0].reason()),
        ("bora", NotificationReason::YourTurn)
    );
    meydan.a.ack_notifications(&news).await.unwrap();

    meydan.b.visit(&id, "bora").await.unwrap().next().await;
    until("bora is absent again", async || {
        meydan.a.absent(&id).await == [2]
    })
    .await;
    meydan.a.outlast(SystemTime::now()).await;
    meydan.a.resign(&id, "ayşe").await.unwrap();
    assert_eq!(
        inbox.take(1).await[0].reason(),
        NotificationReason::GameEnded
    );
}

#[tokio::test]
async fn a_phone_that_vanishes_turns_absent_and_is_told_of_the_turn_that_it_missed() {
    let meydan = Deployment::start(
        Store::Redis,
        &["--keepalive", "2s", "--keepalive-timeout", "2s"],
    )
    .await;
    let tunnel = Proxy::to_replica(&meydan.replicas[1]).await;
    meydan
        .a
        .create(tracked("g").with_notifications(without_delay()))
        .await;
    let _phone = Client::to(&tunnel.url).visit("g", "bora").await.unwrap();
    tunnel.leave_half_open();
    meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    until("bora is absent", async || {
        meydan.a.absent("g").await == [1, 2]
    })
    .await;
    let news = meydan.a.inbox(0).await.unwrap().take(1).await;
    assert_eq!(
        (&*news[0].player_id, news[0].reason().as_str_name()),
        ("bora", "NOTIFICATION_REASON_YOUR_TURN")
    );
}

#[tokio::test]
async fn nothing_of_presence_stays_in_redis_after_its_game() {
    let meydan = Deployment::start(Store::Redis, &["--retention", "1s"]).await;
    let (id, visits) = seat_both(&meydan.a, &meydan.b, tracked("g").with_group("round")).await;
    meydan.a.abort(&id).await;
    for mut visit in visits {
        visit.outcome().await;
    }
    let names = [
        "checks*", "guests:*", "hosts", "leases", "group-*", "game:*",
    ];
    let is_clean = async || {
        names
            .iter()
            .all(|name| meydan.redis().keys(&format!("*:{name}")).is_empty())
    };
    until("every key has gone", is_clean).await;
}

#[tokio::test]
async fn rules_out_of_range_are_refused_by_name() {
    let replica = Replica::start(&[]).await;
    let over_a_day = Duration::from_secs(24 * 3600 + 1);
    let rules = NotificationRules::default;
    for (request, field) in [
        (
            tracked("g").with_presence(absence_limit(0)),
            "presence.absence_limit",
        ),
        (
            tracked("g").with_presence(absence_limit(over_a_day.as_secs())),
            "presence.absence_limit",
        ),
        (
            tracked("g").with_notifications(rules().with_delay(over_a_day)),
            "notifications.delay",
        ),
        (
            tracked("g").with_notifications(rules().with_time_low(over_a_day)),
            "notifications.time_low",
        ),
    ] {
        let refused = replica.client().games().create_game(request).await;
        let details = refused.unwrap_err().get_details_bad_request().unwrap();
        assert_eq!(details.field_violations[0].field, field);
    }
    replica.client().create(tracked("g")).await;
    for other in [
        mangala("g"),
        tracked("g").with_group("round"),
        tracked("g").with_notifications(rules()),
    ] {
        assert_eq!(
            reason(replica.client().games().create_game(other).await),
            "GAME_EXISTS"
        );
    }
}
