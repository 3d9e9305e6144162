use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::games::GameRow;
use super::session::Session;
use crate::store::retention::REMOVAL_GRACE;
use crate::store::{Archived, Ended, Entry, JobKind, Listing, Retention, StoreResult};
use crate::table::{GameId, Time};
use crate::vocabulary::Format;

/// Of each kind of row. It bounds how long moves wait for one step.
const DELETIONS_A_STEP: usize = 256;

impl Session<'_> {
    /// What Redis would let expire by itself. True if more may be left.
    pub fn delete_some_expired(&self) -> Result<bool> {
        self.drop_stale_notifications()?;
        self.execute("DELETE FROM pseudonyms WHERE expiry <= ?", [self.now])?;
        let sql = "DELETE FROM taken_ids WHERE id IN (SELECT id FROM taken_ids WHERE expiry <= ? LIMIT ?)";
        self.execute(sql, (self.now, DELETIONS_A_STEP))?;
        let sql = "DELETE FROM games WHERE number IN (SELECT number FROM games WHERE expiry <= ? LIMIT ?)";
        Ok(self.execute(sql, (self.now, DELETIONS_A_STEP))? == DELETIONS_A_STEP)
    }

    fn set_expiry(&self, game: &GameRow, expiry: Option<Time>, is_archived: bool) -> Result<()> {
        let sql = "UPDATE games SET expiry = ?, is_archived = ? WHERE number = ?";
        self.execute(sql, (expiry, is_archived, game.number))
            .map(drop)
    }

    fn expire_at(&self, game: &GameRow, listing: &Listing, expiry: Time) -> Result<()> {
        self.set_expiry(game, Some(expiry), false)?;
        self.enqueue(JobKind::Unlisting.queue(), &listing.to_string(), expiry)
    }

    /// An archiver removes the game at `expiry`. It lasts a while longer, in case none does.
    fn queue_removal(&self, game: &GameRow, listing: &Listing, expiry: Time) -> Result<()> {
        if expiry >= Time::NEVER {
            // Its archive has been detached. So it is left as a game that a later archive will take.
            return self.expire_at(game, listing, expiry);
        }
        let latest = expiry + REMOVAL_GRACE;
        self.set_expiry(game, Some(latest), true)?;
        self.enqueue(JobKind::Removal.queue(), &listing.entry.to_string(), expiry)?;
        self.enqueue(
            JobKind::ArchivedUnlisting.queue(),
            &listing.to_string(),
            latest,
        )
    }

    fn hold_and_stop_expiry(&self, id: &GameId, game: &GameRow) -> Result<()> {
        self.set_expiry(game, None, false)?;
        let held = JobKind::Archiving.queue_in(game.records.format);
        if !self.is_queued(held, id)? {
            self.enqueue(held, id.as_str(), self.now)?;
        }
        Ok(())
    }

    fn settle_removal(&self, entry: &Entry, holds_again: bool) -> Result<()> {
        let (item, listings) = (&entry.to_string(), JobKind::ArchivedUnlisting.queue());
        let is_due = self.dequeue(JobKind::Removal.queue(), item)?;
        let Some(game) = self.game(&entry.id)?.filter(|_| is_due) else {
            return Ok(());
        };
        // The listing expires with its game, and begins with the entry. So no other game of that id has one.
        let sql = "SELECT item FROM jobs WHERE queue = ?1 AND due = ?2 AND instr(item || char(10), ?3 || char(10)) = 1";
        let Some(listing): Option<String> = self.value(sql, (listings, game.expiry, item))? else {
            return Ok(());
        };
        if holds_again {
            self.dequeue(listings, &listing)?;
            self.hold_and_stop_expiry(&entry.id, &game)
        } else {
            self.enqueue(listings, &listing, self.now)?;
            self.execute("DELETE FROM games WHERE number = ?", [game.number])
                .map(drop)
        }
    }
}

#[async_trait]
impl Retention for EmbeddedStore {
    async fn retire(&self, game: Ended<'_>, expiry: Time) -> StoreResult<()> {
        let (listing, format, head) = (game.listing.clone(), game.format, game.head);
        let retiring = self.database.write(move |db| {
            let id = &listing.entry.id;
            if let Some(game) = db.game_at(id, head)?
                && db.dequeue(JobKind::Result.queue_in(format), id.as_str())?
                && !db.is_queued(JobKind::Archiving.queue_in(format), id)?
            {
                match game.is_archived {
                    true => db.queue_removal(&game, &listing, expiry)?,
                    false => db.expire_at(&game, &listing, expiry)?,
                }
            }
            Ok(())
        });
        retiring.await
    }

    async fn hold(&self, game: Ended<'_>) -> StoreResult<()> {
        let (id, format, head) = (game.listing.entry.id.clone(), game.format, game.head);
        let holding = self.database.write(move |db| {
            if let Some(game) = db.game_at(&id, head)?
                && !game.is_archived
                && db.is_queued(JobKind::Result.queue_in(format), &id)?
            {
                db.hold_and_stop_expiry(&id, &game)?;
            }
            Ok(())
        });
        holding.await
    }

    async fn hold_expiring(&self, entry: &Entry, listing: &str) -> StoreResult<bool> {
        let (id, listing) = (entry.id.clone(), listing.to_owned());
        let holding = self.database.write(move |db| {
            // Such a game expires along with its listing.
            let due = db.due(JobKind::Unlisting.queue(), &listing)?;
            let Some(game) = db
                .game(&id)?
                .filter(|game| due.is_some() && game.expiry == due)
            else {
                return Ok(false);
            };
            db.hold_and_stop_expiry(&id, &game)?;
            db.dequeue(JobKind::Unlisting.queue(), &listing)
        });
        holding.await
    }

    async fn mark_archived(&self, game: Archived<'_>) -> StoreResult<()> {
        let (listing, records) = (game.listing.clone(), game.records.clone());
        let Archived {
            expiry,
            id_taken_until,
            ..
        } = game;
        let marking = self.database.write(move |db| {
            let (id, format) = (&listing.entry.id, records.format);
            let Some(game) = db.game(id)?.filter(|game| game.records == records) else {
                return Ok(());
            };
            if !db.dequeue(JobKind::Archiving.queue_in(format), id.as_str())? {
                return Ok(());
            }
            if let Some(until) = id_taken_until {
                db.execute("REPLACE INTO taken_ids VALUES (?, ?)", (id, until))?;
            }
            match db.is_queued(JobKind::Result.queue_in(format), id)? {
                true => db.set_expiry(&game, None, true),
                false => db.queue_removal(&game, &listing, expiry),
            }
        });
        marking.await
    }

    async fn settle_removal(&self, entry: &Entry, hold_in: Option<Format>) -> StoreResult<()> {
        let entry = entry.clone();
        self.database
            .write(move |db| db.settle_removal(&entry, hold_in.is_some()))
            .await
    }

    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool> {
        let (sql, id) = (
            "SELECT count(*) FROM taken_ids WHERE id = ? AND expiry > ?",
            id.clone(),
        );
        let (is_taken,) = self.database.read(|db| db.row(sql, (id, db.now))).await?;
        Ok(is_taken)
    }
}
