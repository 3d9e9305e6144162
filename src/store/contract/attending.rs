use super::*;
use crate::table::{
    Group, LeaseId, NOTIFICATION_LIFETIME, Notification, NotificationChanges, NotificationKey,
    Reason,
};

contract!(
    a_rewrite_needs_the_head_the_old_record_and_a_lease,
    a_commit_brings_a_check_forward_and_can_depend_on_the_attendance,
    a_game_that_is_raised_takes_its_check_along,
    an_entry_is_late_if_it_was_missing_or_its_game_has_a_new_player,
    news_is_leased_when_due_until_it_is_dropped_or_withdrawn,
    a_group_has_an_index_apart_from_a_player_of_the_same_name,
);

const HOST: LeaseId = LeaseId(7);

async fn entry_of_new_game(store: &dyn Store) -> (Entry, usize) {
    let listing = create(store, creation(store, "g", store.now() + HOUR)).await;
    (listing.entry, store.partition_of(&id("g")))
}

fn rewrite<'a>(entry: &'a Entry, mail: &'a NotificationChanges) -> Rewrite<'a> {
    Rewrite {
        entry,
        format: Format::FIRST,
        head: head(1, 1),
        old: b"",
        new: b"",
        notice: b"",
        next_check: None,
        guest: None,
        mail,
    }
}

async fn a_rewrite_needs_the_head_the_old_record_and_a_lease(store: &dyn Store) {
    let ((entry, partition), mail) = (
        entry_of_new_game(store).await,
        NotificationChanges::default(),
    );
    let arrival = Rewrite {
        new: b"here",
        guest: Some((HOST, Guest::Staying)),
        ..rewrite(&entry, &mail)
    };
    assert_eq!(store.rewrite_attendance(arrival).await, Ok(Noted::Lapsed));
    assert_eq!(store.renew_lease(partition, HOST).await, Ok(None));
    store.open_lease(partition, HOST).await.unwrap();
    for (sent, noted) in [
        (
            Rewrite {
                head: head(1, 2),
                ..arrival
            },
            Noted::Conflict,
        ),
        (arrival, Noted::Done),
        (
            Rewrite {
                new: b"other",
                ..arrival
            },
            Noted::Conflict,
        ),
    ] {
        assert_eq!(store.rewrite_attendance(sent).await, Ok(noted));
    }
    assert_eq!(
        store.load_attended(&id("g")).await.unwrap().attendance,
        b"here"
    );
    assert_eq!(store.renew_lease(partition, HOST).await, Ok(Some(1)));
    assert_eq!(
        store.guests(partition, HOST, 9).await,
        Ok(vec![entry.clone()])
    );

    assert_eq!(store.is_guest(HOST, &entry).await, Ok(true));

    let departure = Rewrite {
        old: b"here",
        new: b"gone",
        guest: Some((HOST, Guest::Leaving)),
        ..arrival
    };
    assert_eq!(store.rewrite_attendance(departure).await, Ok(Noted::Done));
    assert_eq!(store.guests(partition, HOST, 9).await, Ok(vec![]));
    assert_eq!(store.is_guest(HOST, &entry).await, Ok(false));
}

async fn a_commit_brings_a_check_forward_and_can_depend_on_the_attendance(store: &dyn Store) {
    let ((entry, partition), mail) = (
        entry_of_new_game(store).await,
        NotificationChanges::default(),
    );
    let quota = Quota {
        deadlines: 9,
        ..Quota::default()
    };
    let checks = async || {
        let claimed = store.claim(partition, Visit::Extra, quota).await.unwrap();
        claimed.jobs
    };
    let urging = |after, tag| Commit {
        check: Some(Check {
            by: Time(1000),
            is_certain: false,
        }),
        ..commit("g", after, tag, (DEADLINES, store.now() + HOUR))
    };
    apply(store, urging(head(1, 1), 5)).await;
    assert_eq!(checks().await, []);

    let departure = Rewrite {
        head: head(3, 5),
        new: b"away",
        next_check: Some(Time::NEVER),
        ..rewrite(&entry, &mail)
    };
    assert_eq!(store.rewrite_attendance(departure).await, Ok(Noted::Done));
    let on = |record: &[u8]| Commit {
        attendance: Some(record.into()),
        ..urging(head(3, 5), 6)
    };
    assert_eq!(store.commit(&on(b"")).await, Ok(Written::Conflict));
    assert_eq!(checks().await, []);
    apply(store, on(b"away")).await;
    assert_eq!(checks().await, [job("g", Queue::checks(Format::FIRST))]);

    create(store, creation(store, "g2", store.now() + HOUR)).await;
    let certain = Commit {
        check: Some(Check {
            by: Time(1000),
            is_certain: true,
        }),
        ..commit("g2", head(1, 1), 7, (DEADLINES, store.now() + HOUR))
    };
    apply(store, certain).await;
    let claimed = store
        .claim(store.partition_of(&id("g2")), Visit::Extra, quota)
        .await;
    assert!(
        claimed
            .unwrap()
            .jobs
            .contains(&job("g2", Queue::checks(Format::FIRST)))
    );
}

