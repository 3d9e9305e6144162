use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::{join_all, try_join_all};
use tokio::time::timeout;

use super::{RedisStore, millis, scripts};
use crate::store::index::{INDEX_CHECK_DELAY, ORPHAN_AGE};
use crate::store::{Entry, Games, Index, Indexed, Listing, Owner, Scope, StoreError, StoreResult};
use crate::table::Time;

/// How long a game on one shard waits for an index on another.
const LONGEST_INDEX_WAIT: Duration = Duration::from_millis(250);
/// An owner's late entries go with their games, or else this long after the last was noted.
const LATE_ENTRIES_LIFETIME: Duration = Duration::from_secs(24 * 3600);

impl RedisStore {
    /// They lie in different slots, so each needs a command of its own.
    fn indexes(&self, listing: &Listing, scopes: &[Scope]) -> Vec<String> {
        let of_owner = |owner| {
            scopes
                .iter()
                .map(move |&scope| self.keys.index(&owner, scope))
        };
        listing.owners().flat_map(of_owner).collect()
    }

    /// `range` is the arguments of a `ZRANGE` by text.
    pub(super) async fn read_entries(
        &self,
        key: &str,
        range: &[&str],
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let command = redis::cmd("ZRANGE")
            .arg((key, range, "BYLEX", "LIMIT", 0, limit))
            .take();
        // A short page would read as the end of the index. Each further round has removed some junk.
        loop {
            let members: Vec<Vec<u8>> = self.redis.query("page", key, &command).await?;
            let count = members.len();
            let entries = self.parse_members(key, members, Entry::parse).await?;
            if entries.len() == count {
                return Ok(entries);
            }
        }
    }

    pub(super) async fn add_member(&self, key: &str, score: u64, member: &str) -> StoreResult<()> {
        let command = redis::cmd("ZADD").arg((key, score, member)).take();
        self.redis.query("index", key, &command).await
    }

    pub(super) async fn remove_member(&self, key: &str, member: &str) -> StoreResult<()> {
        let command = redis::cmd("ZREM").arg((key, member)).take();
        self.redis.query("index", key, &command).await
    }

    pub(super) async fn remove_entries(&self, listing: &Listing) -> StoreResult<()> {
        let mut indexes = self.indexes(listing, &Scope::BOTH);
        indexes.extend(listing.owners().map(|owner| self.keys.late_entries(&owner)));
        let entry = listing.entry.to_string();
        let removals = indexes.iter().map(|key| self.remove_member(key, &entry));
        try_join_all(removals).await.map(drop)
    }

    /// [`Index::restore_entries`] for one owner.
    async fn restore_entry(
        &self,
        owner: Owner,
        entry: &Entry,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let text = &entry.to_string();
        let is_listed = self.rewrite_entry(&owner, text, scopes, false).await?;
        if !is_listed {
            // After a crash the next try would find the entry, and so could not tell that it was late.
            self.note_late(&owner, text, None).await?;
            self.rewrite_entry(&owner, text, scopes, true).await?;
        }
        // A write that was given up on lands whenever a hung shard wakes.
        let may_have_just_woken = |scope| {
            let shard = self
                .redis
                .primaries
                .owner_of(&self.keys.index(&owner, scope));
            shard.connected_for() < INDEX_CHECK_DELAY
        };
        let is_new = self.now() < entry.create_time + INDEX_CHECK_DELAY;
        let is_in_doubt = !is_listed || is_new || Scope::BOTH.into_iter().any(may_have_just_woken);
        if is_in_doubt {
            self.note_late(&owner, text, None).await?;
        } else if replaced.is_some() {
            self.note_late(&owner, text, replaced).await?;
        }
        Ok(is_in_doubt)
    }

    /// Whether the index of each scope then has the entry.
    async fn rewrite_entry(
        &self,
        owner: &Owner,
        entry: &str,
        scopes: &[Scope],
        may_add: bool,
    ) -> StoreResult<bool> {
        let rewrite = async |&scope| {
            let script = scripts::RestoreEntry {
                index: &self.keys.index(owner, scope),
                entry,
                may_add,
            };
            self.redis.run_replicated::<bool, _>(script).await
        };
        let answers = join_all(scopes.iter().map(rewrite)).await;
        let are_listed: Vec<bool> = answers.into_iter().collect::<StoreResult<_>>()?;
        Ok(!are_listed.contains(&false))
    }

    async fn note_late(
        &self,
        owner: &Owner,
        entry: &str,
        unless_since: Option<Time>,
    ) -> StoreResult<()> {
        let script = scripts::NoteLate {
            late: &self.keys.late_entries(owner),
            entry,
            lifetime: millis(LATE_ENTRIES_LIFETIME),
            unless_since: unless_since.map(|time| time.0),
        };
        self.redis.run_replicated(script).await
    }

