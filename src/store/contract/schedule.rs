use std::collections::HashSet;

use super::*;
use crate::store::schedule::{DEADLINE_LEASE, OUTAGES_KEPT};
use crate::table::SHORTEST_OUTAGE;

contract!(
    what_is_due_is_leased_to_one_claimer_and_comes_back,
    a_job_is_put_back_only_for_the_game_as_it_was_read,
    a_gap_in_the_heartbeat_is_an_outage_and_refuses_a_commit_that_asks,
    reported_outages_join_up,
    many_short_outages_push_out_no_long_one,
    turns_are_booked_one_after_another_and_a_claim_tells_of_the_next_deadline,
    a_commit_moves_its_game_between_queues_and_formats,
    no_pile_of_results_takes_the_place_of_a_deadline,
    a_retired_game_expires_and_takes_its_listing_along,
);

/// Creates a game and ends it at `head(3, 5)`, with its result overdue.
async fn end(store: &dyn Store, name: &str) -> Listing {
    let listing = create(store, creation(store, name, Time(0))).await;
    apply(store, commit(name, head(1, 1), 5, (OUTBOX, Time(0)))).await;
    listing
}

async fn what_is_due_is_leased_to_one_claimer_and_comes_back(store: &dyn Store) {
    create(store, creation(store, "now", Time(0))).await;
    create(store, creation(store, "later", store.now() + HOUR)).await;
    let time = async || store.load(&id("now"), None).await.unwrap().now;
    let start = time().await;
    assert_eq!(jobs(store).await, [job("now", DEADLINES)]);
    until("the lease runs out", async || {
        jobs(store).await == [job("now", DEADLINES)]
    })
    .await;
    assert!(time().await.since(start) > DEADLINE_LEASE.mul_f32(0.9));

    store
        .postpone(&job("now", DEADLINES), store.now() + HOUR, None)
        .await
        .unwrap();
    store
        .postpone(&job("later", DEADLINES), Time(0), None)
        .await
        .unwrap();
    store
        .postpone(&job("none", DEADLINES), Time(0), None)
        .await
        .unwrap();
    assert_eq!(jobs(store).await, [job("later", DEADLINES)]);
}

async fn a_job_is_put_back_only_for_the_game_as_it_was_read(store: &dyn Store) {
    for (name, read, is_due) in [("same", head(1, 1), false), ("other", head(1, 2), true)] {
        create(store, creation(store, name, Time(0))).await;
        let (job, later) = (job(name, DEADLINES), store.now() + HOUR);
        store.postpone(&job, later, Some(read)).await.unwrap();
        assert_eq!(jobs(store).await.contains(&job), is_due);
    }
}

async fn a_gap_in_the_heartbeat_is_an_outage_and_refuses_a_commit_that_asks(store: &dyn Store) {
    create(store, creation(store, "g", store.now() + HOUR)).await;
    let partition = store.partition_of(&id("g"));
    let now = async || store.load(&id("g"), None).await.unwrap().now;
    let outages = async || store.outages(partition, now().await).await.unwrap();
    let commit_unless_outage_since = async |time| {
        let timing = Some(Timing {
            time,
            tolerance: HOUR,
            no_outage_since: Some(time),
        });
        let unchecked = commit("g", head(1, 1), 5, (DEADLINES, time + HOUR));
        store
            .commit(&Commit {
                timing,
                ..unchecked
            })
            .await
            .unwrap()
    };
    jobs(store).await;
    let start = now().await;
    until("the gap is an outage", async || !outages().await.is_empty()).await;
    assert_eq!(commit_unless_outage_since(start).await, Written::Late);
    jobs(store).await;
    assert_eq!(commit_unless_outage_since(start).await, Written::Late);
    let outage = outages().await[0];
    assert!(outage.start <= start && outage.end.since(outage.start) >= SHORTEST_OUTAGE);
    until("a commit for the time since is taken", async || {
        jobs(store).await;
        commit_unless_outage_since(now().await).await == Written::Applied
    })
    .await;
}

async fn reported_outages_join_up(store: &dyn Store) {
    for length in [HOUR, HOUR / 2] {
        store.report_outage(0, length).await.unwrap();
    }
    let outages = store.outages(0, store.now()).await.unwrap();
    let lengths = outages.iter().map(|outage| outage.end.since(outage.start));
    assert!(lengths.map(|length| length.as_secs() / 60).eq([60]));
}

async fn many_short_outages_push_out_no_long_one(store: &dyn Store) {
    let outages = async || store.outages(0, store.now()).await.unwrap();
    store.report_outage(0, HOUR).await.unwrap();
    let long = outages().await[0];
    let mut ends = HashSet::new();
    while ends.len() < 2 * OUTAGES_KEPT {
        store.report_outage(0, Duration::ZERO).await.unwrap();
        ends.insert(outages().await.pop().unwrap().end.0);
    }
    let kept = outages().await;
    assert_eq!((kept.len(), kept[0].start), (OUTAGES_KEPT, long.start));
    let is_kept = |time| kept.iter().any(|it| (it.start..=it.end).contains(&time));
    assert!(ends.into_iter().map(Time).all(is_kept));
}

async fn turns_are_booked_one_after_another_and_a_claim_tells_of_the_next_deadline(
    store: &dyn Store,
) {
    create(store, creation(store, "g", store.now() + HOUR)).await;
    let (partition, length) = (store.partition_of(&id("g")), Duration::from_secs(20));
    let (turn, first) = (Visit::Turn(length), Visit::FirstTurn(length));
    let mut turns_off = Vec::new();
    for visit in [turn, turn, Visit::Extra, turn, turn, first, turn] {
        let claimed = store.claim(partition, visit, NINE_OF_EACH).await.unwrap();
        assert!(claimed.until_deadline.unwrap().abs_diff(HOUR) < length);
        turns_off.push(
            claimed
                .until_turn
                .map_or(0.0, |wait| wait.div_duration_f32(length).round()),
        );
    }
    assert_eq!(turns_off, [1.0, 2.0, 0.0, 3.0, 3.0, 1.0, 2.0]);
}