async fn a_game_that_is_raised_takes_its_check_along(store: &dyn Store) {
    let checked = Creation {
        check: Some(Time(1000)),
        ..creation(store, "g", store.now() + HOUR)
    };
    create(store, checked).await;
    let queue = Queue {
        format: Format::THIRD,
        ..DEADLINES
    };
    let raising = Commit {
        check: Some(Check {
            by: Time(1000),
            is_certain: true,
        }),
        ..commit("g", head(1, 1), 5, (queue, store.now() + HOUR))
    };
    apply(store, raising).await;
    assert_eq!(jobs(store).await, [job("g", Queue::checks(Format::THIRD))]);
}

async fn an_entry_is_late_if_it_was_missing_or_its_game_has_a_new_player(store: &dyn Store) {
    let owner = &Owner::Player(player());
    let late_after = async |time| store.late_entries(owner, time, 9).await.unwrap();
    let replaced = create(store, creation(store, "replaced", store.now() + HOUR)).await;
    let missing = creation(store, "missing", store.now() + HOUR).listing;
    assert_eq!(late_after(Time(0)).await, []);

    let restore = async |listing, time| store.restore_entries(listing, &Scope::BOTH, time).await;
    restore(&replaced, Some(store.now())).await.unwrap();
    assert_eq!(restore(&missing, None).await, Ok(true));
    let notes = late_after(Time(0)).await;
    assert!((notes.iter().map(|(_, entry)| entry)).eq([&replaced.entry, &missing.entry]));
    assert_eq!(late_after(notes[0].0).await, notes[1..]);
    let listed = store.page(owner, Scope::Running, None, 9).await.unwrap();
    assert!(listed.contains(&missing.entry));

    store.remove_listing(&replaced).await.unwrap();
    assert_eq!(late_after(Time(0)).await, notes[1..]);
}

async fn news_is_leased_when_due_until_it_is_dropped_or_withdrawn(store: &dyn Store) {
    let (entry, partition) = entry_of_new_game(store).await;
    let ago = |span: Duration| Time(store.now().0 - span.as_micros() as u64);
    let news = |version, due| Notification {
        key: NotificationKey {
            seat: 1,
            reason: Reason::YourTurn,
            version,
        },
        time: due,
        due,
    };
    let (due, later) = (news(1, ago(HOUR)), news(2, store.now() + HOUR));
    let ids = [due, later].map(|news| NotificationId::new(&entry, news.key));
    let post = async |posted: &[Notification], withdrawn: &[NotificationKey]| {
        let mail = NotificationChanges {
            posted: posted.into(),
            withdrawn: withdrawn.into(),
        };
        assert_eq!(
            store.rewrite_attendance(rewrite(&entry, &mail)).await,
            Ok(Noted::Done)
        );
    };
    post(&[later, news(3, ago(NOTIFICATION_LIFETIME + HOUR))], &[]).await;
    post(&[due], &[]).await;
    let backlog = store.news_backlog(partition).await.unwrap();
    assert!(
        backlog.size == 2 && backlog.longest_wait.abs_diff(HOUR) < HOUR / 2,
        "{backlog:?}"
    );

    assert_eq!(store.claim_news(partition, 9).await.unwrap(), ids[..1]);
    assert_eq!(store.claim_news(partition, 9).await.unwrap(), []);
    post(&[], &[later.key]).await;
    let peek = store.peek_news(partition, &ids).await.unwrap();
    assert!(
        peek.are_queued == [true, false] && peek.until_next.unwrap() < 2 * REDELIVERY,
        "{peek:?}"
    );
    store.drop_news(partition, &ids).await.unwrap();
    assert_eq!(
        store.peek_news(partition, &[]).await.unwrap().until_next,
        None
    );
}

async fn a_group_has_an_index_apart_from_a_player_of_the_same_name(store: &dyn Store) {
    let group = Group::new("club").unwrap();
    let mut grouped = creation(store, "g", store.now() + HOUR);
    grouped.listing.group = Some(group.clone());
    let listing = create(store, grouped).await;
    let start = Entry::just_before(Time(0), Default::default());
    let entries = async |owner| store.entries_after(&owner, &start, 9).await.unwrap();
    assert_eq!(
        entries(Owner::Group(group.clone())).await,
        std::slice::from_ref(&listing.entry)
    );
    assert_eq!(
        entries(Owner::Player(PlayerId::new("club").unwrap())).await,
        []
    );
    store.remove_listing(&listing).await.unwrap();
    assert_eq!(entries(Owner::Group(group)).await, []);
}
