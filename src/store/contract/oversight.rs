use super::*;
use crate::table::Maintenance;

contract!(
    maintenance_refuses_new_writes_and_becomes_one_outage,
    maintenance_ends_at_its_limit_before_any_beat,
    an_order_that_comes_late_is_not_obeyed,
    a_game_keeps_its_place_as_it_moves_between_queues,
);

async fn order(store: &dyn Store, serial: u64, until: Option<Time>) -> bool {
    let maintenance = until.map(|until| Maintenance { until });
    let mut is_obeyed = true;
    for partition in 0..store.partitions() {
        let order = MaintenanceOrder {
            serial,
            maintenance,
        };
        is_obeyed &= store.set_maintenance(partition, order).await.unwrap();
    }
    is_obeyed
}

async fn now(store: &dyn Store) -> Time {
    store.load(&id("g"), None).await.unwrap().now
}

/// The second commit of `g`, which charges a bank for the time since then.
fn charging_since(time: Time) -> Commit {
    let timing = Some(Timing {
        time,
        tolerance: HOUR,
        no_outage_since: Some(time),
    });
    let unchecked = commit("g", head(3, 5), 6, (DEADLINES, time + HOUR));
    Commit {
        timing,
        ..unchecked
    }
}

async fn maintenance_refuses_new_writes_and_becomes_one_outage(store: &dyn Store) {
    let (later, partition) = (store.now() + HOUR, store.partition_of(&id("g")));
    create(store, "g", later).await;
    let first = commit("g", head(1, 1), 5, (DEADLINES, later));
    apply(store, first.clone()).await;
    let before = now(store).await.earlier_by(Duration::from_millis(1));
    order(store, 1, Some(Time::NEVER)).await;

    let second = commit("g", head(3, 5), 6, (DEADLINES, later));
    assert_eq!(store.commit(&second).await, Ok(Written::InMaintenance));
    let creation = creation(&listing(store, "h"), later);
    assert_eq!(store.create(&creation).await, Ok(Written::InMaintenance));
    let job = store.job(JobKind::Annulment.queue(), &id("g"), &"item");
    assert_eq!(
        store.queue_annulment(&job, later).await,
        Ok(Written::InMaintenance)
    );
    apply(store, first).await;
    assert_eq!(head_of(store, "g").await, Some(head(3, 5)));
    assert_eq!(head_of(store, "h").await, None);
    let beat = store.beat(partition, Visit::Extra).await.unwrap();
    assert_eq!(beat.maintenance, Some(Maintenance { until: Time::NEVER }));

    let outages = async || store.outages(partition, now(store).await).await.unwrap();
    let start = outages().await[0].start;
    until("it has lasted a while", async || {
        now(store).await.since(start).as_millis() > 5
    })
    .await;
    order(store, 2, Some(later)).await;
    store
        .report_outage(partition, Duration::ZERO)
        .await
        .unwrap();
    assert_eq!(outages().await.len(), 1);
    order(store, 3, None).await;
    let beat = store.beat(partition, Visit::Extra).await.unwrap();
    assert_eq!((beat.maintenance, beat.outages.len()), (None, 1));
    assert!(beat.outages[0].start == start && beat.outages[0].end <= beat.time);
    assert_eq!(
        store.commit(&charging_since(before)).await,
        Ok(Written::Late)
    );
    apply(store, second).await;
}

async fn maintenance_ends_at_its_limit_before_any_beat(store: &dyn Store) {
    let (before, partition) = (now(store).await, store.partition_of(&id("g")));
    create(store, "g", before + HOUR).await;
    apply(
        store,
        commit("g", head(1, 1), 5, (DEADLINES, before + HOUR)),
    )
    .await;
    let end = Time::from_millis(now(store).await.millis() + 1000);
    let maintenance = Some(Maintenance { until: end });
    let order = MaintenanceOrder {
        serial: 1,
        maintenance,
    };
    store.set_maintenance(partition, order).await.unwrap();
    until("it is over", async || {
        store
            .maintenance(partition)
            .await
            .unwrap()
            .maintenance
            .is_none()
    })
    .await;

    assert_eq!(
        store.commit(&charging_since(before)).await,
        Ok(Written::Late)
    );
    apply(
        store,
        commit("g", head(3, 5), 6, (DEADLINES, before + HOUR)),
    )
    .await;
    let unrecorded = store.outages(partition, now(store).await).await.unwrap();
    assert_eq!(unrecorded[0].end, end);
    assert_eq!(
        store.beat(partition, Visit::Extra).await.unwrap().outages,
        unrecorded
    );
}

async fn an_order_that_comes_late_is_not_obeyed(store: &dyn Store) {
    let serial = store.now().0;
    assert!(order(store, serial, None).await && order(store, serial, None).await);
    assert!(!order(store, serial - 1, Some(Time::NEVER)).await);
    let standing = store.maintenance(0).await.unwrap();
    assert_eq!((standing.serial, standing.maintenance), (serial, None));
}

async fn a_game_keeps_its_place_as_it_moves_between_queues(store: &dyn Store) {
    let names = (0..).map(|number| format!("g{number}"));
    let mut names = Vec::from_iter(names.filter(|it| store.partition_of(&id(it)) == 0).take(5));
    names.sort();
    for name in &names {
        create(store, name, Time::NEVER).await;
    }
    let page = async |after| store.running_games(0, after, 2).await.unwrap();
    let first = page(None).await;
    let bots = JobKind::BotTurn.queue_in(Format::THIRD);
    apply(store, commit(&names[0], head(1, 1), 5, (bots, Time::NEVER))).await;
    apply(
        store,
        commit(&names[2], head(1, 1), 5, (OUTBOX, Time::NEVER)),
    )
    .await;
    apply(store, commit(&names[4], head(1, 1), 5, (bots, Time(0)))).await;
    let second = page(first.last()).await;
    assert_eq!(page(second.last()).await, []);
    let listed = first.iter().chain(&second).map(|place| place.id.as_str());
    assert!(listed.eq([0, 1, 3, 4].map(|at| &names[at])));
    assert_eq!(store.count_running(0).await.unwrap(), 4);
}
