use std::time::{Duration, SystemTime};

use futures_util::future::join_all;
use meydan::v1::game_event::Kind;
use meydan::v1::*;
use tonic::Code;
use tonic_types::StatusExt;

use crate::support::*;

on_both_stores!(
    nothing_is_created_or_changed_and_all_else_goes_on,
    no_clock_bot_or_absence_limit_acts_and_a_pause_is_kept,
    it_ends_by_itself_at_its_limit,
);

impl Watch {
    async fn until_maintenance(&mut self, is_on: bool) -> Option<Maintenance> {
        loop {
            let maintenance = self.next().await.maintenance;
            if maintenance.is_some() == is_on {
                return maintenance;
            }
        }
    }
}

async fn nothing_is_created_or_changed_and_all_else_goes_on(store: Store) {
    let mut meydan = Deployment::start(store, &["--heartbeat", "1h"]).await;
    let (a, b) = (&meydan.a.clone(), &meydan.b.clone());
    a.create(mangala("g")).await;
    a.create_ended(mangala("ended").with_seats(seats(&["can", "defne"])))
        .await;
    let first = sow("g", "ayşe", 1).with_request_id("first");
    b.make_move(first.clone()).await.unwrap();
    let mut watch = b.watch("g").await;
    a.set_maintenance(true).await.unwrap();

    let refused = b.make_move(sow("g", "bora", 1)).await.unwrap_err();
    assert_eq!(refused.code(), Code::Unavailable);
    assert!(refused.get_details_retry_info().is_some());
    let reasons = [
        reason::<()>(Err(refused)),
        reason(b.games().create_game(mangala("new")).await),
        reason(b.resign("g", "bora").await),
        reason(b.rule("g", Ruling::Pause { seconds: 60 }).await),
        reason(b.annul("ended", "").await),
        reason(b.erase("can").await),
    ];
    assert_eq!(reasons, ["MAINTENANCE"; 6]);
    assert!(b.make_move(first).await.unwrap().replayed);
    assert_eq!(watch.until_maintenance(true).await.unwrap().until, None);
    b.signal("g", "bora", 7).await.unwrap();
    assert!(watch.next().await.maintenance.is_some());
    b.subscribe("s", 1000).await;
    assert_eq!(game_of(&b.next_result("s").await), "ended");

    let last = meydan.replicas.last_mut().unwrap();
    last.restart().await;
    assert!(last.is_serving("meydan.v1.GameService").await);
    let b = &last.client();
    assert!(b.overview().await.unwrap().maintenance.is_some());
    until("the gauge shows it", async || {
        last.metric("meydan_maintenance").await == 1.0
    })
    .await;
    let mut watch = b.resume("g", None, 0).await.unwrap();
    assert!(watch.next().await.maintenance.is_some());
    meydan.replicas[0]
        .client()
        .set_maintenance(false)
        .await
        .unwrap();
    watch.until_maintenance(false).await;
    assert_eq!(
        b.make_move(sow("g", "bora", 1))
            .await
            .unwrap()
            .state
            .version,
        3
    );
    assert_eq!(b.list_all("ayşe", 9).await.unwrap(), ["g"]);
}

async fn no_clock_bot_or_absence_limit_acts_and_a_pause_is_kept(store: Store) {
    let meydan = Deployment::start(store, &["--bot-delay", "3s"]).await;
    let (a, b) = (&meydan.a, &meydan.b);
    a.create(mangala("paused")).await;
    let paused = a
        .rule("paused", Ruling::Pause { seconds: 600 })
        .await
        .unwrap()
        .state;
    a.create(timed(mangala("bank"), chess_clock(600))).await;
    a.create(timed(mangala("turn"), sudden_death(3000))).await;
    a.create(mangala("absent").with_presence(absence_limit(3)))
        .await;
    let bot_first = [bot(BotLevel::Easy), seats(&["ayşe"]).remove(0)];
    a.create(mangala("bot").with_seats(bot_first)).await;
    a.set_maintenance(true).await.unwrap();
    let still = b.running(Default::default()).await.unwrap();

    // Long enough for the others to be overdue.
    let start = SystemTime::now();
    until("nine seconds have passed", async || {
        start.elapsed().unwrap().as_secs() >= 9
    })
    .await;
    assert_eq!(
        (still.len(), &still),
        (5, &b.running(Default::default()).await.unwrap())
    );
    let overdue = ListRunningGamesRequest::default().with_overdue(true);
    assert_eq!(b.running_ids(overdue).await, [""; 0]);
    b.set_maintenance(false).await.unwrap();

    let moved = a.make_move(sow("bank", "ayşe", 1)).await.unwrap();
    assert!(bank_of(&moved.state, 1) > Duration::from_secs(592));
    for id in ["turn", "bot"] {
        until("it goes on", async || a.state(id).await.version > 1).await;
    }
    assert!(matches!(
        a.log("turn").await[1].kind,
        Some(Kind::ClockRestarted(_))
    ));
    assert_eq!(a.state("absent").await.version, 1);
    assert_eq!(a.state("paused").await, paused);
}

