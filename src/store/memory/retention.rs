use async_trait::async_trait;

use super::{Data, MemoryStore};
use crate::store::retention::REMOVAL_GRACE;
use crate::store::{Archived, Ended, Entry, GameRecords, JobKind, Listing, Retention, StoreResult};
use crate::table::{GameId, Time};
use crate::vocabulary::Format;

impl Data {
    fn expire_at(&mut self, listing: &Listing, expiry: Time, kind: JobKind) {
        self.expiries.set(listing.entry.id.clone(), expiry);
        self.queue(kind.queue()).set(listing.to_string(), expiry);
    }

    fn queue_removal(&mut self, listing: &Listing, expiry: Time) {
        let removals = self.queue(JobKind::Removal.queue());
        removals.set(listing.entry.to_string(), expiry);
        self.expire_at(listing, expiry + REMOVAL_GRACE, JobKind::ArchivedUnlisting);
    }
}

#[async_trait]
impl Retention for MemoryStore {
    async fn retire(&self, game: Ended<'_>, expiry: Time) -> StoreResult<()> {
        let (id, data) = (&game.listing.entry.id, &mut *self.data.lock());
        let [outbox, held] =
            [JobKind::Result, JobKind::Archiving].map(|it| it.queue_in(game.format));
        let is_at_head = data.is_at((id, Some((game.format, game.head))));
        if is_at_head && data.queue(outbox).remove(&id.to_string()) && !data.has_job(held, id) {
            match data.games[id].is_archived {
                true => data.queue_removal(game.listing, expiry),
                false => data.expire_at(game.listing, expiry, JobKind::Unlisting),
            }
        }
        Ok(())
    }

    async fn hold(&self, game: Ended<'_>) -> StoreResult<()> {
        let (id, data) = (&game.listing.entry.id, &mut *self.data.lock());
        let [outbox, held] =
            [JobKind::Result, JobKind::Archiving].map(|it| it.queue_in(game.format));
        let is_unarchived =
            data.is_at((id, Some((game.format, game.head)))) && !data.games[id].is_archived;
        if is_unarchived && data.has_job(outbox, id) && !data.has_job(held, id) {
            data.queue(held).set(id.to_string(), self.now());
        }
        Ok(())
    }

    /// This store's one replica holds every game or none.
    async fn hold_expiring(&self, _: &Entry, _: &str) -> StoreResult<bool> {
        Ok(false)
    }

    async fn mark_archived(&self, game: Archived<'_>) -> StoreResult<()> {
        let (id, data) = (&game.listing.entry.id, &mut *self.data.lock());
        let format = game.records.format;
        let [outbox, held] = [JobKind::Result, JobKind::Archiving].map(|it| it.queue_in(format));
        let is_same = data.games.get(id).map(|stored| &stored.records) == Some(game.records);
        if is_same && data.queue(held).remove(&id.to_string()) {
            data.games
                .entry(id.clone())
                .and_modify(|stored| stored.is_archived = true);
            if let Some(until) = game.id_taken_until {
                data.taken_ids.set(id.clone(), until);
            }
            if !data.has_job(outbox, id) {
                data.queue_removal(game.listing, game.expiry);
            }
        }
        Ok(())
    }

    async fn settle_removal(&self, entry: &Entry, hold_in: Option<Format>) -> StoreResult<()> {
        let (now, item, data) = (self.now(), entry.to_string(), &mut *self.data.lock());
        let is_due = data.queue(JobKind::Removal.queue()).remove(&item);
        let listings = data.queue(JobKind::ArchivedUnlisting.queue());
        let listing = listings
            .first_from(&item)
            .filter(|it| is_due && it.starts_with(&item));
        let Some(listing) = listing.cloned() else {
            return Ok(());
        };
        if let Some(format) = hold_in {
            listings.remove(&listing);
            data.queue(JobKind::Archiving.queue_in(format))
                .set(entry.id.to_string(), now);
            data.games
                .entry(entry.id.clone())
                .and_modify(|stored| stored.is_archived = false);
        } else {
            listings.set(listing, now);
            data.games.remove(&entry.id);
        }
        data.expiries.remove(&entry.id);
        Ok(())
    }

    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool> {
        let until = self.data.lock().taken_ids.time_of(id);
        Ok(until.is_some_and(|until| self.now() < until))
    }
}
