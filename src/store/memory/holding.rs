use async_trait::async_trait;

use super::MemoryStore;
use crate::codec::stored;
use crate::store::holding::HOLD_LEASE;
use crate::store::{Entry, Games, Held, Holding, Release, Rescued, StoreResult};
use crate::table::{GameId, Head, Time};
use crate::vocabulary::Format;

#[async_trait]
impl Holding for MemoryStore {
    async fn hold(&self, Held { id, format }: &Held, head: Head) -> StoreResult<()> {
        let data = &mut *self.data.lock();
        let game = data.games.get(id);
        let is_unarchived = game.is_some_and(|game| game.records.head == head && !game.is_archived);
        let is_retired = data.schedule.is_retired(id, *format);
        let held = data.schedule.held(*format);
        if is_unarchived && !is_retired && held.time_of(id).is_none() {
            held.set(id.clone(), self.now());
        }
        Ok(())
    }

    /// This store's one replica holds every game or none, so there are no others to look for.
    async fn rescue(&self, _: usize) -> StoreResult<Rescued> {
        let mut data = self.data.lock();
        let counts =
            stored::known_formats().map(|format| data.schedule.held(format).count() as u64);
        Ok(Rescued {
            backlog: counts.sum(),
            has_more: false,
        })
    }

    async fn held(&self, _: usize, most: usize) -> StoreResult<Vec<Held>> {
        let (mut found, mut data) = (Vec::new(), self.data.lock());
        for format in stored::known_formats() {
            let ids = data.schedule.held(format).due_by(Time(u64::MAX)).take(most);
            found.extend(ids.cloned().map(|id| Held { id, format }));
        }
        Ok(found)
    }

    async fn claim_held(&self, _: usize, most: usize) -> StoreResult<Vec<Held>> {
        let (mut claimed, mut data) = (Vec::new(), self.data.lock());
        for format in stored::known_formats() {
            let ids = data
                .schedule
                .held(format)
                .lease(self.now(), HOLD_LEASE, most);
            claimed.extend(ids.into_iter().map(|id| Held { id, format }));
        }
        Ok(claimed)
    }

    async fn postpone_held(&self, Held { id, format }: &Held, until: Time) -> StoreResult<()> {
        let mut data = self.data.lock();
        let held = data.schedule.held(*format);
        if held.remove(id) {
            held.set(id.clone(), until);
        }
        Ok(())
    }

    async fn drop_held(&self, Held { id, format }: &Held, found: Option<Head>) -> StoreResult<()> {
        let mut data = self.data.lock();
        if data.games.get(id).map(|game| game.records.head) == found {
            data.schedule.held(*format).remove(id);
        }
        Ok(())
    }

    async fn release(&self, release: Release<'_>) -> StoreResult<()> {
        let Release {
            listing,
            records,
            expiry,
            id_taken_until,
        } = release;
        let (id, data) = (&listing.entry.id, &mut *self.data.lock());
        let Some(game) = data.games.get_mut(id) else {
            return Ok(());
        };
        if game.records == *records && data.schedule.held(records.format).remove(id) {
            game.is_archived = true;
            if let Some(until) = id_taken_until {
                data.schedule.taken_ids.set(id.clone(), until);
            }
            if data.schedule.is_retired(id, records.format) {
                data.schedule.schedule_departure(listing, expiry);
            }
        }
        Ok(())
    }

    async fn leaving(&self, _: usize, most: usize) -> StoreResult<Vec<Entry>> {
        let leaving = &self.data.lock().schedule.leaving;
        Ok(leaving.due_by(self.now()).take(most).cloned().collect())
    }

    async fn let_go(&self, entry: &Entry) -> StoreResult<()> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        if let Some(listing) = data.schedule.take_leaving(entry, now) {
            data.schedule.listings.set(listing, now);
            data.games.remove(&entry.id);
        }
        Ok(())
    }

    async fn hold_again(&self, entry: &Entry, format: Format) -> StoreResult<()> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        if data.schedule.take_leaving(entry, now).is_some()
            && let Some(game) = data.games.get_mut(&entry.id)
        {
            game.is_archived = false;
            data.schedule.held(format).set(entry.id.clone(), now);
        }
        Ok(())
    }

    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool> {
        let until = self.data.lock().schedule.taken_ids.time_of(id);
        Ok(until.is_some_and(|until| self.now() < until))
    }
}
