//! An ended game's way out of the store, and renaming its players.

use super::*;

contract!(
    a_retired_game_expires_and_takes_its_listing_along,
    a_held_game_is_removed_only_once_it_is_both_retired_and_archived,
    a_game_can_be_held_again_in_place_of_its_removal_and_its_id_stays_taken,
    a_game_is_renamed_only_when_nothing_is_under_way_with_its_old_names,
    an_unfinished_erasure_keeps_its_pseudonym,
);

const HELD: Queue = JobKind::Archiving.queue_in(Format::LOWEST);

fn ended(listing: &Listing) -> Ended<'_> {
    let (format, head) = (Format::LOWEST, head(3, 5));
    Ended {
        listing,
        format,
        head,
    }
}

async fn end_and_hold(store: &dyn Store, name: &str) -> (Listing, Records) {
    let listing = end(store, name).await;
    store.hold(ended(&listing)).await.unwrap();
    (listing, records(store, name).await.unwrap())
}

async fn records(store: &dyn Store, name: &str) -> Option<Records> {
    store.load(&id(name), None).await.unwrap().records
}

fn archived<'a>(listing: &'a Listing, records: &'a Records, expiry: Time) -> Archived<'a> {
    Archived {
        listing,
        records,
        expiry,
        id_taken_until: None,
    }
}

async fn a_retired_game_expires_and_takes_its_listing_along(store: &dyn Store) {
    let (kept, listing) = (end(store, "kept").await, end(store, "g").await);
    let owner = &Owner::Player(player());
    let page = async |scope, before| store.entries(owner, scope, Span::Before(before), 9).await;
    let both = vec![listing.entry.clone(), kept.entry.clone()];
    store
        .remove_entries(&listing, Scope::Running)
        .await
        .unwrap();
    assert_eq!(page(Scope::All, None).await.unwrap(), both);
    assert_eq!(page(Scope::All, Some(&both[0])).await.unwrap(), both[1..]);
    assert_eq!(page(Scope::Running, None).await.unwrap(), both[1..]);

    let mut outdated = ended(&kept);
    outdated.head = head(3, 6);
    store.retire(outdated, store.now()).await.unwrap();
    for length in [Duration::from_millis(50), HOUR] {
        store
            .retire(ended(&listing), store.now() + length)
            .await
            .unwrap();
    }
    until("the listing falls due", async || {
        claim(store, JobKind::Unlisting.queue(), 9).await == [listing.to_string()]
    })
    .await;
    until("it expires", async || records(store, "g").await.is_none()).await;
    store.remove_entries(&listing, Scope::All).await.unwrap();
    assert_eq!(page(Scope::All, None).await.unwrap(), both[1..]);
    assert_eq!(claim(store, OUTBOX, 9).await, ["kept"]);
}

async fn a_held_game_is_removed_only_once_it_is_both_retired_and_archived(store: &dyn Store) {
    let (past, removals) = (store.now().earlier_by(HOUR), JobKind::Removal.queue());
    for (name, is_retired_first) in [("a", true), ("b", false)] {
        let (listing, stored) = &end_and_hold(store, name).await;
        let mut first = store.retire(ended(listing), past);
        let mut second = store.mark_archived(archived(listing, stored, past));
        if !is_retired_first {
            std::mem::swap(&mut first, &mut second);
        }
        first.await.unwrap();
        let mut outdated = stored.clone();
        outdated.game = b"other".into();
        store
            .mark_archived(archived(listing, &outdated, past))
            .await
            .unwrap();
        store.hold(ended(listing)).await.unwrap();
        store.settle_removal(&listing.entry, None).await.unwrap();
        assert_eq!(queued(store, name, removals).await, NONE);

        second.await.unwrap();
        assert_eq!(records(store, name).await.as_ref(), Some(stored));
        assert_eq!(
            queued(store, name, removals).await,
            [listing.entry.to_string()]
        );
        store.settle_removal(&listing.entry, None).await.unwrap();
        assert_eq!(records(store, name).await, None);
        assert_eq!(queued(store, name, HELD).await, NONE);
    }
}

