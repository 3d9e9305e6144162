use super::*;
use crate::codec::stored::{read_trail, write_trail};
use crate::table::{TrailEntry, TrailKind};

contract!(
    a_trail_keeps_the_latest_of_each_seat,
    the_first_annulment_stands_and_a_copy_without_it_is_not_archived,
);

async fn a_trail_keeps_the_latest_of_each_seat(store: &dyn Store) {
    let entry = |seat, time| TrailEntry {
        time: Time(time),
        seat,
        kind: TrailKind::Arrived,
    };
    let add = async |name, entry, latest| {
        let entries = write_trail(&[entry]);
        store
            .add_to_trail(&id(name), &entries, latest)
            .await
            .unwrap();
    };
    let stored = async || store.read_log(&id("g"), 0, 0).await.unwrap().trail;
    create(store, "g", Time::NEVER).await;
    let with_entry = Commit {
        trail: write_trail(&[entry(2, 0)]),
        ..commit("g", head(1, 1), 5, (DEADLINES, Time::NEVER))
    };
    apply(store, with_entry.clone()).await;
    apply(store, with_entry).await;
    for time in 1..=40 {
        add("g", entry(1, time), Time::NEVER).await;
        assert_eq!(read_trail(&stored().await).unwrap().is_partial, time > 32);
    }
    add("g", entry(2, 41), store.now().earlier_by(HOUR)).await;
    let latest = (9..=40).map(|time| entry(1, time));
    let expected = Vec::from_iter([entry(2, 0)].into_iter().chain(latest));
    assert_eq!(read_trail(&stored().await).unwrap().entries, expected);
    assert_eq!(stored().await.len(), 340);

    add("absent", entry(1, 1), Time::NEVER).await;
    create(store, "absent", Time::NEVER).await;
}

async fn the_first_annulment_stands_and_a_copy_without_it_is_not_archived(store: &dyn Store) {
    let listing = &end(store, "g").await;
    let (format, head_at_end) = (Format::LOWEST, head(3, 5));
    store
        .hold(Ended {
            listing,
            format,
            head: head_at_end,
        })
        .await
        .unwrap();
    let records = async || store.load(&id("g"), None).await.unwrap().records.unwrap();
    let before = records().await;
    let annul = async |head, proposed| store.annul(&id("g"), head, proposed).await.unwrap();
    assert_eq!(annul(head(3, 6), b"astray").await, None);
    for proposed in [b"first", b"later"] {
        assert_eq!(annul(head_at_end, proposed).await, Some(b"first".into()));
    }

    for (records, still_held) in [(&before, 1), (&records().await, 0)] {
        let (expiry, id_taken_until) = (store.now() + HOUR, None);
        store
            .mark_archived(Archived {
                listing,
                records,
                expiry,
                id_taken_until,
            })
            .await
            .unwrap();
        let held = queued(store, "g", JobKind::Archiving.queue_in(format)).await;
        assert_eq!(held.len(), still_held);
    }
}
