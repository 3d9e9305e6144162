use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::session::Session;
use crate::store::{
    AttendanceWrite, AttendanceWritten, Entry, JobKind, LEASE, LeaseChange, LeaseUse,
    PRESENCE_LEASE, Presence, StoreResult, Topic,
};
use crate::table::LeaseId;

impl Session<'_> {
    /// False if the writer's own lease has lapsed.
    fn use_lease(&self, lease: LeaseId, lease_use: LeaseUse, entry: &Entry) -> Result<bool> {
        let count_write = "UPDATE leases SET writes = writes + 1 WHERE id = ?";
        if lease_use != LeaseUse::Lapsed && self.execute(count_write, [lease])? == 0 {
            return Ok(false);
        }
        if lease_use == LeaseUse::HasStreams {
            self.execute(
                "INSERT OR IGNORE INTO lease_games VALUES (?, ?)",
                (lease, entry),
            )?;
        } else {
            self.forget_game_under(lease, entry)?;
        }
        Ok(true)
    }

    fn forget_game_under(&self, lease: LeaseId, entry: &Entry) -> Result<()> {
        let sql = "DELETE FROM lease_games WHERE lease = ? AND entry = ?";
        self.execute(sql, (lease, entry)).map(drop)
    }

    fn change_lease(&self, lease: LeaseId, change: LeaseChange) -> Result<Option<u64>> {
        let (queue, item) = (JobKind::PresenceLease.queue(), &lease.to_string());
        if change == LeaseChange::Open {
            self.execute("REPLACE INTO leases VALUES (?, 0)", [lease])?;
        }
        // A claim puts the lapse off by `LEASE`, so a later time shows a renewal since.
        if change == LeaseChange::Revoke && self.due(queue, item)? <= Some(self.now + LEASE) {
            self.execute("DELETE FROM leases WHERE id = ?", [lease])?;
        }
        let writes = self.value("SELECT writes FROM leases WHERE id = ?", [lease])?;
        if change != LeaseChange::Revoke && writes.is_some() {
            self.enqueue(queue, item, self.now + PRESENCE_LEASE)?;
        }
        Ok(writes)
    }
}

#[async_trait]
impl Presence for EmbeddedStore {
    async fn write_attendance(&self, write: AttendanceWrite<'_>) -> StoreResult<AttendanceWritten> {
        let AttendanceWrite { head, lease, .. } = write;
        let (entry, edits) = (write.entry.clone(), write.edits.to_vec());
        let (old, new) = (write.old.to_vec(), write.new.to_vec());
        let (notice, trail) = (write.notice.map(<[u8]>::to_vec), write.trail.to_vec());
        let writing = self.database.write(move |db| {
            let game = db.game_at(&entry.id, head)?;
            let Some(game) = game.filter(|game| game.attendance == old) else {
                return Ok(AttendanceWritten::Conflict);
            };
            if let Some((lease, lease_use)) = lease
                && !db.use_lease(lease, lease_use, &entry)?
            {
                return Ok(AttendanceWritten::Lapsed);
            }
            db.execute(
                "UPDATE games SET attendance = ? WHERE number = ?",
                (new, game.number),
            )?;
            db.apply_edits(&edits)?;
            db.add_to_trail(game.number, &trail)?;
            if let Some(notice) = notice {
                db.publish(Topic::Game(entry.id), notice);
            }
            Ok(AttendanceWritten::Done)
        });
        writing.await
    }

    async fn change_lease(
        &self,
        _: usize,
        lease: LeaseId,
        change: LeaseChange,
    ) -> StoreResult<Option<u64>> {
        self.database
            .write(move |db| db.change_lease(lease, change))
            .await
    }

    async fn games_under(
        &self,
        _: usize,
        lease: LeaseId,
        from: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let sql =
            "SELECT entry FROM lease_games WHERE lease = ? AND entry >= ? ORDER BY entry LIMIT ?";
        let values = (lease, from.map(Entry::to_string).unwrap_or_default(), limit);
        self.database.read(|db| db.column(sql, values)).await
    }

    async fn forget_game_under(&self, lease: LeaseId, entry: &Entry) -> StoreResult<()> {
        let entry = entry.clone();
        self.database
            .write(move |db| db.forget_game_under(lease, &entry))
            .await
    }
}
