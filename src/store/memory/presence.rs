use async_trait::async_trait;

use super::MemoryStore;
use crate::store::{
    AttendanceWrite, AttendanceWritten, Entry, GameRecords, JobKind, LEASE, LeaseChange, LeaseUse,
    PRESENCE_LEASE, Presence, StoreResult, Topic,
};
use crate::table::LeaseId;

#[async_trait]
impl Presence for MemoryStore {
    async fn write_attendance(&self, write: AttendanceWrite<'_>) -> StoreResult<AttendanceWritten> {
        let (entry, data) = (write.entry, &mut *self.data.lock());
        let game = data.games.get_mut(&entry.id);
        let game = game.filter(|game| game.records.head == write.head);
        let Some(game) = game.filter(|game| game.attendance == write.old) else {
            return Ok(AttendanceWritten::Conflict);
        };
        if let Some((lease, lease_use)) = write.lease {
            match (lease_use, data.lease_counts.get_mut(&lease)) {
                (LeaseUse::Lapsed, _) => {}
                (_, Some(writes)) => *writes += 1,
                (_, None) => return Ok(AttendanceWritten::Lapsed),
            }
            match lease_use {
                LeaseUse::HasStreams => data.games_under.insert((lease, entry.clone())),
                _ => data.games_under.remove(&(lease, entry.clone())),
            };
        }
        game.attendance = write.new.into();
        self.apply_edits(data, write.edits);
        if let Some(notice) = write.notice {
            self.publish(Topic::Game(entry.id.clone()), notice);
        }
        Ok(AttendanceWritten::Done)
    }

    async fn change_lease(
        &self,
        _: usize,
        lease: LeaseId,
        change: LeaseChange,
    ) -> StoreResult<Option<u64>> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        let queue = data
            .queues
            .entry(JobKind::PresenceLease.queue())
            .or_default();
        let (counts, item) = (&mut data.lease_counts, lease.to_string());
        match change {
            LeaseChange::Open => _ = counts.insert(lease, 0),
            LeaseChange::Revoke if queue.time_of(&item) <= Some(now + LEASE) => {
                _ = counts.remove(&lease)
            }
            LeaseChange::Revoke | LeaseChange::Renew => {}
        }
        if change != LeaseChange::Revoke && counts.contains_key(&lease) {
            queue.set(item, now + PRESENCE_LEASE);
        }
        Ok(counts.get(&lease).copied())
    }

    async fn games_under(
        &self,
        _: usize,
        lease: LeaseId,
        from: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let least = Entry::just_before(Default::default(), Default::default());
        let (start, data) = (from.cloned().unwrap_or(least), self.data.lock());
        let onward = data.games_under.range((lease, start)..).take(limit);
        let own = onward.take_while(|(each, _)| *each == lease);
        Ok(own.map(|(_, entry)| entry.clone()).collect())
    }

    async fn forget_game_under(&self, lease: LeaseId, entry: &Entry) -> StoreResult<()> {
        self.data.lock().games_under.remove(&(lease, entry.clone()));
        Ok(())
    }
}
