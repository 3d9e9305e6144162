use std::collections::BTreeSet;

use meydan::v1::*;

use crate::support::*;

on_both_stores!(
    a_game_that_runs_throughout_is_listed_once_while_games_move_come_and_go,
    a_game_must_meet_each_filter,
);

fn all() -> ListRunningGamesRequest {
    ListRunningGamesRequest::default()
}

async fn a_game_that_runs_throughout_is_listed_once_while_games_move_come_and_go(store: Store) {
    let meydan = Deployment::start(store, &["--bot-delay", "1h"]).await;
    let ids = BTreeSet::from_iter((0..150).map(|number| format!("g{number}")));
    let against_bot = [seats(&["ayşe"]).remove(0), bot(BotLevel::Easy)];
    for id in &ids {
        meydan
            .a
            .create(mangala(id).with_seats(against_bot.clone()))
            .await;
    }
    let (mut listed, mut token, mut unmoved) = (Vec::new(), String::new(), ids.iter());
    for turn in 0.. {
        let request = all().with_page_size(7_u32).with_page_token(token);
        let page = meydan
            .either(turn)
            .operator()
            .list_running_games(request)
            .await;
        let page = page.unwrap().into_inner();
        assert!(page.games.len() <= 7);
        listed.extend(page.games.into_iter().map(|it| it.game.unwrap().game_id));
        token = page.next_page_token;
        if token.is_empty() {
            break;
        }
        for id in unmoved.by_ref().take(7) {
            meydan.a.make_move(sow(id, "ayşe", 1)).await.unwrap();
        }
        meydan
            .a
            .create_ended(mangala(&format!("ended{turn}")))
            .await;
    }
    listed.sort();
    assert!(listed.iter().eq(&ids), "{listed:?}");
    assert_eq!(meydan.b.overview().await.unwrap().running_games, 150);
    assert_eq!(
        meydan.replicas[0].metric("meydan_running_games").await,
        150.0
    );
    let junk = meydan
        .a
        .running(all().with_page_token("WzAsWyJ4Il1d"))
        .await;
    assert_eq!(reason(junk), "INVALID_FIELD");
}

async fn a_game_must_meet_each_filter(store: Store) {
    let Deployment { a, b, .. } = &Deployment::start(store, &[]).await;
    for id in ["idle", "paused-idle"] {
        a.create(mangala(id)).await;
    }
    a.rule("paused-idle", Ruling::Pause { seconds: 600 })
        .await
        .unwrap();
    let idle = all().with_idle_for(ms(3000));
    until("both are idle", async || {
        b.running_ids(idle.clone()).await.len() == 2
    })
    .await;
    a.create(mangala("paused")).await;
    a.rule("paused", Ruling::Pause { seconds: 600 })
        .await
        .unwrap();
    assert_eq!(b.running_ids(idle.with_paused(true)).await, ["paused-idle"]);
    assert_eq!(
        b.running_ids(all().with_paused(true)).await,
        ["paused", "paused-idle"]
    );
    assert_eq!(b.running_ids(all().with_overdue(true)).await, [""; 0]);
}

#[tokio::test]
async fn a_game_whose_timeout_does_not_come_is_overdue() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.create(mangala("fine")).await;
    meydan.a.create(timed(mangala("stuck"), clock(2000))).await;
    // No commit takes a game whose log disagrees with its state.
    let log = meydan.redis().key_of("events", "stuck");
    meydan.redis().run::<()>(&format!("RPUSH {log} junk"));
    let overdue = async || meydan.b.running_ids(all().with_overdue(true)).await;
    until("it is overdue", async || overdue().await == ["stuck"]).await;
}

#[tokio::test]
async fn staff_who_name_no_list_are_asked_for_a_player_or_a_group() {
    let replica = Replica::start(&[]).await;
    let listed = replica
        .client()
        .games()
        .list_games(ListGamesRequest::default())
        .await;
    let followed = replica.client().follow(FollowGamesRequest::default()).await;
    for refusal in [listed.err().unwrap(), followed.err().unwrap()] {
        assert_eq!(refusal.message(), "player_id: give either this or group");
    }
}