    /// On a Cluster, gives an edit up if the index's shard is slow to answer.
    async fn briefly(
        &self,
        index: &str,
        edit: impl Future<Output = StoreResult<()>>,
    ) -> StoreResult<()> {
        if !self.redis.is_cluster() {
            return edit.await;
        }
        let away = || StoreError::unavailable("Redis is away", "an index's shard is silent");
        if self.redis.primaries.owner_of(index).is_silent() {
            return Err(away());
        }
        let edited = timeout(LONGEST_INDEX_WAIT, edit).await;
        edited.map_err(|_| away())?
    }
}

#[async_trait]
impl Index for RedisStore {
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Indexed> {
        // This is a create's first write.
        self.risks.refuse_if_evicting()?;
        let schedule = &self.keys.of(&listing.entry.id).listings;
        let orphaned = listing.entry.create_time + ORPHAN_AGE;
        self.add_member(schedule, orphaned.millis(), &listing.text())
            .await?;

        let indexes = self.indexes(listing, &Scope::BOTH);
        let entry = listing.entry.to_string();
        let additions = indexes
            .iter()
            .map(|key| self.briefly(key, self.add_member(key, 0, &entry)));
        let mut indexed = Indexed::Wholly;
        for added in join_all(additions).await {
            match added {
                Err(StoreError::Unavailable { .. }) if self.redis.is_cluster() => {
                    indexed = Indexed::Partly;
                }
                added => added?,
            }
        }
        Ok(indexed)
    }

    async fn restore_entries(
        &self,
        listing: &Listing,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let restore = |owner| self.restore_entry(owner, &listing.entry, scopes, replaced);
        let restored = join_all(listing.owners().map(restore)).await;
        let are_in_doubt: Vec<bool> = restored.into_iter().collect::<StoreResult<_>>()?;
        Ok(are_in_doubt.contains(&true))
    }

    async fn check_again_later(&self, listing: &Listing) -> StoreResult<()> {
        let key = &self.keys.of(&listing.entry.id).unindexed;
        let due = self.now() + INDEX_CHECK_DELAY;
        let args = (key, "XX", due.millis(), listing.text());
        self.redis
            .query("index", key, redis::cmd("ZADD").arg(args))
            .await
    }

    async fn mark_indexed(&self, listing: &Listing) -> StoreResult<()> {
        let unindexed = &self.keys.of(&listing.entry.id).unindexed;
        self.remove_member(unindexed, &listing.text()).await
    }

    async fn remove_from_running(&self, listing: &Listing) -> StoreResult<()> {
        let indexes = self.indexes(listing, &[Scope::Running]);
        let entry = listing.entry.to_string();
        let removals = indexes
            .iter()
            .map(|key| self.briefly(key, self.remove_member(key, &entry)));
        join_all(removals).await.into_iter().collect()
    }

    async fn remove_listing(&self, listing: &Listing) -> StoreResult<()> {
        self.remove_entries(listing).await?;
        let schedule = &self.keys.of(&listing.entry.id).listings;
        self.remove_member(schedule, &listing.text()).await
    }

    async fn page(
        &self,
        owner: &Owner,
        scope: Scope,
        before: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let start = before.map_or("+".into(), |entry| format!("({entry}"));
        let key = self.keys.index(owner, scope);
        self.read_entries(&key, &[&start, "-", "REV"], limit).await
    }

    async fn entries_after(
        &self,
        owner: &Owner,
        after: &Entry,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let (key, start) = (self.keys.index(owner, Scope::All), format!("({after}"));
        self.read_entries(&key, &[&start, "+"], limit).await
    }

    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>> {
        let (key, start) = (self.keys.late_entries(owner), format!("({}", after.0));
        let range = (
            &key,
            start,
            "+inf",
            "BYSCORE",
            "LIMIT",
            0,
            limit,
            "WITHSCORES",
        );
        let command = redis::cmd("ZRANGE").arg(range).take();
        let notes: Vec<(String, f64)> = self.redis.query("page", &key, &command).await?;
        let read = |(entry, time): (String, f64)| Some((Time(time as u64), Entry::parse(&entry)?));
        Ok(notes.into_iter().filter_map(read).collect())
    }

    async fn announce(&self, listing: &Listing) -> StoreResult<()> {
        let (channels, entry) = (
            self.indexes(listing, &[Scope::Running]),
            listing.entry.to_string(),
        );
        let publish = async |command: &str, channel: &str| {
            let command = redis::cmd(command).arg((channel, &entry)).take();
            self.briefly(channel, self.redis.query("announce", channel, &command))
                .await
        };
        let mut publications = Vec::new();
        for command in self.pubsub.publishing_commands() {
            publications.extend(channels.iter().map(|channel| publish(command, channel)));
        }
        join_all(publications).await.into_iter().collect()
    }
}
