use super::*;
use crate::table::Group;

contract!(
    an_entry_is_late_if_it_was_missing_or_its_game_has_a_new_player,
    a_group_has_an_index_apart_from_a_player_of_the_same_name,
);

async fn an_entry_is_late_if_it_was_missing_or_its_game_has_a_new_player(store: &dyn Store) {
    let owner = &Owner::Player(player());
    let late_after = async |time| store.late_entries(owner, time, 9).await.unwrap();
    let replaced = create(store, "replaced", store.now() + HOUR).await;
    let missing = listing(store, "missing");
    assert_eq!(late_after(Time(0)).await, []);

    let restore = async |listing, time| store.restore_entries(listing, &Scope::BOTH, time).await;
    restore(&replaced, Some(store.now())).await.unwrap();
    assert_eq!(restore(&missing, None).await, Ok(true));
    let notes = late_after(Time(0)).await;
    assert!((notes.iter().map(|(_, entry)| entry)).eq([&replaced.entry, &missing.entry]));
    assert_eq!(late_after(notes[0].0).await, notes[1..]);
    let listed = store
        .entries(owner, Scope::Running, Span::Before(None), 9)
        .await
        .unwrap();
    assert!(listed.contains(&missing.entry));

    store.remove_entries(&replaced, Scope::All).await.unwrap();
    assert_eq!(late_after(Time(0)).await, notes[1..]);
}

async fn a_group_has_an_index_apart_from_a_player_of_the_same_name(store: &dyn Store) {
    let mut listing = listing(store, "g");
    listing.group = Group::new("club").ok();
    store.add_listing(&listing).await.unwrap();
    let start = Entry::just_before(Time(0), Default::default());
    let entries = async |owner| {
        store
            .entries(owner, Scope::All, Span::After(&start), 9)
            .await
    };
    let group = &Owner::Group(listing.group.clone().unwrap());
    assert_eq!(entries(group).await, Ok(vec![listing.entry.clone()]));
    let namesake = &Owner::Player(PlayerId::new("club").unwrap());
    assert_eq!(entries(namesake).await, Ok(vec![]));
    store.remove_entries(&listing, Scope::All).await.unwrap();
    assert_eq!(entries(group).await, Ok(vec![]));
}