async fn it_ends_by_itself_at_its_limit(store: Store) {
    let meydan = Deployment::start(store, &["--heartbeat", "1h"]).await;
    meydan.a.create(mangala("g")).await;
    let mut watch = meydan.b.watch("g").await;
    let set = async |on, millis| {
        let request = SetMaintenanceRequest::default()
            .with_on(on)
            .with_limit(ms(millis));
        meydan.a.operator().set_maintenance(request).await
    };
    for (on, millis) in [(true, 999), (true, 15 * 86_400_000), (false, 1000)] {
        assert_eq!(reason(set(on, millis).await), "INVALID_FIELD");
    }
    let maintenance = set(true, 3000).await.unwrap().into_inner().maintenance;
    assert_eq!(watch.until_maintenance(true).await, maintenance);
    watch.until_maintenance(false).await;
    assert!(time(maintenance.unwrap().until) <= SystemTime::now());
    meydan.b.make_move(sow("g", "ayşe", 1)).await.unwrap();
}

#[tokio::test]
async fn once_it_has_returned_no_shard_takes_a_move_from_any_replica() {
    let cluster = Cluster::without_replicas().await;
    let replicas = [cluster.serve(&[]).await, cluster.serve(&[]).await];
    let clients = replicas.each_ref().map(Replica::client);
    let ids = Vec::from_iter((0..24).map(|number| format!("g{number}")));
    for id in &ids {
        clients[0].create(kos(id, 2)).await;
    }
    let play_until_refused = async |(number, id): (usize, &String)| {
        let client = &clients[number % 2];
        let mut state = client.state(id).await;
        loop {
            match client.play(id, &state, 0).await {
                Ok(played) => state = played.state,
                refused => return assert_eq!(reason(refused), "MAINTENANCE"),
            }
        }
    };
    let stop = async {
        until("play is under way", async || {
            clients[0].state("g0").await.version > 5
        })
        .await;
        clients[0].set_maintenance(true).await.unwrap();
        clients[1].running(Default::default()).await.unwrap()
    };
    let (_, at_return) = tokio::join!(
        join_all(ids.iter().enumerate().map(play_until_refused)),
        stop
    );
    assert_eq!(at_return.len(), ids.len());
    assert_eq!(
        at_return,
        clients[0].running(Default::default()).await.unwrap()
    );
}

#[tokio::test]
async fn with_a_shard_away_it_fails_but_can_be_lifted_on_the_others_and_a_repeat_mends_all() {
    let cluster = Cluster::without_replicas().await;
    let replica = cluster.serve(&[]).await;
    let client = replica.client();
    let on_shard = |node| mangala(&Cluster::game_ids_for(node, "g").next().unwrap());
    client.set_maintenance(true).await.unwrap();
    cluster.nodes[2].process.signal("STOP");
    assert_eq!(
        reason(client.set_maintenance(false).await),
        "STORE_UNAVAILABLE"
    );
    client.create(on_shard(0)).await;
    assert_eq!(
        reason(client.set_maintenance(true).await),
        "STORE_UNAVAILABLE"
    );

    cluster.nodes[2].process.signal("CONT");
    until("a repeat succeeds", async || {
        client.set_maintenance(false).await.is_ok()
    })
    .await;
    client.create(on_shard(2)).await;
    assert_eq!(client.overview().await.unwrap().maintenance, None);
}
