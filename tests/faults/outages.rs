use std::time::Duration;

use tonic::Code;

use crate::support::*;

#[tokio::test]
async fn while_redis_is_away_calls_fail_and_then_everything_resumes() {
    let mut redis = Redis::with("appendonly yes\nappendfsync always", &[]);
    let replica = Replica::start(&["--redis-url", &redis.url(), "--heartbeat", "1h"]).await;
    let client = replica.client();
    let mut state = client.create(mangala("g")).await;
    let mut watch = client.resume("g", Some(1), 0).await.unwrap();
    let probe = |flags: &[&str]| {
        meydan(&[&["health", "--target", &replica.address()], flags].concat()).finish()
    };
    assert!(probe(&[]).status.success());

    type Change = fn(&mut Redis);
    let faults: [(Change, Change); 4] = [
        (|redis| redis.process.kill(), Redis::restart),
        (
            |redis| redis.process.signal("STOP"),
            |redis| redis.process.signal("CONT"),
        ),
        (
            |redis| redis.run("CONFIG SET maxmemory 1"),
            |redis| redis.run("CONFIG SET maxmemory 0"),
        ),
        (
            |redis| redis.run("CONFIG SET min-replicas-to-write 1"),
            |redis| redis.run("CONFIG SET min-replicas-to-write 0"),
        ),
    ];
    for (fault, repair) in faults {
        fault(&mut redis);
        let (code, reason, _) = refusal(client.play("g", &state, 0).await);
        assert_eq!((code, &*reason), (Code::Unavailable, "STORE_UNAVAILABLE"));
        replica.await_readiness(false).await;
        assert!(!probe(&[]).status.success() && probe(&["--liveness"]).status.success());

        repair(&mut redis);
        replica.await_readiness(true).await;
        let played = client.play("g", &state, 0).await.unwrap();
        assert_eq!(watch.events().await, played.events);
        state = played.state;
    }
}

#[tokio::test]
async fn a_watcher_catches_up_on_the_notices_that_a_dead_connection_swallowed() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let watching = Replica::start(&["--redis-url", &proxy.url, "--heartbeat", "1h"]).await;
    let moving = Replica::start(&["--redis-url", &redis.url()]).await;
    let mut state = moving.client().create(mangala("g")).await;
    let mut watch = watching.client().resume("g", Some(1), 0).await.unwrap();
    let faults: [&dyn Fn(); 3] = [
        &|| proxy.leave_half_open(),
        &|| redis.run("CLIENT KILL TYPE pubsub"),
        &|| redis.run("ACL SETUSER default resetchannels"),
    ];
    for fault in faults {
        until("it has subscribed", async || {
            redis.run::<Vec<String>>("PUBSUB CHANNELS").len() == 1
        })
        .await;
        fault();
        let played = moving.client().play("g", &state, 0).await.unwrap();
        assert_eq!(watch.events().await, played.events);
        state = played.state;
    }
    watching.await_log("denies pub/sub").await;
}

#[tokio::test]
async fn a_commit_whose_reply_is_lost_is_replayed_and_not_repeated() {
    let redis = Redis::start();
    let proxy = Proxy::to(&redis).await;
    let replica = Replica::start(&["--redis-url", &proxy.url]).await;
    let client = replica.client();
    client.create(mangala("g")).await;
    // This loads the script. Pit 4 earns another turn, after which it could be sown again.
    client.make_move(sow("g", "ayşe", 1)).await.unwrap();
    let request = sow("g", "bora", 4).with_request_id("once");
    proxy.drop_next_commit_reply();
    assert_eq!(
        reason(client.make_move(request.clone()).await),
        "STORE_UNAVAILABLE"
    );
    until("the commit has landed", async || {
        redis.run::<u32>(&format!("LLEN {}", redis.key_of("events", "g"))) == 3
    })
    .await;
    let retried = eventually("the retry succeeds", async || {
        client.make_move(request.clone()).await.ok()
    })
    .await;
    assert_eq!((retried.replayed, retried.state.version), (true, 3));
}

