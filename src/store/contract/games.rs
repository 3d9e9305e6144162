use futures_util::future::join_all;
use parking_lot::Mutex;

use super::*;

contract!(
    a_commit_is_whole_and_applied_once,
    a_commit_needs_the_tag_and_not_just_the_version,
    an_id_is_taken_once_and_a_slow_create_is_refused,
    a_commit_is_checked_for_its_time_and_its_receipt,
    notices_reach_only_their_topic,
    a_game_may_begin_with_several_events,
    each_seat_has_its_own_burst_of_signals,
);

fn later(store: &dyn Store) -> (Queue, Time) {
    (DEADLINES, store.now() + HOUR)
}

async fn a_commit_is_whole_and_applied_once(store: &dyn Store) {
    create(store, "g", later(store).1).await;
    let (first, second) = (
        commit("g", head(1, 1), 5, later(store)),
        commit("g", head(3, 5), 6, later(store)),
    );
    for sent in [&first, &first, &second, &first] {
        apply(store, sent.clone()).await;
    }
    let loaded = store.load(&id("g"), Some([5; 16])).await.unwrap();
    let records = Records {
        annulment: Vec::new(),
        format: Format::LOWEST,
        head: head(5, 6),
        game: b"game\0\xff".into(),
        state: vec![6],
    };
    assert_eq!(
        (loaded.records, loaded.receipt),
        (Some(records), Some(vec![5, 9]))
    );
    assert_eq!(head_of(store, "g").await, Some(head(5, 6)));

    let log = store.read_log(&id("g"), 2, 2).await.unwrap();
    assert_eq!(
        (log.tag_before, log.events),
        (
            Some(first.tag),
            vec![(first.tag, vec![5, 2]), (second.tag, vec![6, 1])]
        )
    );
    for (after, limit, has_tag, count) in [
        (0, 99, false, 5),
        (5, 9, true, 0),
        (6, 9, false, 0),
        (1, 0, true, 0),
    ] {
        let log = store.read_log(&id("g"), after, limit).await.unwrap();
        assert_eq!(
            (log.tag_before.is_some(), log.events.len()),
            (has_tag, count)
        );
    }
}

async fn a_commit_needs_the_tag_and_not_just_the_version(store: &dyn Store) {
    create(store, "g", later(store).1).await;
    for astray in [
        commit("g", head(1, 2), 5, later(store)),
        commit("none", head(1, 1), 5, later(store)),
    ] {
        assert_eq!(store.commit(&astray).await, Ok(Written::Conflict));
    }
    let loaded = store.load(&id("g"), Some([5; 16])).await.unwrap();
    assert_eq!(
        (loaded.records.unwrap().head, loaded.receipt),
        (head(1, 1), None)
    );
    assert_eq!(store.load(&id("none"), None).await.unwrap().records, None);
}

async fn an_id_is_taken_once_and_a_slow_create_is_refused(store: &dyn Store) {
    let first = creation(&listing(store, "g"), later(store).1);
    for _ in 0..2 {
        assert_eq!(store.create(&first).await, Ok(Written::Applied));
    }
    let mut other = first;
    other.records.head.tag = Tag::MAX;
    assert_eq!(store.create(&other).await, Ok(Written::Conflict));
    let mut slow = creation(&listing(store, "slow"), later(store).1);
    slow.latest_arrival = store.now().earlier_by(Duration::from_secs(1));
    assert_eq!(store.create(&slow).await, Ok(Written::Late));
}

async fn a_commit_is_checked_for_its_time_and_its_receipt(store: &dyn Store) {
    create(store, "g", later(store).1).await;
    let first = commit("g", head(1, 1), 5, later(store));
    let at = |time| Commit {
        timing: Some(Timing {
            time,
            tolerance: HOUR / 2,
            no_outage_since: None,
        }),
        ..first.clone()
    };
    for time in [Time(store.now().0 - 3_600_000_000), store.now() + HOUR] {
        assert_eq!(store.commit(&at(time)).await, Ok(Written::Late));
    }
    apply(store, at(store.now())).await;
    // Sent again, it has been applied, however late it is.
    apply(store, at(Time(1))).await;
    let repeated = Commit {
        receipt: first.receipt,
        ..commit("g", head(3, 5), 6, later(store))
    };
    assert_eq!(store.commit(&repeated).await, Ok(Written::Conflict));
}

#[derive(Default)]
struct Ear {
    subscribed: Mutex<Vec<Topic>>,
    heard: Mutex<Vec<(Topic, Vec<u8>)>>,
}

impl NoticeSink for Ear {
    fn heard(&self, topic: &Topic, notice: &[u8]) {
        self.heard.lock().push((topic.clone(), notice.into()));
    }

    fn subscribed(&self, topics: Vec<Topic>) {
        self.subscribed.lock().extend(topics);
    }

    fn interrupted(&self, _: Vec<Topic>) {}
}

async fn notices_reach_only_their_topic(store: &dyn Store) {
    let (ear, topic) = (Arc::new(Ear::default()), Topic::Game(id("a:game:b")));
    store.subscribe(topic.clone());
    let commits = async {
        until("it has subscribed", async || {
            ear.subscribed.lock().contains(&topic)
        })
        .await;
        for name in ["other", "a:game:b"] {
            create(store, name, later(store).1).await;
            store
                .commit(&commit(name, head(1, 1), 5, later(store)))
                .await
                .unwrap();
        }
        until("a notice arrives", async || !ear.heard.lock().is_empty()).await;
    };
    tokio::select! {
        () = store.relay(ear.clone()) => panic!("the relay stopped"),
        () = commits => assert_eq!(*ear.heard.lock(), [(topic, vec![5, 7])]),
    }
}

