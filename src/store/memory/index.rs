use std::collections::hash_map::Entry::Occupied;
use std::ops::Bound;
use std::time::Duration;

use async_trait::async_trait;

use super::{Data, MemoryStore};
use crate::store::index::ORPHAN_AGE;
use crate::store::{Entry, Games, Index, Indexed, Listing, Owner, Scope, StoreResult, Topic};
use crate::table::Time;

impl Data {
    /// True if any was missing.
    fn add_entries(&mut self, listing: &Listing, scopes: &[Scope]) -> bool {
        let mut was_missing = false;
        for owner in listing.owners() {
            for &scope in scopes {
                let entries = self.indexes.entry((owner.clone(), scope)).or_default();
                was_missing |= entries.insert(listing.entry.clone());
            }
        }
        was_missing
    }

    fn note_late(&mut self, listing: &Listing, unless_since: Time, now: Time) {
        for owner in listing.owners() {
            let late = self.late_entries.entry(owner).or_default();
            if late.time_of(&listing.entry) < Some(unless_since) {
                let last = late.after(Time(0)).next_back().map(|&(time, _)| time);
                let time = now.max(last.unwrap_or_default() + Duration::from_micros(1));
                late.set(listing.entry.clone(), time);
            }
        }
    }

    fn remove_all_entries(&mut self, listing: &Listing) {
        for scope in Scope::BOTH {
            self.remove_entries(listing, scope);
        }
        for owner in listing.owners() {
            if let Occupied(mut late) = self.late_entries.entry(owner) {
                late.get_mut().remove(&listing.entry);
                if late.get().count() == 0 {
                    late.remove();
                }
            }
        }
    }

    fn remove_entries(&mut self, listing: &Listing, scope: Scope) {
        for key in listing.owners().map(|owner| (owner, scope)) {
            let Some(entries) = self.indexes.get_mut(&key) else {
                continue;
            };
            entries.remove(&listing.entry);
            if entries.is_empty() {
                self.indexes.remove(&key);
            }
        }
    }
}

#[async_trait]
impl Index for MemoryStore {
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Indexed> {
        let mut data = self.data.lock();
        data.schedule
            .listings
            .set(listing.text(), listing.entry.create_time + ORPHAN_AGE);
        data.add_entries(listing, &Scope::BOTH);
        Ok(Indexed::Wholly)
    }

    async fn restore_entries(
        &self,
        listing: &Listing,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let (mut data, now) = (self.data.lock(), self.now());
        let was_missing = data.add_entries(listing, scopes);
        if let Some(since) = was_missing.then_some(now).or(replaced) {
            data.note_late(listing, since, now);
        }
        Ok(was_missing)
    }

    /// The indexes lie with their games, so no listing is ever marked.
    async fn check_again_later(&self, _: &Listing) -> StoreResult<()> {
        Ok(())
    }

    async fn mark_indexed(&self, _: &Listing) -> StoreResult<()> {
        Ok(())
    }

    async fn remove_from_running(&self, listing: &Listing) -> StoreResult<()> {
        self.data.lock().remove_entries(listing, Scope::Running);
        Ok(())
    }

    async fn remove_listing(&self, listing: &Listing) -> StoreResult<()> {
        let mut data = self.data.lock();
        data.remove_all_entries(listing);
        data.schedule.listings.remove(&listing.text());
        Ok(())
    }

    async fn page(
        &self,
        owner: &Owner,
        scope: Scope,
        before: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let data = self.data.lock();
        let older = (
            Bound::Unbounded,
            before.map_or(Bound::Unbounded, Bound::Excluded),
        );
        let entries = data.indexes.get(&(owner.clone(), scope)).into_iter();
        Ok(entries
            .flat_map(|entries| entries.range(older).rev())
            .take(limit)
            .cloned()
            .collect())
    }

    async fn entries_after(
        &self,
        owner: &Owner,
        after: &Entry,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let data = self.data.lock();
        let entries = data.indexes.get(&(owner.clone(), Scope::All)).into_iter();
        let newer = entries.flat_map(|all| all.range((Bound::Excluded(after), Bound::Unbounded)));
        Ok(newer.take(limit).cloned().collect())
    }

    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>> {
        let data = self.data.lock();
        let late = data.late_entries.get(owner).into_iter();
        let later = late.flat_map(|late| late.after(after));
        Ok(later.take(limit).cloned().collect())
    }

    async fn announce(&self, listing: &Listing) -> StoreResult<()> {
        for owner in listing.owners() {
            self.publish(Topic::List(owner), listing.entry.to_string().as_bytes());
        }
        Ok(())
    }
}