#[tokio::test]
async fn a_result_that_could_not_be_published_is_published_by_another_replica() {
    let mut meydan = Deployment::start(Store::Redis, &["--retention", "1ms"]).await;
    meydan.a.subscribe("s", 1000).await;
    meydan.redis().run::<()>("ACL SETUSER default -xadd");
    meydan.a.create(one_move_mangala("g")).await;
    meydan.a.play_out("g").await;
    until("publishing has failed", async || {
        !meydan
            .redis()
            .run::<Vec<redis::Value>>("ACL LOG")
            .is_empty()
    })
    .await;
    meydan.replicas[0].process.kill();
    assert!(
        meydan.b.get("g").await.is_ok(),
        "a game does not expire before its result is out"
    );
    meydan.redis().run::<()>("ACL SETUSER default +xadd");
    until("the result is out", async || {
        meydan.b.backlog("s").await > 0
    })
    .await;
}

#[tokio::test]
async fn a_result_that_cannot_be_published_is_tried_less_and_less_often() {
    let meydan = Deployment::start(Store::Redis, &[]).await;
    meydan.a.subscribe("s", 1000).await;
    let redis = meydan.redis();
    redis.run::<()>("ACL SETUSER default -xadd");
    meydan.a.create(mangala("g")).await;
    meydan.a.abort("g").await;
    until("the next try is further off than a lease", async || {
        redis.scheduled("outbox:2", "g").unwrap() > redis.time() + Duration::from_secs(3)
    })
    .await;

    redis.run::<()>("ACL SETUSER default +xadd");
    until("the game is retired", async || redis.is_expiring("g")).await;
    assert_eq!(
        (meydan.a.backlog("s").await, redis.keys("*:outbox:2")),
        (1, vec![])
    );
}

#[tokio::test]
async fn an_outage_costs_none_of_a_bank_whether_a_move_or_a_pause_comes_next() {
    const OUTAGE: Duration = Duration::from_millis(2100);
    let service = Deployment::start(Store::Redis, &[]).await;
    for id in ["moved", "paused"] {
        service
            .a
            .create(mangala(id).with_clock(chess_clock(600)))
            .await;
    }
    service.redis().process.signal("STOP");
    tokio::time::sleep(OUTAGE).await;
    service.redis().process.signal("CONT");

    let moved = async || service.b.make_move(sow("moved", "ayşe", 1)).await.is_ok();
    until("the move is taken", moved).await;
    let paused = async || {
        service
            .b
            .rule("paused", Ruling::Pause { seconds: 600 })
            .await
            .is_ok()
    };
    until("the pause is taken", paused).await;
    for id in ["moved", "paused"] {
        let (state, log) = (service.a.state(id).await, service.a.log(id).await);
        let passed = time(log.last().unwrap().time)
            .duration_since(time(log[0].time))
            .unwrap();
        let charged = Duration::from_secs(600) - bank_of(&state, 1);
        // Redis's clock is read in whole milliseconds there.
        assert!(
            charged + OUTAGE <= passed + Duration::from_millis(2),
            "{id}: {charged:?} of {passed:?}"
        );
        service.a.abort(id).await;
        verify(id, &service.replicas[0].address());
    }
}

#[tokio::test]
async fn a_short_stall_across_a_deadline_costs_nobody_their_turn() {
    let service = Deployment::start(Store::Redis, &[]).await;
    let (client, redis) = (&service.a, service.redis());
    let mut deadline = redis.time();
    for id in ["moved", "swept"] {
        let state = client.create(timed(mangala(id), sudden_death(5000))).await;
        deadline = time(turn(&state).unwrap().deadline);
    }
    let is_near = async || redis.time() + Duration::from_secs(2) > deadline;
    until("the deadlines are near", is_near).await;
    redis.process.signal("STOP");
    tokio::time::sleep(Duration::from_millis(2500)).await;
    redis.process.signal("CONT");

    let answer = eventually("the move is answered", async || {
        let answer = client.make_move(sow("moved", "ayşe", 1)).await;
        Some(answer).filter(|answer| !matches!(answer, Err(it) if it.code() == Code::Unavailable))
    });
    answer.await.unwrap();
    let events = client
        .resume("swept", Some(1), 0)
        .await
        .unwrap()
        .events()
        .await;
    assert!(matches!(
        events[0].kind,
        Some(meydan::v1::game_event::Kind::ClockRestarted(_))
    ));
}
