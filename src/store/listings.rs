//! Changes to all the indexes that have one game. They may lie on different shards, so each is a
//! write of its own.

use futures_util::future::join_all;

use super::{
    Entry, INDEX_CHECK_DELAY, Listing, ORPHAN_AGE, Owner, Scope, Store, StoreError, StoreResult,
};
use crate::table::Time;

impl dyn Store + '_ {
    /// Adds the listing to both scopes, and queues its removal in case the create never comes. If its
    /// entries may yet prove to be missing, it gives the time at which to look for them.
    pub async fn add_listing(&self, listing: &Listing) -> StoreResult<Option<Time>> {
        let created = listing.entry.create_time;
        self.queue_unlisting(listing, created + ORPHAN_AGE).await?;
        let indexes = listing
            .owners()
            .flat_map(|owner| Scope::BOTH.map(|scope| (owner.clone(), scope)));
        let add = async |(owner, scope)| self.add_entry(&owner, scope, &listing.entry).await;
        // Even on one shard, a failover can come between the entries and the game.
        let may_be_lost = self.is_sharded() || self.waits_for_replicas();
        match try_all(indexes.map(add)).await {
            Ok(()) if may_be_lost => Ok(Some(created + INDEX_CHECK_DELAY)),
            Err(StoreError::Unavailable { .. }) if self.is_sharded() => Ok(Some(created)),
            added => added.map(|()| None),
        }
    }

    /// Makes the listing's entries as safe as an acknowledged commit. True if any was missing, or
    /// may be so new that a failover could still lose it.
    ///
    /// A follower may have searched past such an entry, so it is also noted as late. So is any entry
    /// that has not been since `replaced`, the time of its game's latest replacement.
    pub async fn restore_entries(
        &self,
        listing: &Listing,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let restore = |owner| self.restore_entry(owner, &listing.entry, scopes, replaced);
        let are_in_doubt: Vec<bool> = try_all(listing.owners().map(restore)).await?;
        Ok(are_in_doubt.contains(&true))
    }

    /// For [`Scope::All`], it removes the running and the late entries too.
    pub async fn remove_entries(&self, listing: &Listing, scope: Scope) -> StoreResult<()> {
        let remove = async |owner| self.remove_entry(&owner, scope, &listing.entry).await;
        try_all(listing.owners().map(remove)).await
    }

    /// Tells the followers of the listing's owners that its game exists.
    pub async fn announce(&self, listing: &Listing) -> StoreResult<()> {
        let announce = async |owner| self.announce_entry(&owner, &listing.entry).await;
        try_all(listing.owners().map(announce)).await
    }

    async fn restore_entry(
        &self,
        owner: Owner,
        entry: &Entry,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let is_listed = self.secure_entries(&owner, entry, scopes, false).await?;
        if !is_listed {
            // After a crash the next try would find the entry, and so could not tell that it was late.
            self.note_late(&owner, entry, None).await?;
            self.secure_entries(&owner, entry, scopes, true).await?;
        }
        let is_new = self.now() < entry.create_time + INDEX_CHECK_DELAY;
        let is_in_doubt = !is_listed || is_new || self.may_have_just_woken(&owner);
        if is_in_doubt {
            self.note_late(&owner, entry, None).await?;
        } else if replaced.is_some() {
            self.note_late(&owner, entry, replaced).await?;
        }
        Ok(is_in_doubt)
    }

    /// Whether the index of each scope then has the entry.
    async fn secure_entries(
        &self,
        owner: &Owner,
        entry: &Entry,
        scopes: &[Scope],
        may_add: bool,
    ) -> StoreResult<bool> {
        let secure = |&scope| self.secure_entry(owner, scope, entry, may_add);
        let are_listed: Vec<bool> = try_all(scopes.iter().map(secure)).await?;
        Ok(!are_listed.contains(&false))
    }
}

/// Unlike `try_join_all`, it runs each to its end, so that one sick shard stops no other's edit.
pub(super) async fn try_all<T, All: FromIterator<T>>(
    edits: impl IntoIterator<Item = impl Future<Output = StoreResult<T>>>,
) -> StoreResult<All> {
    join_all(edits).await.into_iter().collect()
}
