use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio::time::timeout;

use super::RedisStore;
use super::keys::Key;
use super::script::script;
use crate::store::{
    Entry, GameRecords, INDEX_CHECK_DELAY, Indexes, Item, JobKind, Listing, ORPHAN_AGE, Owner,
    Scope, Span, StoreError, StoreResult,
};
use crate::table::{PlayerId, Time};

/// How long a game on one shard waits for an index on another.
const LONGEST_INDEX_WAIT: Duration = Duration::from_millis(250);
/// An owner's late entries go with their games, or else this long after the last was noted.
const LATE_ENTRIES_LIFETIME: Duration = Duration::from_secs(24 * 3600);

impl RedisStore {
    /// They lie in different slots, so each needs a command of its own.
    fn indexes(&self, listing: &Listing, scopes: &[Scope]) -> Vec<Key> {
        let mut keys = Vec::new();
        for owner in listing.owners() {
            keys.extend(scopes.iter().map(|&scope| self.keys.index(&owner, scope)));
        }
        keys
    }

    /// [`Indexes::restore_entries`] for one owner.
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
            let index = self.keys.index(&owner, scope);
            self.redis.primaries.owner_of(&index).connected_for() < INDEX_CHECK_DELAY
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
            let index = self.keys.index(owner, scope);
            self.refuse_if_silent(&index)?;
            let script = script!("restore_entry" { index: index, entry: entry, may_add: may_add });
            self.redis.run_replicated::<bool>(script).await
        };
        let are_listed: Vec<bool> = try_all(scopes.iter().map(rewrite)).await?;
        Ok(!are_listed.contains(&false))
    }

    async fn note_late(
        &self,
        owner: &Owner,
        entry: &str,
        unless_since: Option<Time>,
    ) -> StoreResult<()> {
        let script = script!("note_late" {
            late: self.keys.late_entries(owner),
            entry: entry,
            lifetime: LATE_ENTRIES_LIFETIME,
            unless_since: unless_since.map(|Time(micros)| micros),
        });
        self.redis.run_replicated(script).await
    }

    /// Work that needs a silent shard of a Cluster fails at once, and so keeps no other work waiting.
    fn refuse_if_silent(&self, index: &str) -> StoreResult<()> {
        let is_silent = self.redis.is_cluster() && self.redis.primaries.owner_of(index).is_silent();
        if is_silent {
            Err(silent_shard())
        } else {
            Ok(())
        }
    }

    /// For an edit that a game waits for. On a Cluster, it is given up if its shard is slow to answer.
    async fn briefly(
        &self,
        index: &str,
        edit: impl Future<Output = StoreResult<()>>,
    ) -> StoreResult<()> {
        if !self.redis.is_cluster() {
            return edit.await;
        }
        self.refuse_if_silent(index)?;
        let edited = timeout(LONGEST_INDEX_WAIT, edit).await;
        edited.map_err(|_| silent_shard())?
    }
}

/// Unlike `try_join_all`, it runs each to its end, so that one sick shard stops no other's edit.
async fn try_all<T, All: FromIterator<T>>(
    edits: impl IntoIterator<Item = impl Future<Output = StoreResult<T>>>,
) -> StoreResult<All> {
    join_all(edits).await.into_iter().collect()
}

fn silent_shard() -> StoreError {
    StoreError::unavailable("Redis is away", "an index's shard is silent")
}

#[async_trait]
impl Indexes for RedisStore {
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Option<Time>> {
        // This is a create's first write.
        self.risks.refuse_if_evicting()?;
        let (entry, created) = (listing.entry.to_string(), listing.entry.create_time);
        let partition = self.keys.of(&listing.entry.id);
        let unlisting = partition.queue(JobKind::Unlisting.queue());
        let orphaned = (created + ORPHAN_AGE).millis();
        self.add_member(&unlisting, orphaned, &listing.to_string())
            .await?;

        let indexes = self.indexes(listing, &Scope::BOTH);
        let add = async |key: &Key| self.briefly(key, self.add_member(key, 0, &entry)).await;
        match try_all(indexes.iter().map(add)).await {
            Ok(()) if self.redis.is_cluster() => Ok(Some(created + INDEX_CHECK_DELAY)),
            Err(StoreError::Unavailable { .. }) if self.redis.is_cluster() => Ok(Some(created)),
            added => added.map(|()| None),
        }
    }

    async fn restore_entries(
        &self,
        listing: &Listing,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool> {
        let restore = |owner| self.restore_entry(owner, &listing.entry, scopes, replaced);
        let are_in_doubt: Vec<bool> = try_all(listing.owners().map(restore)).await?;
        Ok(are_in_doubt.contains(&true))
    }

    async fn add_entry(&self, player: &PlayerId, entry: &Entry) -> StoreResult<()> {
        let index = self.keys.index(&Owner::Player(player.clone()), Scope::All);
        self.add_member(&index, 0, &entry.to_string()).await
    }

    async fn remove_entries(&self, listing: &Listing, scope: Scope) -> StoreResult<()> {
        let (entry, mut keys) = (listing.entry.to_string(), self.indexes(listing, &[scope]));
        if scope == Scope::All {
            keys.extend(self.indexes(listing, &[Scope::Running]));
            keys.extend(listing.owners().map(|owner| self.keys.late_entries(&owner)));
        }
        let remove = async |key: &Key| {
            self.refuse_if_silent(key)?;
            match scope {
                Scope::All => self.remove_member(key, &entry).await,
                Scope::Running => self.briefly(key, self.remove_member(key, &entry)).await,
            }
        };
        try_all(keys.iter().map(remove)).await
    }

    async fn entries(
        &self,
        owner: &Owner,
        scope: Scope,
        span: Span<'_>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let range: &[&str] = match span {
            Span::Before(None) => &["+", "-", "REV"],
            Span::Before(Some(entry)) => &[&format!("({entry}"), "-", "REV"],
            Span::After(entry) => &[&format!("({entry}"), "+"],
        };
        let key = self.keys.index(owner, scope);
        self.read_entries(&key, range, limit).await
    }

    async fn late_entries(
        &self,
        owner: &Owner,
        Time(after): Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>> {
        let key = self.keys.late_entries(owner);
        let notes = self.members_by_score(&key, after + 1, Time::NEVER.0, limit);
        let read = |(entry, micros): (Vec<u8>, f64)| {
            Some((
                Time(micros as u64),
                Entry::parse(str::from_utf8(&entry).ok()?)?,
            ))
        };
        Ok(notes.await?.into_iter().filter_map(read).collect())
    }

    async fn announce(&self, listing: &Listing) -> StoreResult<()> {
        let channels = self.indexes(listing, &[Scope::Running]);
        let (entry, mut publications) = (listing.entry.to_string(), Vec::new());
        for command in self.pubsub.publishing_commands() {
            for channel in &channels {
                let publish = self.redis.query("announce", command, channel, &entry);
                publications.push(self.briefly(channel, publish));
            }
        }
        try_all(publications).await
    }
}
