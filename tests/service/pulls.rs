//! The feeds, for consumers that cannot stay connected.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::notifications::notifying;
use crate::support::*;

on_both_stores!(
    pulls_and_streams_share_the_results_and_one_that_is_not_acknowledged_comes_again,
    a_pull_of_notifications_claims_no_more_than_it_returns,
    a_pull_waits_for_its_first_item_and_takes_no_room_from_moves,
);

const RESULTS: &str = "ResultService/PullResults";
const NOTIFICATIONS: &str = "NotificationService/PullNotifications";

async fn pull(replica: &Replica, method: &str, body: Value) -> Vec<Value> {
    let reply = replica.json(method, body).await;
    let items = reply.as_object().unwrap().values().next();
    items.map_or(Vec::new(), |items| items.as_array().unwrap().clone())
}

fn each<'a>(items: &'a [Value], pointer: &str) -> BTreeSet<&'a str> {
    let field = |item: &'a Value| item.pointer(pointer).unwrap().as_str().unwrap();
    items.iter().map(field).collect()
}

async fn await_waiting_pulls(replica: &Replica, count: f64) {
    let waiting = async || replica.metric("meydan_open_streams").await;
    until("the pulls wait", async || waiting().await == count).await;
}

async fn pulls_and_streams_share_the_results_and_one_that_is_not_acknowledged_comes_again(
    store: Store,
) {
    let meydan = Deployment::start(store, &[]).await;
    let (first, last) = (&meydan.replicas[0], meydan.replicas.last().unwrap());
    meydan.a.subscribe("s", 600_000).await;
    assert!(
        pull(first, RESULTS, json!({"subscription": "s"}))
            .await
            .is_empty()
    );
    let ids = Vec::from_iter((0..361).map(|number| format!("g{number}")));
    meydan.a.create_all_ended(&ids).await;
    until("all are published", async || {
        meydan.a.backlog("s").await == 361
    })
    .await;

    let mut pulled = pull(first, RESULTS, json!({"subscription": "s"})).await;
    assert_eq!(pulled.len(), 100);
    pulled.extend(
        pull(
            last,
            RESULTS,
            json!({"subscription": "s", "maxResults": 300}),
        )
        .await,
    );
    assert_eq!(each(&pulled, "/game/gameId").len(), 356);
    let streamed = meydan.b.consume("s", 0).await.unwrap().take(5).await;
    meydan.a.ack("s", &streamed).await.unwrap();
    let acks = json!({"subscription": "s", "ackIds": each(&pulled[1..], "/ackId")});
    last.json("ResultService/AckResults", acks).await;

    meydan.a.subscribe("s", 1000).await;
    let again = pull(last, RESULTS, json!({"subscription": "s", "wait": "10s"})).await;
    assert_eq!(again, pulled[..1]);
}

async fn a_pull_of_notifications_claims_no_more_than_it_returns(store: Store) {
    let meydan = Deployment::start(store, &[]).await;
    let (first, last) = (&meydan.replicas[0], meydan.replicas.last().unwrap());
    join_all((0..60).map(|number| meydan.a.create(notifying(&format!("g{number}"))))).await;
    let backlog = async || first.metric("meydan_notification_backlog").await;
    until("all are due", async || backlog().await == 120.0).await;

    // One that was claimed and not returned would be missing for 30 seconds.
    let mut pulled = Vec::new();
    for (replica, most, expected) in [
        (first, 1, 1),
        (last, 7, 7),
        (first, 0, 100),
        (last, 1000, 12),
    ] {
        let batch = pull(replica, NOTIFICATIONS, json!({"maxNotifications": most})).await;
        assert_eq!(batch.len(), expected);
        pulled.extend(batch);
    }
    assert_eq!(each(&pulled, "/id").len(), 120);
    assert!(
        pull(first, NOTIFICATIONS, json!({"wait": "0.1s"}))
            .await
            .is_empty()
    );
}

async fn a_pull_waits_for_its_first_item_and_takes_no_room_from_moves(store: Store) {
    let meydan = Deployment::start(store, &["--max-calls-in-flight", "2"]).await;
    let replica = &meydan.replicas[0];
    meydan.a.subscribe("s", 600_000).await;
    let play = async {
        await_waiting_pulls(replica, 2.0).await;
        meydan.a.create(notifying("g")).await;
        meydan.a.resign("g", "bora").await.unwrap();
    };
    let (results, notifications, ()) = tokio::join!(
        pull(
            replica,
            RESULTS,
            json!({"subscription": "s", "wait": "10s"})
        ),
        pull(replica, NOTIFICATIONS, json!({"wait": "10s"})),
        play
    );
    for items in [results, notifications] {
        assert_eq!(each(&items, "/game/gameId"), ["g"].into());
    }
}

