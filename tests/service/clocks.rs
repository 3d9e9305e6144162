use std::time::Duration;

use futures_util::future::join_all;
use meydan::v1::game_event::Kind;
use meydan::v1::*;

use crate::support::*;

on_both_stores!(
    games_that_nobody_plays_end_with_each_timeout_once_and_never_early,
    a_move_that_races_a_timeout_stands_alone_or_not_at_all,
    an_outage_restarts_the_turn_instead_of_forfeiting_it,
    nothing_is_left_of_a_forgotten_game_after_the_retention_time,
);

async fn games_that_nobody_plays_end_with_each_timeout_once_and_never_early(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let games = (0..6).map(async |n| {
        let id = format!("g{n}");
        let rules = MangalaRules::default();
        let endgame =
            mangala_position([0, 0, 2, 1, 3, 1, 9], [0, 1, 0, 2, 2, 1, 9]).with_rules(rules);
        let endgame = mangala(&id).with_mangala(endgame);
        let request = if n < 3 { endgame } else { short_kos(&id, 4) };
        meydan
            .either(n)
            .create(timed(request, clock(100).with_forfeit_after(6)))
            .await;
        meydan.b.watch(&id).await.rest().await
    });
    for log in join_all(games).await {
        assert!(log[1..].iter().all(|event| event.actor() == Actor::Clock));
        assert!(matches!(log.last().unwrap().kind, Some(Kind::GameEnded(_))));
        for pair in log.windows(2).filter(|pair| pair[0].tag != pair[1].tag) {
            assert!(time(pair[1].time) >= time(pair[0].time) + Duration::from_millis(100));
        }
        assert!(!log.iter().any(
            |event| matches!(&event.kind, Some(Kind::RightsWaived(waived)) if !waived.forced)
        ));
    }
}

async fn a_move_that_races_a_timeout_stands_alone_or_not_at_all(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    // Whether the move stood.
    let race = async |id: String, pause: Duration| {
        let state = meydan.a.create(timed(mangala(&id), clock(200))).await;
        tokio::time::sleep(pause).await;
        let played = meydan.b.play(&id, &state, 0).await;
        meydan.a.abort(&id).await;
        let log = meydan.a.log(&id).await;
        let by_player: Vec<_> = log
            .iter()
            .filter(|event| event.actor() == Actor::Player)
            .cloned()
            .collect();
        let stood = played.is_ok();
        match played {
            Ok(played) => assert_eq!((by_player[0].version, by_player), (2, played.events)),
            lost => assert_eq!(
                (&*reason(lost), log[1].actor(), by_player),
                ("VERSION_MISMATCH", Actor::Clock, vec![])
            ),
        }
        for pair in log
            .windows(2)
            .filter(|pair| pair[1].actor() == Actor::Clock)
        {
            assert!(time(pair[1].time) >= time(pair[0].time) + Duration::from_millis(200));
        }
        stood
    };
    let mut round = 0;
    until("moves have both won and lost the race", async || {
        round += 1;
        // The moves are spread from well before the deadline to well after it.
        let races = (0..60).map(|n| race(format!("g{round}-{n}"), Duration::from_millis(8 * n)));
        let stood = join_all(races).await;
        stood.contains(&true) && stood.contains(&false)
    })
    .await;
}

#[tokio::test]
async fn a_deadline_outlives_the_replica_that_set_it() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    let state = meydan
        .a
        .create(timed(mangala("g"), clock(700).with_abort_on_no_show(true)))
        .await;
    meydan.replicas[0].process.kill();
    let log = meydan.b.watch("g").await.rest().await;
    let Some(Kind::GameEnded(outcome)) = &log[1].kind else {
        panic!("{log:?}")
    };
    assert_eq!(
        (outcome.verdict(), outcome.reason(), outcome.seat),
        (Verdict::Void, EndReason::NoShow, 1)
    );
    assert!(time(outcome.end_time) >= time(turn(&state).unwrap().deadline));
}