async fn a_game_can_be_held_again_in_place_of_its_removal_and_its_id_stays_taken(
    store: &dyn Store,
) {
    let (past, later) = (store.now().earlier_by(HOUR), store.now() + HOUR);
    let (listing, stored) = &end_and_hold(store, "g").await;
    store.retire(ended(listing), past).await.unwrap();
    for (until, is_taken) in [(past, false), (later, true)] {
        let mut archived = archived(listing, stored, past);
        archived.id_taken_until = Some(until);
        store.mark_archived(archived).await.unwrap();
        assert_eq!(store.is_id_taken(&id("g")).await, Ok(is_taken));

        for hold_in in [Some(Format::LOWEST), None] {
            store.settle_removal(&listing.entry, hold_in).await.unwrap();
        }
        assert_eq!(queued(store, "g", JobKind::Removal.queue()).await, NONE);
        assert_eq!(queued(store, "g", HELD).await, ["g"]);
        assert_eq!(records(store, "g").await.as_ref(), Some(stored));
    }
    assert_eq!(store.is_id_taken(&id("other")).await, Ok(false));
}

async fn a_game_is_renamed_only_when_nothing_is_under_way_with_its_old_names(store: &dyn Store) {
    let (old_listing, old_records) = &end_and_hold(store, "g").await;
    let listing = &Listing::for_one(&old_listing.entry, &PlayerId::pseudonym(7));
    let (game, state, later) = (b"renamed", b"reseated", store.now() + HOUR);
    let mut rename = Rename {
        old_records,
        old_listing,
        game,
        state,
        listing,
    };
    assert_eq!(store.rename(rename).await, Ok(Renamed::Unpublished));
    store.retire(ended(old_listing), later).await.unwrap();
    assert_eq!(store.rename(rename).await, Ok(Renamed::Unarchived));
    store
        .mark_archived(archived(old_listing, old_records, later))
        .await
        .unwrap();

    let (partition, indexing) = (store.partition_of(&id("g")), JobKind::Indexing.queue());
    for (due, renamed) in [
        (store.now() + LEASE / 2, Renamed::Unindexed),
        (later, Renamed::Done),
    ] {
        let edits = [indexing.edit(old_listing, Add(due))];
        store.edit_queues(partition, &edits, None).await.unwrap();
        assert_eq!(store.rename(rename).await, Ok(renamed));
    }
    assert_eq!(queued(store, "g", indexing).await, [listing.to_string()]);
    rename.game = b"other";
    assert_eq!(store.rename(rename).await, Ok(Renamed::Conflict));
    let stored = records(store, "g").await.unwrap();
    assert_eq!((&*stored.game, &*stored.state), (&game[..], &state[..]));

    (rename.old_records, rename.old_listing, rename.game) = (&stored, listing, game);
    assert_eq!(store.rename(rename).await, Ok(Renamed::Done));
    assert_eq!(queued(store, "g", indexing).await, [listing.to_string()]);
}

async fn an_unfinished_erasure_keeps_its_pseudonym(store: &dyn Store) {
    let [first, second] = [1, 2].map(PlayerId::pseudonym);
    for proposed in [&first, &second] {
        assert_eq!(
            store.pseudonym_for(&player(), proposed).await,
            Ok(first.clone())
        );
    }
    let listed = create(store, "g", Time(0)).await;
    assert_eq!(store.finish_erasure(&player()).await, Ok(false));
    assert_eq!(store.pseudonym_for(&player(), &second).await, Ok(first));
    store.remove_entries(&listed, Scope::All).await.unwrap();
    assert_eq!(store.finish_erasure(&player()).await, Ok(true));
    assert_eq!(store.pseudonym_for(&player(), &second).await, Ok(second));
}