#[tokio::test]
async fn a_replica_that_stops_answers_its_waiting_pulls() {
    // It would cut them after four seconds.
    let replica = Replica::start(&["--shutdown-timeout", "5s"]).await;
    replica.client().subscribe("s", 1000).await;
    let stop = async {
        await_waiting_pulls(&replica, 2.0).await;
        replica.process.signal("TERM");
    };
    let (results, notifications, ()) = tokio::join!(
        pull(
            &replica,
            RESULTS,
            json!({"subscription": "s", "wait": "10s"})
        ),
        pull(&replica, NOTIFICATIONS, json!({"wait": "10s"})),
        stop
    );
    assert!(results.is_empty() && notifications.is_empty());
}

#[tokio::test]
async fn pulls_leave_nothing_behind_in_redis_and_report_its_absence() {
    let mut redis = Redis::start();
    let replica = Replica::start(&["--redis-url", &redis.url()]).await;
    let client = replica.client();
    client.subscribe("s", 600_000).await;
    client.create_ended(mangala("g")).await;
    let pulled = pull(
        &replica,
        RESULTS,
        json!({"subscription": "s", "wait": "10s"}),
    )
    .await;
    let consumers = || redis.run::<Vec<redis::Value>>(&format!("XINFO CONSUMERS {RESULTS_KEY} s"));
    assert_eq!(consumers().len(), 1);
    let acks = json!({"subscription": "s", "ackIds": each(&pulled, "/ackId")});
    replica.json("ResultService/AckResults", acks).await;
    until("the consumer is gone", async || consumers().is_empty()).await;

    let refusal = async |method, body: Value| {
        let (_, error) = answer(replica.post_json(method, body)).await;
        detail(&error, "ErrorInfo")["reason"].clone()
    };
    assert_eq!(
        refusal(RESULTS, json!({"subscription": "t"})).await,
        "SUBSCRIPTION_NOT_FOUND"
    );
    assert_eq!(
        refusal(NOTIFICATIONS, json!({"wait": "10.1s"})).await,
        "INVALID_FIELD"
    );
    redis.process.kill();
    assert_eq!(
        refusal(RESULTS, json!({"subscription": "s"})).await,
        "STORE_UNAVAILABLE"
    );
    assert_eq!(refusal(NOTIFICATIONS, json!({})).await, "STORE_UNAVAILABLE");
}

#[tokio::test]
async fn the_largest_pull_is_acknowledged_in_one_call() {
    let replica = Replica::start(&[]).await;
    let client = replica.client();
    join_all((0..130).map(|number| client.create(notifying(&format!("{number:0128}"))))).await;
    let backlog = async || replica.metric("meydan_notification_backlog").await;
    until("all are due", async || backlog().await == 260.0).await;
    let pulled = pull(&replica, NOTIFICATIONS, json!({"maxNotifications": 1000})).await;
    assert_eq!(pulled.len(), 256);
    let acks = json!({"ids": each(&pulled, "/id")});
    replica
        .json("NotificationService/AckNotifications", acks)
        .await;
    until("the rest is left", async || backlog().await == 4.0).await;
}

#[tokio::test]
async fn a_wait_ends_in_time_for_the_callers_deadline() {
    let replica = Replica::start(&[]).await;
    let request = replica.post_json(NOTIFICATIONS, json!({"wait": "10s"}));
    let (_, reply) = answer(request.header("connect-timeout-ms", "3000")).await;
    assert_eq!(reply, json!({}));
}

#[tokio::test]
async fn a_pull_that_meets_only_outdated_notifications_asks_to_be_repeated() {
    let redis = Redis::start();
    let replica = Replica::start(&["--redis-url", &redis.url()]).await;
    replica.client().create(mangala("g")).await;
    let fill = "for number = 1, 200000 do redis.call('ZADD', KEYS[1], 0, number) end";
    let queue = redis.partition_key("news", "g");
    redis.call::<()>(("EVAL", fill, 1, queue)).unwrap();
    let request = replica.post_json(NOTIFICATIONS, json!({"maxNotifications": 1}));
    let (_, error) = answer(request).await;
    assert_eq!(detail(&error, "ErrorInfo")["reason"], "LIMIT_REACHED");
}
