use super::*;
use crate::store::QueueChange::{AddNoLaterThan, BringForward, Move};

contract!(
    what_is_due_is_leased_to_one_claimer_and_comes_back,
    each_change_does_what_its_name_says,
    an_edit_is_made_only_for_the_game_as_it_was_read,
    a_commit_moves_its_game_between_queues_and_formats,
    each_queue_has_a_limit_of_its_own_and_tells_of_what_is_left,
);

async fn what_is_due_is_leased_to_one_claimer_and_comes_back(store: &dyn Store) {
    create(store, "g", Time(0)).await;
    let (queue, limit, lease) = (DEADLINES, 9, Duration::from_millis(500));
    let (partition, demands) = (
        store.partition_of(&id("g")),
        [Demand {
            queue,
            limit,
            lease,
        }],
    );
    let jobs = async || {
        store
            .claim(partition, &demands)
            .await
            .unwrap()
            .remove(0)
            .jobs
    };
    let time = async || store.load(&id("g"), None).await.unwrap().now;
    let start = time().await;
    assert_eq!(jobs().await, [store.job(queue, &id("g"), &"g")]);
    until("the lease runs out", async || !jobs().await.is_empty()).await;
    assert!(time().await.since(start) > lease.mul_f32(0.9));
}

async fn each_change_does_what_its_name_says(store: &dyn Store) {
    let (at, items) = (Time::from_millis, ["g".to_owned(), "other".into()]);
    for (change, due) in [
        (Move(at(5)), None),
        (BringForward(at(5)), None),
        (AddNoLaterThan(at(5)), Some(5)),
        (AddNoLaterThan(at(6)), Some(5)),
        (AddNoLaterThan(at(4)), Some(4)),
        (BringForward(at(6)), Some(4)),
        (BringForward(at(3)), Some(3)),
        (Move(at(7)), Some(7)),
        (Add(at(9)), Some(9)),
        (Remove, None),
    ] {
        store
            .edit_queues(0, &[DEADLINES.edit(&"g", change)], None)
            .await
            .unwrap();
        let found = store.peek(0, DEADLINES, Peek::Among(&items)).await.unwrap();
        assert!(
            found.iter().map(|(_, due)| due.millis()).eq(due),
            "{change:?}"
        );
    }
}

async fn an_edit_is_made_only_for_the_game_as_it_was_read(store: &dyn Store) {
    create(store, "g", Time(0)).await;
    let job = &store.job(DEADLINES, &id("g"), &"g");
    let at = |format, tag| Some((Format(format), head(1, tag)));
    for (read, left) in [(None, 1), (at(2, 2), 1), (at(3, 1), 1), (at(2, 1), 0)] {
        store.ack(job, Some((&id("g"), read))).await.unwrap();
        assert_eq!(queued(store, "g", DEADLINES).await.len(), left);
    }
}

async fn a_commit_moves_its_game_between_queues_and_formats(store: &dyn Store) {
    create(store, "g", Time(0)).await;
    let queue = JobKind::BotTurn.queue_in(Format::THIRD);
    apply(store, commit("g", head(1, 1), 5, (queue, Time(0)))).await;
    assert_eq!(claim(store, DEADLINES, 9).await, NONE);
    assert_eq!(claim(store, queue, 9).await, ["g"]);
    let records = store.load(&id("g"), None).await.unwrap().records;
    assert_eq!(records.unwrap().format, Format::THIRD);
    let lowering = commit("g", head(3, 5), 6, (DEADLINES, Time(0)));
    assert_eq!(store.commit(&lowering).await, Ok(Written::Conflict));
}

async fn each_queue_has_a_limit_of_its_own_and_tells_of_what_is_left(store: &dyn Store) {
    let (past, lease) = (store.now().earlier_by(HOUR), 3 * HOUR);
    let mut edits = Vec::from_iter((0..50).map(|item| OUTBOX.edit(&item, Add(past))));
    edits.push(DEADLINES.edit(&"due", Add(past)));
    edits.push(DEADLINES.edit(&"later", Add(store.now() + HOUR)));
    store.edit_queues(0, &edits, None).await.unwrap();
    let hours = |length: Duration| length.div_duration_f32(HOUR).round();
    let backlog = store.backlog(0, OUTBOX).await.unwrap();
    assert_eq!((backlog.size, hours(backlog.longest_wait)), (50, 1.0));

    let queues = [JobKind::Indexing.queue(), OUTBOX, DEADLINES];
    for (limit, results, deadlines) in [(0, 0, (0, 0.0)), (9, 9, (1, 1.0))] {
        let demands = queues.map(|queue| Demand {
            queue,
            limit,
            lease,
        });
        let claimed = store.claim(0, &demands).await.unwrap().into_iter();
        let told = claimed.map(|it| (it.queue, (it.jobs.len(), hours(it.until_next))));
        assert!(told.eq([(OUTBOX, (results, 0.0)), (DEADLINES, deadlines)]));
    }
}
