use std::collections::BTreeSet;

use meydan::v1::*;

use crate::refusals::field;
use crate::support::*;

on_both_stores!(
    every_subscription_gets_every_result,
    streams_share_the_work_within_max_unacked,
    unacknowledged_results_come_again_and_outlive_the_retention_time,
    deleting_a_subscription_ends_its_streams,
    bad_subscription_calls_are_refused,
);

fn ids(results: &[GameResult]) -> BTreeSet<String> {
    results
        .iter()
        .map(|result| game_of(result).into())
        .collect()
}

async fn end_games(client: &Client, numbers: std::ops::Range<u32>) {
    for id in numbers.map(|n| format!("g{n}")) {
        client.create(one_move_mangala(&id)).await;
        client.make_move(sow(&id, "ayşe", 6)).await.unwrap();
    }
}

async fn every_subscription_gets_every_result(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.subscribe("early", 600_000).await;
    let mut early = meydan.b.consume("early", 0).await.unwrap();
    assert_eq!(early.message().await.unwrap().unwrap().results, []);
    end_games(&meydan.a, 0..5).await;
    let results = early.take(5).await;
    let current = meydan
        .a
        .get(&results[0].game.as_ref().unwrap().game_id)
        .await
        .unwrap();
    assert_eq!(
        (&results[0].game, results[0].outcome.as_ref()),
        (&current.game, outcome(&current.state.unwrap()))
    );

    assert_eq!(meydan.b.subscribe("late", 600_000).await.backlog, 5);
    assert_eq!(
        meydan.a.consume("late", 0).await.unwrap().take(5).await,
        results
    );
    for _ in 0..2 {
        meydan.a.ack("early", &results[..3]).await.unwrap();
    }
    let again = meydan.a.subscribe("early", 2000).await;
    assert_eq!(
        (
            again.backlog,
            again.ack_timeout,
            meydan.a.backlog("late").await
        ),
        (2, span(2000), 5)
    );
}

async fn streams_share_the_work_within_max_unacked(store: Store) {
    let meydan = Deployment::start(store, &["--heartbeat", "300ms"]).await;
    meydan.a.subscribe("s", 600_000).await;
    end_games(&meydan.a, 0..9).await;
    until("all are published", async || {
        meydan.a.backlog("s").await == 9
    })
    .await;
    let (mut first, mut second) = (
        meydan.a.consume("s", 3).await.unwrap(),
        meydan.b.consume("s", 4).await.unwrap(),
    );
    let (held, others) = (first.take(3).await, second.take(4).await);
    assert_eq!((held.len(), others.len()), (3, 4));
    assert_eq!(
        first.message().await.unwrap().unwrap().results,
        [],
        "a full stream has only heartbeats"
    );

    meydan.b.ack("s", &held[..1]).await.unwrap();
    let next = first.take(1).await;
    assert_eq!(ids(&[held, others, next].concat()).len(), 8);
}

async fn unacknowledged_results_come_again_and_outlive_the_retention_time(store: Store) {
    let mut meydan = Deployment::start(store, &["--retention", "200ms"]).await;
    meydan.a.subscribe("s", 1000).await;
    meydan.a.subscribe("idle", 1000).await;
    end_games(&meydan.a, 0..4).await;
    let mut doomed = meydan.a.consume("s", 4).await.unwrap();
    let first = doomed.take(4).await;
    assert_eq!(
        ids(&doomed.take(4).await),
        ids(&first),
        "even a full stream gets its own again"
    );
    match store {
        Store::Redis => meydan.replicas[0].process.kill(),
        Store::File => drop(doomed),
    }

    let again = meydan.b.consume("s", 0).await.unwrap().take(4).await;
    assert_eq!(ids(&again), ids(&first));
    meydan.b.ack("s", &again).await.unwrap();
    assert_eq!(
        (meydan.b.backlog("s").await, meydan.b.backlog("idle").await),
        (0, 4)
    );
    let last = meydan.b.consume("idle", 0).await.unwrap().take(4).await;
    meydan.b.ack("idle", &last).await.unwrap();

    until("acknowledged results are trimmed", async || {
        let backlog = meydan.b.subscribe("probe", 1000).await.backlog;
        meydan
            .b
            .results()
            .delete_subscription(DeleteSubscriptionRequest::default().with_subscription("probe"))
            .await
            .unwrap();
        backlog == 0
    })
    .await;
    if let Some(redis) = &meydan.redis {
        let consumers = || {
            redis
                .run::<Vec<redis::Value>>("XINFO CONSUMERS meydan:{results}:stream s")
                .len()
        };
        until("dead consumers are cleaned up", async || consumers() == 0).await;
    }
}

async fn deleting_a_subscription_ends_its_streams(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    meydan.a.subscribe("s", 1000).await;
    let mut stream = meydan.b.consume("s", 0).await.unwrap();
    stream.message().await.unwrap();
    let delete = async || {
        meydan
            .a
            .results()
            .delete_subscription(DeleteSubscriptionRequest::default().with_subscription("s"))
            .await
    };
    delete().await.unwrap();
    for refused in [
        reason(stream.message().await),
        reason(delete().await),
        reason(meydan.a.ack("s", &[]).await),
    ] {
        assert_eq!(refused, "SUBSCRIPTION_NOT_FOUND");
    }
    assert_eq!(
        reason(meydan.a.consume("s", 0).await),
        "SUBSCRIPTION_NOT_FOUND"
    );
}

async fn bad_subscription_calls_are_refused(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let create = async |name: &str, ack_timeout| {
        meydan
            .a
            .results()
            .create_subscription(edited(
                CreateSubscriptionRequest::default().with_subscription(name),
                |it| it.ack_timeout = ack_timeout,
            ))
            .await
    };
    assert_eq!(field(create("a:b", None).await), "subscription");
    assert_eq!(field(create("s", span(999)).await), "ack_timeout");
    assert_eq!(field(create("s", span(600_001)).await), "ack_timeout");
    for name in 0..100 {
        assert_eq!(
            create(&name.to_string(), None)
                .await
                .unwrap()
                .into_inner()
                .subscription
                .unwrap()
                .ack_timeout,
            span(30_000)
        );
    }
    assert_eq!(reason(create("one-more", None).await), "LIMIT_REACHED");
    create("7", None).await.unwrap();

    let result = |id: &str| GameResult::default().with_ack_id(id);
    assert_eq!(
        field(meydan.a.ack("7", &[result("1-1"), result("+")]).await),
        "ack_ids[1]"
    );
    assert_eq!(
        field(meydan.a.ack("7", &vec![result("1-1"); 1001]).await),
        "ack_ids"
    );
    meydan
        .a
        .ack("7", &vec![result(&format!("{0}-{0}", u64::MAX)); 1000])
        .await
        .unwrap();
}
