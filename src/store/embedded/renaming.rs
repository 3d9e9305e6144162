use async_trait::async_trait;

use super::EmbeddedStore;
use crate::codec::stored;
use crate::store::renaming::PSEUDONYM_LIFETIME;
use crate::store::{
    JobKind, LEASE, Owner, Rename, Renamed, Renaming, Scope, StoreError, StoreResult,
};
use crate::table::PlayerId;

/// Moves go on between one step and the next.
const RESULTS_A_STEP: u64 = 4096;

impl EmbeddedStore {
    /// Redis can only replace the id at each delivery, but here it must leave the file.
    pub(super) async fn rename_in_results(
        &self,
        player: &PlayerId,
        pseudonym: &PlayerId,
    ) -> StoreResult<()> {
        let serials = self.database.read(|db| db.serials()).await?;
        for first in serials.step_by(RESULTS_A_STEP as usize) {
            let (player, pseudonym) = (player.clone(), pseudonym.clone());
            let renaming = self.database.write(move |db| {
                let sql = "SELECT serial, record FROM results WHERE serial >= ? AND serial < ? AND instr(record, ?)";
                let values = (first, first + RESULTS_A_STEP, stored::bytes_naming(&player));
                for (serial, record) in db.rows::<(u64, Vec<u8>)>(sql, values)? {
                    match stored::rename_in_result(&record, &player, &pseudonym) {
Ok(Some(renamed)) => _ = db.execute("UPDATE results SET record = ? WHERE serial = ?", (renamed, serial))?,
Ok(None) => {}
Err(error) => tracing::error!(serial, %error, "this result may keep an erased id"),
}
                }
                Ok(())
            });
            renaming.await?;
        }
        Ok(())
    }

    /// Deleted bytes are overwritten, but the WAL has older copies of their pages.
    async fn empty_wal(&self) -> StoreResult<()> {
        let checkpoint = self
            .database
            .read(|db| db.value("PRAGMA wal_checkpoint(TRUNCATE)", []));
        if checkpoint.await? == Some(true) {
            let summary = "another program is reading the data file, such as a backup";
            return Err(StoreError::unavailable(
                summary,
                "the WAL cannot be emptied",
            ));
        }
        Ok(())
    }
}

#[async_trait]
impl Renaming for EmbeddedStore {
    async fn pseudonym_for(&self, player: &PlayerId, proposed: &PlayerId) -> StoreResult<PlayerId> {
        let sql = "INSERT INTO pseudonyms VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET expiry = excluded.expiry RETURNING pseudonym";
        let (player, proposed) = (player.clone(), proposed.clone());
        let writing = self
            .database
            .write(|db| db.row(sql, (player, proposed, db.now + PSEUDONYM_LIFETIME)));
        let (pseudonym,) = writing.await?;
        Ok(pseudonym)
    }

    async fn finish_erasure(&self, player: &PlayerId) -> StoreResult<bool> {
        let player = player.clone();
        let forgetting = self.database.write(move |db| {
            let owner = &Owner::Player(player.clone());
            let sql = "SELECT 1 FROM entries WHERE scope IN (?, ?) AND owner = ?";
            if db
                .value::<bool>(sql, (Scope::All, Scope::Running, owner))?
                .is_some()
            {
                return Ok(false);
            }
            db.execute("DELETE FROM pseudonyms WHERE player = ?", [player])?;
            db.execute("DELETE FROM late_entries WHERE owner = ?", [owner])?;
            Ok(true)
        });
        if !forgetting.await? {
            return Ok(false);
        }
        while self.database.write(|db| db.delete_some_expired()).await? {}
        self.empty_wal().await.map(|()| true)
    }

    async fn rename(&self, rename: Rename<'_>) -> StoreResult<Renamed> {
        let (id, old_records) = (rename.listing.entry.id.clone(), rename.old_records.clone());
        let (old_listing, listing) = (rename.old_listing.to_string(), rename.listing.to_string());
        let (game, state) = (rename.game.to_vec(), rename.state.to_vec());
        let renaming = self.database.write(move |db| {
            let Some(row) = db.game(&id)?.filter(|row| row.records == old_records) else {
                return Ok(Renamed::Conflict);
            };
            if db.is_queued(JobKind::Result.queue_in(old_records.format), &id)? {
                return Ok(Renamed::Unpublished);
            }
            if db.is_queued(JobKind::Archiving.queue_in(old_records.format), &id)? {
                return Ok(Renamed::Unarchived);
            }
            let indexing_due = db.due(JobKind::Indexing.queue(), &old_listing)?;
            if indexing_due.is_some_and(|due| due <= db.now + LEASE) {
                return Ok(Renamed::Unindexed);
            }
            for kind in [
                JobKind::Unlisting,
                JobKind::ArchivedUnlisting,
                JobKind::Indexing,
            ] {
                let sql = "UPDATE OR REPLACE jobs SET item = ? WHERE queue = ? AND item = ?";
                db.execute(sql, (&listing, kind.queue(), &old_listing))?;
            }
            let sql = "UPDATE games SET game = ?, state = ? WHERE number = ?";
            db.execute(sql, (game, state, row.number))?;
            Ok(Renamed::Done)
        });
        renaming.await
    }
}
