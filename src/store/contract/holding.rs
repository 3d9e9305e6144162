//! Holding games for the archive, and renaming their players.

use super::*;

contract!(
    a_held_game_expires_only_once_it_is_both_retired_and_released,
    a_leaving_game_can_be_held_again_and_its_id_stays_taken,
    a_held_entry_is_leased_postponed_and_dropped_only_as_found,
    a_game_is_renamed_only_when_nothing_is_under_way_with_its_old_names,
    an_unfinished_erasure_keeps_its_pseudonym,
);

fn held(name: &str) -> Held {
    Held {
        id: id(name),
        format: Format::FIRST,
    }
}

async fn end_and_hold(store: &dyn Store, name: &str) -> (Listing, Records) {
    let later = store.now() + HOUR;
    let listing = create(store, creation(store, name, later)).await;
    apply(store, commit(name, head(1, 1), 2, (OUTBOX, later))).await;
    store.hold(&held(name), head(3, 2)).await.unwrap();
    (listing, records(store, name).await.unwrap())
}

async fn records(store: &dyn Store, name: &str) -> Option<Records> {
    // The memory store expires games as it is swept.
    store
        .claim(0, Visit::Extra, Quota::default())
        .await
        .unwrap();
    store.load(&id(name), None).await.unwrap().records
}

fn release<'a>(listing: &'a Listing, records: &'a Records, expiry: Time) -> Release<'a> {
    Release {
        listing,
        records,
        expiry,
        id_taken_until: None,
    }
}

async fn leaving(store: &dyn Store, name: &str) -> Vec<Entry> {
    store
        .leaving(store.partition_of(&id(name)), 9)
        .await
        .unwrap()
}

async fn claim_all(store: &dyn Store, most: usize) -> (Vec<Held>, u64) {
    let (mut claimed, mut size) = (Vec::new(), 0);
    for partition in 0..store.partitions() {
        claimed.extend(store.claim_held(partition, most).await.unwrap());
        size += store.rescue(partition).await.unwrap().backlog;
    }
    (claimed, size)
}

async fn a_held_game_expires_only_once_it_is_both_retired_and_released(store: &dyn Store) {
    let past = store.now().earlier_by(HOUR);
    for (name, is_retired_first) in [("a", true), ("b", false)] {
        let (listing, stored) = end_and_hold(store, name).await;
        let retire = store.retire(&listing, Format::FIRST, stored.head, past);
        let released = store.release(release(&listing, &stored, past));
        let (first, second) = if is_retired_first {
            (retire, released)
        } else {
            (released, retire)
        };
        first.await.unwrap();
        let outdated = Records {
            game: b"other".into(),
            ..stored.clone()
        };
        store
            .release(release(&listing, &outdated, past))
            .await
            .unwrap();
        store.hold(&held(name), stored.head).await.unwrap();
        store.let_go(&listing.entry).await.unwrap();
        assert_eq!(leaving(store, name).await, []);

        second.await.unwrap();
        assert_eq!(records(store, name).await, Some(stored.clone()));
        assert_eq!(
            leaving(store, name).await,
            std::slice::from_ref(&listing.entry)
        );
        store.let_go(&listing.entry).await.unwrap();
        assert_eq!(records(store, name).await, None);
    }
    assert_eq!(claim_all(store, 9).await, (vec![], 0));
}

async fn a_leaving_game_can_be_held_again_and_its_id_stays_taken(store: &dyn Store) {
    let (past, later) = (store.now().earlier_by(HOUR), store.now() + HOUR);
    let (listing, stored) = &end_and_hold(store, "g").await;
    store
        .retire(listing, Format::FIRST, stored.head, past)
        .await
        .unwrap();
    for (until, is_taken) in [(past, false), (later, true)] {
        let id_taken_until = Some(until);
        store
            .release(Release {
                id_taken_until,
                ..release(listing, stored, past)
            })
            .await
            .unwrap();
        assert_eq!(store.is_id_taken(&id("g")).await, Ok(is_taken));

        store
            .hold_again(&listing.entry, Format::FIRST)
            .await
            .unwrap();
        store.let_go(&listing.entry).await.unwrap();
        assert_eq!(leaving(store, "g").await, []);
        assert_eq!(
            store.held(store.partition_of(&id("g")), 9).await,
            Ok(vec![held("g")])
        );
        assert_eq!(records(store, "g").await.as_ref(), Some(stored));
    }
    assert_eq!(store.is_id_taken(&id("other")).await, Ok(false));
}

async fn a_held_entry_is_leased_postponed_and_dropped_only_as_found(store: &dyn Store) {
    let (_, stored) = end_and_hold(store, "g").await;
    assert_eq!(claim_all(store, 0).await, (vec![], 1));
    assert_eq!(claim_all(store, 9).await, (vec![held("g")], 1));
    assert_eq!(claim_all(store, 9).await, (vec![], 1));
    store.postpone_held(&held("g"), Time(1)).await.unwrap();
    store.drop_held(&held("g"), None).await.unwrap();
    assert_eq!(claim_all(store, 9).await, (vec![held("g")], 1));
    store
        .drop_held(&held("g"), Some(stored.head))
        .await
        .unwrap();
    store.postpone_held(&held("g"), Time(1)).await.unwrap();
    assert_eq!(claim_all(store, 9).await, (vec![], 0));
}

async fn a_game_is_renamed_only_when_nothing_is_under_way_with_its_old_names(store: &dyn Store) {
    let (old_listing, old_records) = &end_and_hold(store, "g").await;
    let pseudonym = PlayerId::pseudonym(7);
    let listing = &Listing::for_one(&old_listing.entry, &pseudonym);
    let rename = Rename {
        old_records,
        old_listing,
        game: b"renamed",
        state: b"reseated",
        listing,
    };
    assert_eq!(store.rename(rename).await, Ok(Renamed::Unpublished));
    let expiry = store.now() + HOUR;
    store
        .retire(old_listing, Format::FIRST, old_records.head, expiry)
        .await
        .unwrap();
    assert_eq!(store.rename(rename).await, Ok(Renamed::Unarchived));
    store
        .release(release(old_listing, old_records, expiry))
        .await
        .unwrap();

    assert_eq!(store.rename(rename).await, Ok(Renamed::Done));
    let outdated = Rename {
        game: b"other",
        ..rename
    };
    assert_eq!(store.rename(outdated).await, Ok(Renamed::Conflict));
    let Records { game, state, .. } = records(store, "g").await.unwrap();
    assert_eq!((&game[..], &state[..]), (&b"renamed"[..], &b"reseated"[..]));
}

async fn an_unfinished_erasure_keeps_its_pseudonym(store: &dyn Store) {
    let [first, second] = [1, 2].map(PlayerId::pseudonym);
    for proposed in [&first, &second] {
        assert_eq!(
            store.pseudonym_for(&player(), proposed).await,
            Ok(first.clone())
        );
    }
    store.forget_pseudonym(&player()).await.unwrap();
    assert_eq!(store.pseudonym_for(&player(), &second).await, Ok(second));
}
