use meydan::v1::play_game_request::Kind;
use meydan::v1::*;

use crate::support::*;
use crate::tokens::{SECRET, backend_token, claims, file, path, sign};

on_both_stores!(
    it_shows_how_each_stream_began_and_ended,
    a_move_just_after_a_loss_on_time_is_noted_and_archived,
);

async fn await_trail(client: &Client, id: &str, expected: &[&str]) {
    let has_all = |trail: &Vec<String>| trail.len() >= expected.len();
    let trail = eventually("the trail has grown", async || {
        client.trail(id).await.ok().filter(has_all)
    });
    assert_eq!(trail.await, expected);
}

async fn it_shows_how_each_stream_began_and_ended(store: Store) {
    let mut meydan = Deployment::start(store, &[]).await;
    let a = &meydan.a;
    a.create(mangala("g").with_presence(PresenceRules::default()))
        .await;
    let mut expected = vec!["1 Arrived", "1 Arrived", "1 Closed"];
    drop([
        a.visit("g", "ayşe").await.unwrap(),
        a.visit("g", "ayşe").await.unwrap(),
    ]);
    await_trail(a, "g", &expected).await;

    let promise = Kind::Watch(watch_as("g", "bora").with_heartbeat(ms(1000)));
    let _silent = Play::over_grpc(&meydan.b, promise).await.unwrap();
    expected.extend(["2 Arrived", "2 FellSilent"]);
    await_trail(a, "g", &expected).await;

    let _stream = meydan.b.visit("g", "bora").await.unwrap();
    meydan.replicas.last_mut().unwrap().restart().await;
    expected.extend(["2 Arrived", "2 CutOff"]);
    await_trail(&meydan.replicas[0].client(), "g", &expected).await;
}

async fn a_move_just_after_a_loss_on_time_is_noted_and_archived(store: Store) {
    let postgres = Postgres::start();
    let meydan = Deployment::archiving(store, &postgres, &["--retention", "1ms"]).await;
    let (a, b) = (&meydan.a, &meydan.b);
    let first = a.create(timed(mangala("g"), sudden_death(100))).await;
    a.create_ended(mangala("later")).await;
    a.watch("g").await.rest().await;
    until("other games are archived", async || {
        postgres.archived().await == ["later"]
    })
    .await;
    b.play("g", &first, 0).await.unwrap_err();
    b.make_move(sow("g", "ayşe", 1)).await.unwrap_err();
    b.make_move(sow("g", "bora", 1)).await.unwrap_err();

    let expected = ["1 Refused VersionMismatch", "1 Refused GameOver"];
    assert_eq!(a.trail("g").await.unwrap(), expected);
    until("it is archived", async || {
        postgres.archived().await.len() == 2
    })
    .await;
    b.make_move(sow("g", "ayşe", 1)).await.unwrap_err();
    assert_eq!(a.trail("g").await.unwrap(), expected);
    let uid = a.get("g").await.unwrap().game.unwrap().uid;
    assert_eq!(b.trail(&uid).await.unwrap(), expected);
    assert_eq!(reason(b.trail("unknown").await), "GAME_NOT_FOUND");
}

#[tokio::test]
async fn a_backends_concession_is_noted_and_a_players_own_play_and_mistakes_store_nothing() {
    let secret = file(SECRET);
    let meydan = Deployment::start(Store::Redis, &["--jwt-secret-file", path(&secret)]).await;
    let backend = meydan.a.with_token(&backend_token());
    let bora = meydan.b.with_token(&sign(&claims("bora", 600)));
    for id in ["own", "for", "drawn"] {
        backend.create(mangala(id)).await;
        bora.make_move(sow(id, "bora", 1)).await.unwrap_err();
        backend.make_move(sow(id, "ayşe", 1)).await.unwrap();
    }
    bora.resign("own", "bora").await.unwrap();
    let key = meydan.redis().key_of("game", "own");
    assert!(!meydan.redis().run::<bool>(&format!("HEXISTS {key} trail")));

    backend.resign("for", "bora").await.unwrap();
    assert_eq!(backend.trail("for").await.unwrap(), ["2 ActedFor"]);
    let offer = OfferDrawRequest::default().with_game_id("drawn");
    bora.games().offer_draw(offer).await.unwrap();
    let mut play = Play::over_grpc(&backend, Kind::Watch(watch_as("drawn", "ayşe")))
        .await
        .unwrap();
    play.ask(Kind::AnswerDraw(
        AnswerDrawRequest::default().with_accept(true),
    ))
    .await;
    assert_eq!(backend.trail("drawn").await.unwrap(), ["1 ActedFor"]);
}