async fn a_commit_moves_its_game_between_queues_and_formats(store: &dyn Store) {
    let queues = Queue::all().filter(|queue| queue.task != Task::Check);
    for (index, queue) in queues.enumerate() {
        let name = &format!("g{index}");
        create(store, creation(store, name, Time(0))).await;
        apply(store, commit(name, head(1, 1), 5, (queue, Time(0)))).await;
        assert_eq!(jobs(store).await, [job(name, queue)]);
        store
            .postpone(&job(name, queue), store.now() + HOUR, None)
            .await
            .unwrap();

        let records = store.load(&id(name), None).await.unwrap().records.unwrap();
        assert_eq!(records.format, queue.format);
        if queue.format != Format::FIRST {
            let lowering = commit(name, head(3, 5), 6, (DEADLINES, Time(0)));
            assert_eq!(store.commit(&lowering).await, Ok(Written::Conflict));
        }
    }
}

async fn no_pile_of_results_takes_the_place_of_a_deadline(store: &dyn Store) {
    for name in (0..1500).map(|n| format!("ended{n}")) {
        end(store, &name).await;
    }
    create(store, creation(store, "running", Time(5000))).await;
    let without_results = Quota {
        results: 0,
        ..NINE_OF_EACH
    };
    assert_eq!(
        claim(store, without_results).await.jobs,
        [job("running", DEADLINES)]
    );
    let results = claim(
        store,
        Quota {
            results: 1500,
            ..Quota::default()
        },
    )
    .await
    .jobs;
    assert_eq!(results.len(), 1500);
}

async fn a_retired_game_expires_and_takes_its_listing_along(store: &dyn Store) {
    let (kept, listing) = (end(store, "kept").await, end(store, "g").await);
    let owner = &Owner::Player(player());
    let page = async |scope, before| store.page(owner, scope, before, 9).await.unwrap();
    assert_eq!(
        page(Scope::All, None).await,
        [listing.entry.clone(), kept.entry.clone()]
    );
    store.remove_from_running(&listing).await.unwrap();
    assert_eq!(
        page(Scope::Running, None).await,
        page(Scope::All, Some(&listing.entry)).await
    );

    let retire = async |listing, head, expiry| {
        store
            .retire(listing, Format::FIRST, head, expiry)
            .await
            .unwrap()
    };
    retire(&kept, head(3, 6), store.now()).await;
    retire(
        &listing,
        head(3, 5),
        store.now() + Duration::from_millis(50),
    )
    .await;
    retire(&listing, head(3, 5), store.now() + HOUR).await;
    let only_listings = Quota {
        listings: 9,
        ..Quota::default()
    };
    until("the listing falls due", async || {
        claim(store, only_listings).await.listings == [listing.clone()]
    })
    .await;
    until("the game expires", async || {
        head_of(store, "g").await.is_none()
    })
    .await;
    store.remove_listing(&listing).await.unwrap();
    assert_eq!(page(Scope::All, None).await, [kept.entry]);
    assert_eq!(jobs(store).await, [job("kept", OUTBOX)]);
}

#[tokio::test]
async fn a_result_that_the_first_release_left_among_the_deadlines_moves_to_the_outbox() {
    let redis = Redis::start();
    let store = &redis_store(&redis).await;
    create(store, creation(store, "g", Time(0))).await;
    store
        .move_to_outbox(&job("g", DEADLINES), head(1, 2))
        .await
        .unwrap();
    assert_eq!(redis.scheduled("outbox", "g"), None);
    store
        .move_to_outbox(&job("g", DEADLINES), head(1, 1))
        .await
        .unwrap();
    assert_eq!(jobs(store).await, [job("g", OUTBOX)]);
    assert_eq!(redis.scheduled("due", "g"), redis.scheduled("outbox", "g"));

    let queue = Queue {
        format: Format::EXTENSIBLE,
        ..DEADLINES
    };
    create(
        store,
        Creation {
            queue,
            ..creation(store, "newer", Time(0))
        },
    )
    .await;
    store
        .move_to_outbox(&job("newer", queue), head(1, 1))
        .await
        .unwrap();
    assert!(
        redis.scheduled("outbox:2", "newer").is_some()
            && redis.scheduled("due:2", "newer").is_none()
    );
}

#[tokio::test]
async fn what_the_first_release_leaves_in_the_outbox_is_dropped_and_delays_no_later_game() {
    let redis = Redis::start();
    let store = &redis_store(&redis).await;
    for name in ["published", "reused"] {
        end(store, name).await;
        redis.run::<()>(&format!("ZREM {} {name}", redis.partition_key("due", name)));
    }
    redis.run::<()>(&format!("DEL {}", redis.key_of("game", "reused")));
    create(store, creation(store, "reused", Time(0))).await;
    store
        .postpone(&job("reused", OUTBOX), Time(1000), None)
        .await
        .unwrap();
    assert_eq!(
        redis.scheduled("due", "reused"),
        Some(std::time::SystemTime::UNIX_EPOCH)
    );

    assert_eq!(jobs(store).await, [job("reused", DEADLINES)]);
    assert_eq!(redis.keys("*:outbox"), Vec::<String>::new());
}
