use async_trait::async_trait;

use super::EmbeddedStore;
use crate::store::{
    Entry, Indexes, JobKind, Listing, Owner, Scope, Span, StoreError, StoreResult, Topic,
};
use crate::table::Time;

/// Past that, a store in memory takes no new games. Those that are running go on.
const MOST_BYTES_IN_MEMORY: u64 = 1 << 30;

impl EmbeddedStore {
    async fn refuse_if_memory_is_full(&self) -> StoreResult<()> {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        if self.database.is_in_memory()
            && let (bytes @ MOST_BYTES_IN_MEMORY..,) =
                self.database.read(|db| db.row(sql, [])).await?
        {
            return Err(StoreError::unavailable(
                "the in-memory store is full",
                bytes,
            ));
        }
        Ok(())
    }
}

#[async_trait]
impl Indexes for EmbeddedStore {
    fn is_sharded(&self) -> bool {
        false
    }

    fn may_have_just_woken(&self, _: &Owner) -> bool {
        false
    }

    async fn queue_unlisting(&self, listing: &Listing, due: Time) -> StoreResult<()> {
        self.refuse_if_memory_is_full().await?;
        let (queue, item) = (JobKind::Unlisting.queue(), listing.to_string());
        self.database
            .write(move |db| db.enqueue(queue, &item, due))
            .await
    }

    async fn add_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()> {
        let sql = "INSERT OR IGNORE INTO entries VALUES (?, ?, ?)";
        let values = (scope, owner.clone(), entry.clone());
        self.database
            .write(|db| db.execute(sql, values))
            .await
            .map(drop)
    }

    async fn secure_entry(
        &self,
        owner: &Owner,
        scope: Scope,
        entry: &Entry,
        may_add: bool,
    ) -> StoreResult<bool> {
        if may_add {
            return self.add_entry(owner, scope, entry).await.map(|()| true);
        }
        let sql = "SELECT count(*) FROM entries WHERE scope = ? AND owner = ? AND entry = ?";
        let values = (scope, owner.clone(), entry.clone());
        let (is_there,) = self.database.read(|db| db.row(sql, values)).await?;
        Ok(is_there)
    }

    async fn remove_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()> {
        let (owner, entry) = (owner.clone(), entry.clone());
        let removing = self.database.write(move |db| {
            let sql = "DELETE FROM entries WHERE scope = ? AND owner = ? AND entry = ?";
            db.execute(sql, (Scope::Running, &owner, &entry))?;
            if scope == Scope::All {
                db.execute(sql, (Scope::All, &owner, &entry))?;
                db.execute(
                    "DELETE FROM late_entries WHERE owner = ? AND entry = ?",
                    (owner, entry),
                )?;
            }
            Ok(())
        });
        removing.await
    }

    async fn entries(
        &self,
        owner: &Owner,
        scope: Scope,
        span: Span<'_>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let (range, bound) = match span {
            // An entry begins with a digit.
            Span::Before(None) => ("< ? ORDER BY entry DESC", "z".into()),
            Span::Before(Some(entry)) => ("< ? ORDER BY entry DESC", entry.to_string()),
            Span::After(entry) => ("> ? ORDER BY entry", entry.to_string()),
        };
        let sql = format!(
            "SELECT entry FROM entries WHERE scope = ? AND owner = ? AND entry {range} LIMIT ?"
        );
        let values = (scope, owner.clone(), bound, limit);
        self.database.read(move |db| db.column(&sql, values)).await
    }

    async fn note_late(
        &self,
        owner: &Owner,
        entry: &Entry,
        unless_since: Option<Time>,
    ) -> StoreResult<()> {
        let sql = "INSERT INTO late_entries
                   SELECT ?1, ?2, max(?3, coalesce(max(noted), 0) + 1) FROM late_entries WHERE owner = ?1
                   ON CONFLICT DO UPDATE SET noted = excluded.noted WHERE ?4 IS NULL OR noted < ?4";
        let (owner, entry) = (owner.clone(), entry.clone());
        let noting = self
            .database
            .write(move |db| db.execute(sql, (owner, entry, db.now, unless_since)));
        noting.await.map(drop)
    }

    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>> {
        let sql = "SELECT noted, entry FROM late_entries WHERE owner = ? AND noted > ? ORDER BY noted LIMIT ?";
        let values = (owner.clone(), after, limit);
        self.database.read(|db| db.rows(sql, values)).await
    }

    async fn announce_entry(&self, owner: &Owner, entry: &Entry) -> StoreResult<()> {
        let (topic, notice) = (Topic::List(owner.clone()), entry.to_string().into());
        let announcing = self.database.write(|db| {
            db.publish(topic, notice);
            Ok(())
        });
        announcing.await
    }
}