#[tokio::test]
async fn a_commit_that_redis_would_stop_halfway_is_not_begun() {
    let redis = Redis::start();
    let store = &redis_store(&redis).await;
    create(store, "g", later(store).1).await;
    let bot_turns = JobKind::BotTurn.queue_in(Format::LOWEST);
    let to_bots = commit("g", head(1, 1), 5, (bot_turns, Time(0)));
    let ending = commit("g", head(1, 1), 5, (OUTBOX, Time(0)));
    let [requests, bots, outbox] =
        ["requests:g", "bots:2", "outbox:2"].map(|name| redis.partition_key(name, "g"));
    let mut faults = vec![
        (format!("SET {requests} x"), format!("DEL {requests}")),
        (
            format!("MSET {bots} x {outbox} x"),
            format!("DEL {bots} {outbox}"),
        ),
        (
            "CONFIG SET maxmemory 1".into(),
            "CONFIG SET maxmemory 0".into(),
        ),
    ];
    let denied = |command| {
        (
            format!("ACL SETUSER default -{command}"),
            format!("ACL SETUSER default +{command}"),
        )
    };
    faults.extend(["hset", "rpush", "zadd", "zrem"].map(denied));
    let contents = || {
        redis
            .keys("*")
            .iter()
            .map(|key| redis.call(("DUMP", key)).unwrap())
            .collect::<Vec<Vec<u8>>>()
    };
    let before = contents();
    for (fault, repair) in faults {
        redis.run::<()>(&fault);
        assert!(store.commit(&to_bots).await.is_err(), "{fault}");
        assert!(store.commit(&ending).await.is_err(), "{fault}");
        redis.run::<()>(&repair);
        assert_eq!(contents(), before, "{fault}");
    }
    redis.run::<()>("ACL SETUSER default resetchannels");
    redis.run::<()>("SCRIPT FLUSH");
    apply(store, to_bots).await;
}

#[tokio::test]
async fn commits_that_share_a_call_each_get_their_own_answer() {
    let redis = Redis::start();
    let store = &redis_store(&redis).await;
    for name in ["loads-the-script", "corrupt", "raced", "ending"] {
        create(store, name, later(store).1).await;
    }
    apply(
        store,
        commit("loads-the-script", head(1, 1), 5, later(store)),
    )
    .await;
    redis.run::<()>(&format!("SET {} x", redis.key_of("events", "corrupt")));
    let commits = [
        commit("corrupt", head(1, 1), 5, later(store)),
        commit("ending", head(1, 1), 5, (OUTBOX, Time(0))),
        commit("raced", head(1, 1), 5, later(store)),
        commit("raced", head(1, 1), 6, later(store)),
    ];

    let calls_before = redis.calls_of("evalsha");
    let answers = join_all(commits.iter().map(|commit| store.commit(commit))).await;
    let (applied, corrupt) = (Ok(Written::Applied), Err(StoreError::Corrupt("key type")));
    assert_eq!(
        answers,
        [corrupt, applied.clone(), applied, Ok(Written::Conflict)]
    );
    assert_eq!(redis.calls_of("evalsha"), calls_before + 1);
    assert_eq!(head_of(store, "raced").await, Some(head(3, 5)));
}

/// Paused time jumps to each timer in turn, so this measures the limits and not the machine.
#[tokio::test]
async fn a_call_to_a_redis_that_hangs_fails_within_two_seconds() {
    let redis = Redis::start();
    let store = &redis_store(&redis).await;
    redis.process.signal("STOP");
    tokio::time::pause();
    for _ in 0..3 {
        let start = tokio::time::Instant::now();
        let loaded = store.load(&id("g"), None).await;
        assert!(matches!(loaded, Err(StoreError::Unavailable { .. })));
        assert!(start.elapsed() < Duration::from_secs(2));
    }
}

async fn a_game_may_begin_with_several_events(store: &dyn Store) {
    let mut creation = creation(&listing(store, "g"), later(store).1);
    creation.records.head = head(2, 1);
    creation.events.push(b"sown".into());
    for _ in 0..2 {
        assert_eq!(store.create(&creation).await, Ok(Written::Applied));
    }
    let log = store.read_log(&id("g"), 0, 9).await.unwrap().events;
    assert!(log.into_iter().map(|(_, event)| event).eq(creation.events));
}

async fn each_seat_has_its_own_burst_of_signals(store: &dyn Store) {
    for name in ["g", "h"] {
        create(store, name, later(store).1).await;
    }
    let send = async |name, seat| store.send_signal(&id(name), seat, b"").await.unwrap();
    for (name, seat) in [("g", 1), ("g", 2), ("h", 1)] {
        let sent = join_all([(); 4].map(|()| send(name, seat))).await;
        assert_eq!(sent.iter().filter(|&&is_sent| is_sent).count(), 3);
    }
    until("an interval has passed", async || send("g", 1).await).await;
}
