//! The listings of a player that wait in queues, and so may be in no index.

use futures_util::future::try_join_all;

use crate::store::JobKind::{self, ArchivedUnlisting, Indexing, Unlisting};
use crate::store::{
    Item, LEASE, LONGEST_BACKOFF, Listing, ORPHAN_AGE, Peek, QueueChange, Scope, Store, StoreResult,
};
use crate::table::{PlayerId, Time};

const LISTINGS_A_READ: usize = 128;

pub(super) async fn unindexed(store: &dyn Store, player: &PlayerId) -> StoreResult<Vec<Listing>> {
    due_by(store, Indexing, Time::NEVER, player).await
}

/// Those that are soon to be removed, which takes in those of games that have expired or never came.
pub(super) async fn expiring(store: &dyn Store, player: &PlayerId) -> StoreResult<Vec<Listing>> {
    let soon = store.now() + ORPHAN_AGE.max(LONGEST_BACKOFF) + LEASE;
    let archived = due_by(store, ArchivedUnlisting, soon, player).await?;
    Ok([archived, due_by(store, Unlisting, soon, player).await?].concat())
}

/// From the indexes, and then from every queue.
pub(super) async fn remove(store: &dyn Store, listing: &Listing) -> StoreResult<()> {
    store.remove_entries(listing, Scope::All).await?;
    let kinds = [ArchivedUnlisting, Unlisting, Indexing];
    let edits = kinds.map(|kind| kind.queue().edit(listing, QueueChange::Remove));
    let partition = store.partition_of(&listing.entry.id);
    store.edit_queues(partition, &edits, None).await
}

/// It pages by time, since sweeps remove jobs meanwhile. A page that ends among equal times is followed by
/// one that begins with all of them.
async fn due_by(
    store: &dyn Store,
    kind: JobKind,
    to: Time,
    player: &PlayerId,
) -> StoreResult<Vec<Listing>> {
    let search = async |partition| {
        let (mut found, mut from, mut limit) = (Vec::new(), Time(0), LISTINGS_A_READ);
        loop {
            let peek = Peek::Between { from, to, limit };
            let page = store.peek(partition, kind.queue(), peek).await?;
            let listings = page.iter().filter_map(|(job, _)| Listing::parse(&job.item));
            found.extend(listings.filter(|listing| listing.players.contains(player)));
            match page.get(limit - 1) {
                None => return StoreResult::Ok(found),
                Some(&(_, last)) if last == from => limit *= 2,
                Some(&(_, last)) => (from, limit) = (last, LISTINGS_A_READ),
            }
        }
    };
    let searches = (0..store.partitions()).map(search);
    Ok(try_join_all(searches).await?.concat())
}
