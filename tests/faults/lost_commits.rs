//! After Redis has lost a commit, nothing may treat it as having happened.

use meydan::v1::{self, MakeMoveRequest, MangalaMove, Move, ThrowSticksRequest};
use tonic::Code;
use tonic::transport::Endpoint;

use crate::support::*;

async fn lose_what_came_after_the_save(meydan: &mut Deployment) {
    meydan.redis.as_mut().unwrap().restart();
    for client in [&meydan.a, &meydan.b] {
        eventually("Redis is back", async || client.get("g").await.ok()).await;
    }
}

#[tokio::test]
async fn a_new_watcher_is_not_sent_a_commit_that_was_lost() {
    let mut meydan = Deployment::start(Store::Redis, &["--heartbeat", "200ms"]).await;
    meydan.a.create(mangala("g")).await;
    meydan.redis().run::<()>("SAVE");

    // A phone that has stopped reading keeps the replica's memory of the game alive.
    let endpoint = Endpoint::from_shared(format!("http://{}", meydan.replicas[1].address()));
    let _stalled = Client::on(endpoint.unwrap().initial_stream_window_size(0))
        .watch("g")
        .await;
    let mut keen = meydan.b.resume("g", Some(1), 0).await.unwrap();
    let channels = || meydan.redis().run::<Vec<String>>("PUBSUB CHANNELS");
    until("the replica has subscribed", async || channels().len() == 1).await;
    let lost = meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap();
    assert_eq!(keen.events().await, lost.events);

    lose_what_came_after_the_save(&mut meydan).await;
    let mut newcomer = meydan.b.watch("g").await;
    assert_eq!(newcomer.events().await.len(), 1);
    assert_eq!(newcomer.next().await.events, []);
    let real = meydan.a.make_move(sow("g", "ayşe", 2)).await.unwrap();
    assert_eq!(newcomer.events().await, real.events);
}

/// Pit 3 is legal in every position of these tests.
fn sow_expecting(player: &str, version: u32, tag: u32) -> MakeMoveRequest {
    MakeMoveRequest::default()
        .with_game_id("g")
        .with_player_id(player)
        .with_expected_version(version)
        .with_expected_tag(tag)
        .with_move(Move::default().with_mangala(MangalaMove::default().with_pit(3)))
}

async fn send(
    client: &Client,
    request: MakeMoveRequest,
) -> Result<v1::MakeMoveResponse, tonic::Status> {
    let answer = client.games().make_move(request).await;
    answer.map(tonic::Response::into_inner)
}

#[tokio::test]
async fn a_move_meant_for_a_lost_position_is_refused_by_its_tag() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(mangala("g")).await;
    meydan.redis().run::<()>("SAVE");
    let lost = meydan.a.make_move(sow("g", "ayşe", 1)).await.unwrap().state;
    lose_what_came_after_the_save(&mut meydan).await;
    let real = meydan.b.make_move(sow("g", "ayşe", 2)).await.unwrap().state;
    assert_eq!(lost.version, real.version);

    // One replica remembers the lost position, and the other the real one.
    let assert_refused = async |version: &str| {
        for client in [&meydan.a, &meydan.b] {
            let (code, reason, metadata) =
                refusal(send(client, sow_expecting("bora", 2, lost.tag)).await);
            assert_eq!(
                (code, &*reason, &*metadata["version"]),
                (Code::Aborted, "VERSION_MISMATCH", version)
            );
        }
    };
    assert_refused("2").await;
    // An offer leaves the position as it was, under a later version.
    let offer = v1::OfferDrawRequest::default()
        .with_game_id("g")
        .with_player_id("ayşe");
    meydan.b.games().offer_draw(offer).await.unwrap();
    assert_refused("3").await;

    let played = send(&meydan.a, sow_expecting("bora", 2, real.tag))
        .await
        .unwrap();
    assert_eq!(played.state.unwrap().version, 4);
}

#[tokio::test]
async fn the_tag_is_part_of_a_request_and_guards_throws_too() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let tag = meydan.a.create(mangala("g")).await.tag;
    let named = |tag| sow_expecting("ayşe", 1, tag).with_request_id("r");
    assert!(!send(&meydan.a, named(tag)).await.unwrap().replayed);
    assert!(send(&meydan.b, named(tag)).await.unwrap().replayed);
    assert_eq!(
        reason(send(&meydan.b, named(!tag)).await),
        "REQUEST_ID_REUSED"
    );

    let tag = meydan.a.create(kos("k", 2)).await.tag;
    let throw = ThrowSticksRequest::default()
        .with_game_id("k")
        .with_player_id("ayşe");
    let send = async |request| meydan.a.games().throw_sticks(request).await;
    let lone_tag = send(throw.clone().with_expected_tag(tag))
        .await
        .unwrap_err();
    assert_eq!(lone_tag.message(), "expected_tag: needs expected_version");
    let throw = throw.with_expected_version(1);
    assert_eq!(
        reason(send(throw.clone().with_expected_tag(!tag)).await),
        "VERSION_MISMATCH"
    );
    send(throw.with_expected_tag(tag)).await.unwrap();
}
