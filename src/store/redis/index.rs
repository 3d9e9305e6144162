use std::time::Duration;

use async_trait::async_trait;
use tokio::time::timeout;

use super::RedisStore;
use super::keys::Key;
use super::script::script;
use crate::store::listings::try_all;
use crate::store::{
    Entry, INDEX_CHECK_DELAY, Indexes, Item, JobKind, LONGEST_INDEX_WAIT, Listing, Owner, Scope,
    Span, StoreError, StoreResult,
};
use crate::table::Time;

/// An owner's late entries go with their games, or else this long after the last was noted.
const LATE_ENTRIES_LIFETIME: Duration = Duration::from_secs(24 * 3600);

impl RedisStore {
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

fn silent_shard() -> StoreError {
    StoreError::unavailable("Redis is away", "an index's shard is silent")
}

#[async_trait]
impl Indexes for RedisStore {
    fn is_sharded(&self) -> bool {
        self.redis.is_cluster()
    }

    fn may_have_just_woken(&self, owner: &Owner) -> bool {
        Scope::BOTH.into_iter().any(|scope| {
            let index = self.keys.index(owner, scope);
            self.redis.primaries.owner_of(&index).connected_for() < INDEX_CHECK_DELAY
        })
    }

    async fn queue_unlisting(&self, listing: &Listing, due: Time) -> StoreResult<()> {
        self.risks.refuse_if_evicting()?;
        let partition = self.keys.of(&listing.entry.id);
        let queue = partition.queue(JobKind::Unlisting.queue());
        self.add_member(&queue, due.millis(), &listing.to_string())
            .await
    }

    async fn add_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()> {
        let (index, entry) = (&self.keys.index(owner, scope), &entry.to_string());
        self.briefly(index, self.add_member(index, 0, entry)).await
    }

    async fn secure_entry(
        &self,
        owner: &Owner,
        scope: Scope,
        entry: &Entry,
        may_add: bool,
    ) -> StoreResult<bool> {
        let (index, entry) = (self.keys.index(owner, scope), entry.to_string());
        self.refuse_if_silent(&index)?;
        let script = script!("secure_entry" { index: index, entry: entry, may_add: may_add });
        self.redis.run_replicated(script).await
    }

    async fn remove_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()> {
        let (running, entry) = (self.keys.index(owner, Scope::Running), &entry.to_string());
        if scope == Scope::Running {
            return self
                .briefly(&running, self.remove_member(&running, entry))
                .await;
        }
        let remove = async |key: Key| {
            self.refuse_if_silent(&key)?;
            self.remove_member(&key, entry).await
        };
        let keys = [
            self.keys.index(owner, scope),
            running,
            self.keys.late_entries(owner),
        ];
        try_all(keys.map(remove)).await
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

    async fn note_late(
        &self,
        owner: &Owner,
        entry: &Entry,
        unless_since: Option<Time>,
    ) -> StoreResult<()> {
        let script = script!("note_late" {
            late: self.keys.late_entries(owner),
            entry: entry.to_string(),
            lifetime: LATE_ENTRIES_LIFETIME,
            unless_since: unless_since.map(|Time(micros)| micros),
        });
        self.redis.run_replicated(script).await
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

    async fn announce_entry(&self, owner: &Owner, entry: &Entry) -> StoreResult<()> {
        let (channel, entry) = (&self.keys.index(owner, Scope::Running), &entry.to_string());
        let mut publications = Vec::new();
        for command in self.pubsub.publishing_commands() {
            let publish = self.redis.query("announce", command, channel, entry);
            publications.push(self.briefly(channel, publish));
        }
        try_all(publications).await
    }
}
