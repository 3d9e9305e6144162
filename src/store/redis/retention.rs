use async_trait::async_trait;

use super::RedisStore;
use super::record::{Input, record};
use super::script::script;
use crate::store::retention::REMOVAL_GRACE;
use crate::store::{Archived, Ended, Entry, GameRecords, JobKind, Retention, StoreResult};
use crate::table::{GameId, Time};
use crate::vocabulary::Format;

impl RedisStore {
    /// Every key that can name an ended game of that format.
    pub(super) fn ended_keys(&self, id: &GameId, format: Format) -> Input {
        let partition = self.keys.of(id);
        record! {
            game: partition.game(id),
            log: partition.log(id),
            requests: partition.requests(id),
            outbox: partition.queue(JobKind::Result.queue_in(format)),
            held: partition.queue(JobKind::Archiving.queue_in(format)),
            listings: partition.queue(JobKind::Unlisting.queue()),
            archived_listings: partition.queue(JobKind::ArchivedUnlisting.queue()),
            removals: partition.queue(JobKind::Removal.queue()),
        }
    }
}

#[async_trait]
impl Retention for RedisStore {
    async fn retire(&self, game: Ended<'_>, expiry: Time) -> StoreResult<()> {
        let id = &game.listing.entry.id;
        let script = script!("retire" using "expiry" {
            keys: self.ended_keys(id, game.format),
            id: id,
            head: game.head,
            listing: game.listing.to_string(),
            expiry: expiry,
            latest: expiry + REMOVAL_GRACE,
        });
        self.redis.run(script).await
    }

    async fn hold(&self, game: Ended<'_>) -> StoreResult<()> {
        let id = &game.listing.entry.id;
        let keys = self.ended_keys(id, game.format);
        let script = script!("hold" { keys: keys, id: id, head: game.head });
        self.redis.run(script).await
    }

    async fn hold_expiring(&self, entry: &Entry, listing: &str) -> StoreResult<bool> {
        let hold_in = async |format: Format| -> StoreResult<Option<Format>> {
            let script = script!("hold_expiring" using "expiry" {
                keys: self.ended_keys(&entry.id, format),
                id: entry.id,
                listing: listing,
                format: format,
            });
            Ok(self.redis.run::<Option<u32>>(script).await?.map(Format))
        };
        // Its format names its queue, even one that this build doesn't know.
        Ok(match hold_in(Format::LOWEST).await? {
            None => false,
            Some(Format::LOWEST) => true,
            Some(other) => hold_in(other).await? == Some(other),
        })
    }

    async fn mark_archived(&self, game: Archived<'_>) -> StoreResult<()> {
        let id = &game.listing.entry.id;
        let taken_id = game.id_taken_until.map(|time| {
            let (set, digest) = self.keys.of(id).taken_id(id);
            // Redis packs seconds into fewer bytes.
            record! { set: set, digest: digest, until_second: time.millis().div_ceil(1000) }
        });
        let script = script!("mark_archived" using "expiry" {
            keys: self.ended_keys(id, game.records.format),
            id: id,
            head: game.records.head,
            record: game.records.game,
            annulment: game.records.annulment,
            listing: game.listing.to_string(),
            expiry: game.expiry,
            latest: game.expiry + REMOVAL_GRACE,
            taken_id: taken_id,
        });
        self.redis.run(script).await
    }

    async fn settle_removal(&self, entry: &Entry, hold_in: Option<Format>) -> StoreResult<()> {
        let script = script!("settle_removal" using "expiry" {
            keys: self.ended_keys(&entry.id, hold_in.unwrap_or(Format::LOWEST)),
            id: entry.id,
            entry: entry.to_string(),
            holds_again: hold_in.is_some(),
        });
        self.redis.run(script).await
    }

    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool> {
        let (key, member) = self.keys.of(id).taken_id(id);
        let until: Option<u64> = self.redis.query("taken", "ZSCORE", &key, member).await?;
        Ok(until.is_some_and(|seconds| self.now().millis() < seconds * 1000))
    }
}
