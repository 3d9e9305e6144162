use std::collections::HashSet;

use super::*;
use crate::store::pulse::OUTAGES_KEPT;
use crate::table::SHORTEST_OUTAGE;

contract!(
    a_gap_in_the_pulse_is_an_outage_and_refuses_a_commit_that_asks,
    reported_outages_join_up,
    many_short_outages_push_out_no_long_one,
    shifts_are_booked_one_after_another,
);

async fn a_gap_in_the_pulse_is_an_outage_and_refuses_a_commit_that_asks(store: &dyn Store) {
    create(store, "g", store.now() + HOUR).await;
    let partition = store.partition_of(&id("g"));
    let now = async || store.load(&id("g"), None).await.unwrap().now;
    let beat = async || store.beat(partition, Visit::Extra).await.unwrap();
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
    beat().await;
    let start = now().await;
    until("the gap is an outage", async || !outages().await.is_empty()).await;
    assert_eq!(commit_unless_outage_since(start).await, Written::Late);
    beat().await;
    assert_eq!(commit_unless_outage_since(start).await, Written::Late);
    let outage = beat().await.outages[0];
    assert!(outage.start <= start && outage.end.since(outage.start) >= SHORTEST_OUTAGE);
    until("a commit for the time since is taken", async || {
        beat().await;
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

async fn shifts_are_booked_one_after_another(store: &dyn Store) {
    let length = Duration::from_secs(20);
    let (shift, first) = (Visit::Shift(length), Visit::FirstShift(length));
    let mut shifts_off = Vec::new();
    for visit in [shift, shift, Visit::Extra, shift, shift, first, shift] {
        let wait = store.beat(0, visit).await.unwrap().until_shift;
        shifts_off.push(wait.unwrap_or_default().div_duration_f32(length).round());
    }
    assert_eq!(shifts_off, [1.0, 2.0, 0.0, 3.0, 3.0, 1.0, 2.0]);
}
