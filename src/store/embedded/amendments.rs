use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::session::Session;
use crate::codec::stored::{TRAIL_ENTRIES_KEPT, latest_of_each_seat};
use crate::store::{Amendments, Job, StoreResult, Written};
use crate::table::{GameId, Head, Time};

impl Session<'_> {
    pub fn trail(&self, game_number: i64) -> Result<Vec<u8>> {
        let (trail,) = self.row("SELECT trail FROM games WHERE number = ?", [game_number])?;
        Ok(trail)
    }

    pub fn add_to_trail(&self, game_number: i64, entries: &[u8]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let all = [&self.trail(game_number)?, entries].concat();
        let kept = latest_of_each_seat(&all, TRAIL_ENTRIES_KEPT);
        let sql = "UPDATE games SET trail = ? WHERE number = ?";
        self.execute(sql, (kept, game_number)).map(drop)
    }
}

#[async_trait]
impl Amendments for EmbeddedStore {
    async fn add_to_trail(&self, id: &GameId, entries: &[u8], latest: Time) -> StoreResult<()> {
        let (id, entries) = (id.clone(), entries.to_vec());
        let adding = self.database.write(move |db| match db.game(&id)? {
            Some(game) if db.now < latest => db.add_to_trail(game.number, &entries),
            _ => Ok(()),
        });
        adding.await
    }

    async fn queue_annulment(&self, job: &Job, due: Time) -> StoreResult<Written> {
        let job = job.clone();
        let queueing = self.database.write(move |db| {
            if db.maintenance()?.is_some() {
                return Ok(Written::InMaintenance);
            }
            db.enqueue(job.queue, &job.item, due)?;
            Ok(Written::Applied)
        });
        queueing.await
    }

    async fn annul(
        &self,
        id: &GameId,
        head: Head,
        proposed: &[u8],
    ) -> StoreResult<Option<Vec<u8>>> {
        let (id, proposed) = (id.clone(), proposed.to_vec());
        let annulling = self.database.write(move |db| {
            let Some(game) = db.game_at(&id, head)? else {
                return Ok(None);
            };
            let sql = "UPDATE games SET annulment = coalesce(nullif(annulment, x''), ?)
                       WHERE number = ? RETURNING annulment";
            db.value(sql, (proposed, game.number))
        });
        annulling.await
    }
}
