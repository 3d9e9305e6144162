use std::collections::hash_map::Entry::Occupied;
use std::ops::Bound;
use std::time::Duration;

use async_trait::async_trait;

use super::{Data, MemoryStore};
use crate::store::{
    Entry, GameRecords, Indexes, JobKind, Listing, ORPHAN_AGE, Owner, Scope, Span, StoreResult,
    Topic,
};
use crate::table::{PlayerId, Time};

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
                let last = late.iter().next_back().map(|&(time, _)| time);
                let time = now.max(last.unwrap_or_default() + Duration::from_micros(1));
                late.set(listing.entry.clone(), time);
            }
        }
    }
}

#[async_trait]
impl Indexes for MemoryStore {
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Option<Time>> {
        let (orphaned, mut data) = (listing.entry.create_time + ORPHAN_AGE, self.data.lock());
        data.queue(JobKind::Unlisting.queue())
            .set(listing.to_string(), orphaned);
        data.add_entries(listing, &Scope::BOTH);
        Ok(None)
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

    async fn add_entry(&self, player: &PlayerId, entry: &Entry) -> StoreResult<()> {
        let listing = Listing::for_one(entry, player);
        self.data.lock().add_entries(&listing, &[Scope::All]);
        Ok(())
    }

    async fn remove_entries(&self, listing: &Listing, scope: Scope) -> StoreResult<()> {
        let mut data = self.data.lock();
        for owner in listing.owners() {
            for scope in [scope, Scope::Running] {
                if let Occupied(mut index) = data.indexes.entry((owner.clone(), scope))
                    && index.get_mut().remove(&listing.entry)
                    && index.get().is_empty()
                {
                    index.remove();
                }
            }
            if let (Scope::All, Occupied(mut late)) = (scope, data.late_entries.entry(owner))
                && late.get_mut().remove(&listing.entry)
                && late.get().count() == 0
            {
                late.remove();
            }
        }
        Ok(())
    }

    async fn entries(
        &self,
        owner: &Owner,
        scope: Scope,
        span: Span<'_>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let data = self.data.lock();
        let Some(index) = data.indexes.get(&(owner.clone(), scope)) else {
            return Ok(Vec::new());
        };
        let entries: &mut dyn Iterator<Item = &Entry> = match span {
            Span::Before(None) => &mut index.iter().rev(),
            Span::Before(Some(entry)) => &mut index.range(..entry).rev(),
            Span::After(entry) => &mut index.range((Bound::Excluded(entry), Bound::Unbounded)),
        };
        Ok(entries.take(limit).cloned().collect())
    }

    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>> {
        let data = self.data.lock();
        let late = data.late_entries.get(owner).into_iter();
        let later = late.flat_map(|late| late.iter().filter(|(noted, _)| *noted > after));
        Ok(later.take(limit).cloned().collect())
    }

    async fn announce(&self, listing: &Listing) -> StoreResult<()> {
        for owner in listing.owners() {
            self.publish(Topic::List(owner), listing.entry.to_string().as_bytes());
        }
        Ok(())
    }
}
