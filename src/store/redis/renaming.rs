use async_trait::async_trait;

use super::RedisStore;
use super::record::record;
use super::script::script;
use crate::store::renaming::PSEUDONYM_LIFETIME;
use crate::store::{
    GameRecords, JobKind, LEASE, Owner, Rename, Renamed, Renaming, Scope, StoreError, StoreResult,
};
use crate::table::PlayerId;

#[async_trait]
impl Renaming for RedisStore {
    async fn pseudonym_for(&self, player: &PlayerId, proposed: &PlayerId) -> StoreResult<PlayerId> {
        let script = script!("set_fact" {
            facts: self.keys.erasure(player),
            name: "pseudonym",
            value: proposed.as_str(),
            keeps_old: true,
            expiry: self.now() + PSEUDONYM_LIFETIME,
        });
        let pseudonym: String = self.redis.run_replicated(script).await?;
        PlayerId::new(&pseudonym).map_err(|_| StoreError::Corrupt("pseudonym"))
    }

    async fn finish_erasure(&self, player: &PlayerId) -> StoreResult<bool> {
        let owner = &Owner::Player(player.clone());
        for (key, may_delete) in [
            (self.keys.index(owner, Scope::All), false),
            (self.keys.index(owner, Scope::Running), false),
            // Late entries can outlast their games, and their key has the id.
            (self.keys.late_entries(owner), true),
            (self.keys.erasure(player), true),
        ] {
            let script = script!("secure_absence" { key: key, may_delete: may_delete });
            if !self.redis.run_replicated::<bool>(script).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn rename(&self, rename: Rename<'_>) -> StoreResult<Renamed> {
        let (id, old) = (&rename.listing.entry.id, rename.old_records);
        let (old_listing, listing) = (rename.old_listing.to_string(), rename.listing.to_string());
        let script = script!("rename" {
            keys: self.ended_keys(id, old.format),
            indexing: self.keys.of(id).queue(JobKind::Indexing.queue()),
            id: id,
            format: old.format,
            head: old.head,
            old: record! { record: old.game, state: old.state, listing: old_listing },
            new: record! { record: rename.game, state: rename.state, listing: listing },
            lease: LEASE,
        });
        let outcome: String = self.redis.run_replicated(script).await?;
        Ok(match outcome.as_str() {
            "done" => Renamed::Done,
            "unpublished" => Renamed::Unpublished,
            "unarchived" => Renamed::Unarchived,
            "unindexed" => Renamed::Unindexed,
            _ => Renamed::Conflict,
        })
    }
}
