use super::*;
use crate::table::{LeaseId, NOTIFICATION_LIFETIME};

contract!(
    a_write_needs_the_head_the_old_record_and_a_lease,
    a_commit_can_depend_on_the_attendance,
    a_write_queues_and_withdraws_notifications_and_drops_stale_ones,
);

const LEASE_ID: LeaseId = LeaseId(u64::MAX - 7);

fn write(entry: &Entry) -> AttendanceWrite<'_> {
    AttendanceWrite {
        trail: &[],
        entry,
        head: head(1, 1),
        old: b"",
        new: b"here",
        notice: None,
        edits: &[],
        lease: None,
    }
}

async fn a_write_needs_the_head_the_old_record_and_a_lease(store: &dyn Store) {
    use AttendanceWritten::{Conflict, Done, Lapsed};
    let entry = &create(store, "g", store.now() + HOUR).await.entry;
    let partition = store.partition_of(&entry.id);
    let change_lease = async |change| {
        store
            .change_lease(partition, LEASE_ID, change)
            .await
            .unwrap()
    };
    let games = async |from| {
        store
            .games_under(partition, LEASE_ID, from, 9)
            .await
            .unwrap()
    };
    let send = async |tag, old: &str, new: &str, lease_use| {
        let mut sent = write(entry);
        (sent.head, sent.old, sent.new) = (head(1, tag), old.as_bytes(), new.as_bytes());
        sent.lease = Some((LEASE_ID, lease_use));
        store.write_attendance(sent).await.unwrap()
    };
    assert_eq!(send(1, "", "here", LeaseUse::HasStreams).await, Lapsed);
    assert_eq!(change_lease(LeaseChange::Renew).await, None);
    assert_eq!(change_lease(LeaseChange::Open).await, Some(0));
    assert_eq!(send(2, "", "here", LeaseUse::HasStreams).await, Conflict);
    assert_eq!(send(1, "", "here", LeaseUse::HasStreams).await, Done);
    assert_eq!(send(1, "", "other", LeaseUse::HasStreams).await, Conflict);
    assert_eq!(
        store.load(&entry.id, None).await.unwrap().attendance,
        b"here"
    );
    assert_eq!(change_lease(LeaseChange::Renew).await, Some(1));
    for from in [None, Some(entry)] {
        assert_eq!(games(from).await, std::slice::from_ref(entry));
    }

    assert_eq!(send(1, "here", "gone", LeaseUse::HasNoStreams).await, Done);
    assert_eq!(games(None).await, []);
    assert_eq!(change_lease(LeaseChange::Revoke).await, Some(2));
    let lapse = store.job(JobKind::PresenceLease.queue(), &entry.id, &LEASE_ID);
    store.postpone(&lapse, Time(0), None).await.unwrap();
    assert_eq!(change_lease(LeaseChange::Revoke).await, None);
    assert_eq!(send(1, "gone", "back", LeaseUse::HasStreams).await, Lapsed);
    assert_eq!(send(1, "gone", "dead", LeaseUse::Lapsed).await, Done);
}

async fn a_commit_can_depend_on_the_attendance(store: &dyn Store) {
    let entry = create(store, "g", store.now() + HOUR).await.entry;
    store.write_attendance(write(&entry)).await.unwrap();
    let on = |record: &[u8]| Commit {
        attendance: Some(record.into()),
        ..commit("g", head(1, 1), 5, (OUTBOX, Time(0)))
    };
    assert_eq!(store.commit(&on(b"")).await, Ok(Written::Conflict));
    assert_eq!(queued(store, "g", OUTBOX).await, NONE);
    apply(store, on(b"here")).await;
}

async fn a_write_queues_and_withdraws_notifications_and_drops_stale_ones(store: &dyn Store) {
    let entry = create(store, "g", store.now() + HOUR).await.entry;
    let (queue, now) = (JobKind::Notification.queue(), store.now());
    let stale = now.earlier_by(NOTIFICATION_LIFETIME + HOUR);
    for (item, change, left) in [
        ("later", Add(now + HOUR), &["later"][..]),
        ("stale", Add(stale), &["later"]),
        ("due", Add(now.earlier_by(HOUR)), &["due", "later"]),
        ("later", Remove, &["due"]),
    ] {
        let (edits, new) = (&[queue.edit(&item, change)], &[]);
        let written = store.write_attendance(AttendanceWrite {
            edits,
            new,
            ..write(&entry)
        });
        assert_eq!(written.await, Ok(AttendanceWritten::Done));
        assert_eq!(queued(store, "g", queue).await, left);
    }
}