async fn an_outage_restarts_the_turn_instead_of_forfeiting_it(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan
        .a
        .create(timed(mangala("g"), clock(2000).with_forfeit_after(1)))
        .await;
    let mut watch = meydan.b.watch("g").await;
    let away = meydan
        .redis
        .as_ref()
        .map_or(&meydan.replicas[0].process, |redis| &redis.process);
    away.signal("STOP");
    tokio::time::sleep(Duration::from_secs(5)).await;
    away.signal("CONT");

    let log = watch.rest().await;
    let [_, restart, end] = &log[..] else {
        panic!("{log:?}")
    };
    assert_eq!(
        (&restart.kind, restart.actor()),
        (
            &Some(Kind::ClockRestarted(ClockRestarted::default())),
            Actor::Service
        )
    );
    assert!(
        matches!(&end.kind, Some(Kind::GameEnded(outcome)) if outcome.reason() == EndReason::Forfeited)
    );
    assert!(time(end.time) >= time(restart.time) + Duration::from_secs(2));
}

#[tokio::test]
async fn five_seconds_without_any_replica_are_an_outage() {
    let mut meydan = Deployment::start(Store::Redis, &[]).await;
    meydan
        .a
        .create(timed(mangala("g"), clock(3000).with_forfeit_after(1)))
        .await;
    meydan
        .replicas
        .iter_mut()
        .for_each(|replica| replica.process.kill());
    tokio::time::sleep(Duration::from_secs(5)).await;
    meydan.replicas[1].restart().await;
    let restart = meydan.replicas[1]
        .client()
        .resume("g", Some(1), 0)
        .await
        .unwrap()
        .events()
        .await;
    assert_eq!(
        restart[0].kind,
        Some(Kind::ClockRestarted(ClockRestarted::default()))
    );
}

async fn nothing_is_left_of_a_forgotten_game_after_the_retention_time(store: Store) {
    let meydan = Deployment::start(store, &["--idle-limit", "1s", "--retention", "1s"]).await;
    meydan.a.subscribe("s", 600_000).await;
    // On a busy machine the idle limit can come before the move.
    let mut round = 0;
    let left = eventually("a move comes in time", async || {
        round += 1;
        let id = format!("left{round}");
        let start = meydan.a.create(mangala(&id)).await;
        let played = meydan.a.play(&id, &start, 3).await.ok()?;
        assert_eq!(turn(&played.state).unwrap().deadline, None);
        Some(id)
    })
    .await;
    meydan.a.create(kos("unplayed", 4)).await;

    let results = meydan
        .b
        .consume("s", 0)
        .await
        .unwrap()
        .take_games(&[&left, "unplayed"])
        .await;
    for (id, verdict) in [(&*left, Verdict::SecondWon), ("unplayed", Verdict::Void)] {
        let result = results.iter().find(|result| game_of(result) == id);
        let outcome = result.unwrap().outcome.as_ref().unwrap();
        assert_eq!(
            (outcome.verdict(), outcome.reason(), outcome.seat),
            (verdict, EndReason::Abandoned, 1)
        );
        let refused = eventually("the game expires", async || meydan.a.get(id).await.err()).await;
        assert_eq!(reason::<()>(Err(refused)), "GAME_NOT_FOUND");
    }
    let request = DeleteSubscriptionRequest::default().with_subscription("s");
    meydan
        .a
        .results()
        .delete_subscription(request)
        .await
        .unwrap();
    if let Some(redis) = &meydan.redis {
        let is_upkeep = |key: &String| key.ends_with(":sweep") || key == "meydan:{results}:stream";
        until("no key of any game is left", async || {
            redis.keys("*").iter().all(is_upkeep)
        })
        .await;
        until("the results are gone", async || {
            redis.run::<u32>("XLEN meydan:{results}:stream") == 0
        })
        .await;
    }
    let again = meydan.b.create(mangala(&left)).await;
    assert_eq!(again.version, 1);
    let repeated = meydan.b.play(&left, &again, 3).await;
    assert!(repeated.map_or_else(
        |late| late.code() == tonic::Code::Aborted,
        |played| !played.replayed
    ));
}
