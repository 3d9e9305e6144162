use async_trait::async_trait;

use super::MemoryStore;
use crate::store::{
    Attended, Attending, Entry, Games, Guest, Noted, PRESENCE_LEASE, Queue, Rewrite, StoreResult,
    Topic,
};
use crate::table::{GameId, LeaseId};

#[async_trait]
impl Attending for MemoryStore {
    async fn load_attended(&self, id: &GameId) -> StoreResult<Attended> {
        let data = self.data.lock();
        let game = data.games.get(id);
        Ok(Attended {
            now: self.now(),
            records: game.map(|game| game.records.clone()),
            attendance: game.map(|game| game.attendance.clone()).unwrap_or_default(),
        })
    }

    async fn rewrite_attendance(&self, rewrite: Rewrite<'_>) -> StoreResult<Noted> {
        let (entry, data) = (rewrite.entry, &mut *self.data.lock());
        let game = data.games.get_mut(&entry.id);
        let game = game.filter(|game| game.records.head == rewrite.head);
        let Some(game) = game.filter(|game| game.attendance == rewrite.old) else {
            return Ok(Noted::Conflict);
        };
        if let Some((host, guest)) = rewrite.guest {
            match (guest, data.schedule.leases.get_mut(&host)) {
                (Guest::Released, _) => {}
                (_, Some(rewrites)) => *rewrites += 1,
                (_, None) => return Ok(Noted::Lapsed),
            }
            let guests = data.guests.entry(host).or_default();
            match guest {
                Guest::Staying => guests.insert(entry.clone()),
                Guest::Leaving | Guest::Released => guests.remove(entry),
            };
        }
        game.attendance = rewrite.new.into();
        let checks = data.schedule.queue(Queue::checks(rewrite.format));
        match rewrite.next_check {
            Some(time) => checks.set(entry.id.clone(), time),
            None => _ = checks.remove(&entry.id),
        }
        self.post(data, entry, rewrite.mail);
        if !rewrite.notice.is_empty() {
            self.publish(Topic::Game(entry.id.clone()), rewrite.notice);
        }
        Ok(Noted::Done)
    }

    async fn open_lease(&self, partition: usize, host: LeaseId) -> StoreResult<()> {
        self.data.lock().schedule.leases.insert(host, 0);
        self.renew_lease(partition, host).await.map(drop)
    }

    async fn renew_lease(&self, _: usize, host: LeaseId) -> StoreResult<Option<u64>> {
        let schedule = &mut self.data.lock().schedule;
        let rewrites = schedule.leases.get(&host).copied();
        if rewrites.is_some() {
            schedule.hosts.set(host, self.now() + PRESENCE_LEASE);
        }
        Ok(rewrites)
    }

    async fn guests(&self, _: usize, host: LeaseId, most: usize) -> StoreResult<Vec<Entry>> {
        let data = self.data.lock();
        let guests = data.guests.get(&host).into_iter().flatten();
        Ok(guests.take(most).cloned().collect())
    }

    async fn is_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<bool> {
        let guests = &self.data.lock().guests;
        Ok(guests.get(&host).is_some_and(|all| all.contains(entry)))
    }

    async fn forget_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<()> {
        if let Some(guests) = self.data.lock().guests.get_mut(&host) {
            guests.remove(entry);
        }
        Ok(())
    }

    async fn forget_host(&self, _: usize, host: LeaseId) -> StoreResult<()> {
        let mut data = self.data.lock();
        data.guests.remove(&host);
        data.schedule.hosts.remove(&host);
        Ok(())
    }
}
