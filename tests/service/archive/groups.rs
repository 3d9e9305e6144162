//! Groups and notifications, for games that only the archive has.

use meydan::v1::NotificationReason;

use super::SHORT_RETENTION;
use super::export::{export, ids_in};
use crate::following::list_group;
use crate::notifications::notifying;
use crate::support::*;

#[tokio::test]
async fn a_groups_games_are_listed_exported_and_queried_from_the_archive() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    let mut list = service.b.follow(of_group("round")).await.unwrap();
    for (id, group) in [("a", "round"), ("b", "other"), ("c", "round")] {
        service.a.create(mangala(id).with_group(group)).await;
    }
    for id in ["a", "c"] {
        list.await_version(id, 1).await;
    }
    for id in ["a", "b", "c"] {
        service.a.abort(id).await;
    }
    service.until_no_game_is_in_redis().await;
    list.await_version("c", 2).await;
    service
        .a
        .create(mangala("running").with_group("round"))
        .await;

    assert_eq!(list_group(&service.b, "round").await, ["a", "c", "running"]);
    assert_eq!(ids_in(export(&postgres, &["--group", "round"])), ["a", "c"]);
    assert_eq!(
        ids_in(export(&postgres, &["--group", "other", "--player", "bora"])),
        ["b"]
    );
    let grouped = postgres
        .rows(r#"SELECT game_id FROM meydan.games WHERE "group" = 'other'"#)
        .await;
    assert_eq!(grouped, ["b"]);
}

#[tokio::test]
async fn an_ending_is_announced_though_its_game_has_left_redis() {
    let postgres = Postgres::start();
    let service = Deployment::archiving(Store::Redis, &postgres, &SHORT_RETENTION).await;
    for id in ["told", "seen"] {
        service.a.create(notifying(id)).await;
        service.a.resign(id, "ayşe").await.unwrap();
    }
    service.until_no_game_is_in_redis().await;
    service
        .a
        .visit("seen", "bora")
        .await
        .unwrap()
        .outcome()
        .await;
    let news = service.b.inbox(0).await.unwrap().take(1).await;
    let game_id = &*news[0].game.as_ref().unwrap().game_id;
    assert_eq!(
        (game_id, &*news[0].player_id, news[0].reason()),
        ("told", "bora", NotificationReason::GameEnded)
    );
    service.a.ack_notifications(&news).await.unwrap();
    until("no news is left", async || {
        service.redis().keys("*:news").is_empty()
    })
    .await;
}
