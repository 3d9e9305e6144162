//! What many read, or one reads in many pages, is loaded once.

use futures_util::future::join_all;
use meydan::v1::{ListEventsRequest, ListEventsResponse};

use crate::limits::with_tokens;
use crate::support::*;

const AT_ONCE: [&str; 2] = ["--retention", "1ms"];

#[tokio::test]
async fn a_lists_games_are_loaded_once_for_all_its_followers() {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "1h"]).await;
    let game = |n: usize| mangala(&n.to_string()).with_group("round");
    join_all((0..300).map(|n| meydan.a.create(game(n)))).await;
    let follow = async || {
        let mut list = meydan.b.follow(of_group("round")).await.unwrap();
        assert_eq!(list.catch_up().await.len(), 300);
        list
    };
    let mut lists = join_all((0..10).map(|_| follow())).await;
    lists.push(follow().await);
    let loads = meydan.replicas[1].metric("meydan_redis_seconds_count{operation=\"load\"}");
    assert_eq!(loads.await, 300.0);
    meydan.a.abort("7").await;
    for list in &mut lists {
        list.await_version("7", 2).await;
    }
    drop(lists);
    let is_unsubscribed = async || {
        meydan
            .redis()
            .run::<Vec<String>>("PUBSUB CHANNELS")
            .is_empty()
    };
    until("the list has gone", is_unsubscribed).await;
}

#[tokio::test]
async fn one_who_joins_a_list_catches_up_with_a_game_whose_announcement_was_lost() {
    let meydan = Deployment::start(Store::Redis, &["--heartbeat", "1h"]).await;
    let mut first = meydan.b.follow(of_player("ayşe")).await.unwrap();
    meydan.a.create(mangala("heard")).await;
    first.await_version("heard", 1).await;
    meydan.redis().run::<()>("ACL SETUSER default -publish");
    meydan.a.create(mangala("unheard")).await;
    let mut second = meydan.b.follow(of_player("ayşe")).await.unwrap();
    assert_eq!(second.catch_up().await, ["heard", "unheard"]);
}

#[tokio::test]
async fn one_who_joins_a_list_while_redis_is_away_is_told_so() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    let _first = meydan.b.follow(of_player("ayşe")).await.unwrap();
    meydan.redis().process.signal("KILL");
    assert_eq!(
        reason(meydan.b.follow(of_player("ayşe")).await),
        "STORE_UNAVAILABLE"
    );
}

#[tokio::test]
async fn those_who_share_a_list_each_see_only_what_they_may_read() {
    let (replica, caller) = with_tokens(&[]).await;
    let backend = caller(&replica, &["--backend"]);
    let game = |id| mangala(id).with_group("round");
    for id in ["ends", "taken"] {
        backend.create(game(id)).await;
    }
    let mut all = backend.follow(of_group("round")).await.unwrap();
    all.catch_up().await;
    let mut cans = caller(&replica, &["--player", "can"])
        .follow(of_group("round"))
        .await
        .unwrap();
    assert!(cans.catch_up().await.is_empty());

    backend.make_move(sow("ends", "ayşe", 1)).await.unwrap();
    backend.abort("ends").await;
    all.await_version("ends", 3).await;
    let seat_can = Ruling::Replace {
        seat: 2,
        player: "can",
    };
    backend.rule("taken", seat_can).await.unwrap();
    backend.make_move(sow("taken", "ayşe", 1)).await.unwrap();
    cans.await_version("taken", 3).await;
    assert_eq!(cans.catch_up().await, ["taken"]);
}

#[tokio::test]
async fn an_archived_log_is_unpacked_once_and_shows_an_erasure() {
    let postgres = Postgres::start();
    let meydan = Deployment::archiving(Store::Redis, &postgres, &AT_ONCE).await;
    meydan.a.create_long("g", 2500).await;
    let seat_can = Ruling::Replace {
        seat: 2,
        player: "can",
    };
    meydan.a.rule("g", seat_can).await.unwrap();
    meydan.a.abort("g").await;
    meydan.until_no_game_is_in_redis().await;
    assert!(format!("{:?}", meydan.a.log("g").await).contains("\"can\""));

    meydan.b.erase("can").await.unwrap();
    postgres.rows("UPDATE meydan.game_rows SET log = ''").await;
    let watched = meydan.a.resume("g", Some(0), 0).await.unwrap().rest().await;
    assert_eq!(watched.len(), 2502);
    assert!(!format!("{watched:?}").contains("\"can\""));
    assert_eq!(reason(meydan.b.try_log("g").await), "GAME_UNREADABLE");
}

async fn states_after(client: &Client, after_version: u32) -> ListEventsResponse {
    let request = ListEventsRequest::default()
        .with_game_id("g")
        .with_with_states(true)
        .with_after_version(after_version)
        .with_page_size(10);
    client
        .games()
        .list_events(request)
        .await
        .unwrap()
        .into_inner()
}

#[tokio::test]
async fn a_replays_later_page_starts_where_an_earlier_one_came_by_and_shows_an_erasure() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create_long("g", 1).await;
    let seat_can = Ruling::Replace {
        seat: 2,
        player: "can",
    };
    meydan.a.rule("g", seat_can).await.unwrap();
    meydan.a.create_long("g", 2000).await;
    meydan.a.abort("g").await;
    states_after(&meydan.a, 1800).await;
    meydan.b.erase("can").await.unwrap();

    let reads_before = meydan.redis().calls_of("lrange");
    let page = states_after(&meydan.a, 1810).await;
    assert_eq!(meydan.redis().calls_of("lrange"), reads_before + 1);
    assert_eq!(page, states_after(&meydan.b, 1810).await);
    assert!(format!("{:?}", page.states[9]).contains("erased-"));
}

#[tokio::test]
async fn a_busy_archive_refuses_callers_for_the_limit_and_still_serves_notifications() {
    let postgres = Postgres::start();
    let flags = [&AT_ONCE[..], &["--max-calls-in-flight", "8"]].concat();
    let meydan = Deployment::archiving(Store::Redis, &postgres, &flags).await;
    for n in 0..40 {
        let game = mangala(&n.to_string()).with_notifications(without_delay());
        meydan.a.create_ended(game).await;
    }
    meydan.until_no_game_is_in_redis().await;
    let waiting = meydan.replicas[0]
        .metric("meydan_notification_backlog")
        .await as usize;
    assert!(waiting >= 40);
    // Each that found no room would wait half a minute for its next try.
    in_time(meydan.b.inbox(1000).await.unwrap().take(waiting)).await;

    let refusal = eventually("the archive's room is full", async || {
        meydan.b.get("0").await.unwrap();
        let answers = join_all((0..6).map(|_| meydan.b.get("0"))).await;
        answers.into_iter().find(Result::is_err)
    });
    assert_eq!(reason(refusal.await), "LIMIT_REACHED");
}
