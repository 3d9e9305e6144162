use async_trait::async_trait;
use futures_util::future::try_join_all;

use super::games::write_head;
use super::keys::Partition;
use super::schedule::Members;
use super::{RedisStore, millis, scripts};
use crate::codec::stored;
use crate::store::holding::{DEPARTURE_GRACE, HOLD_LEASE};
use crate::store::{Entry, Games, Held, Holding, Release, Rescued, StoreResult};
use crate::table::{GameId, Head, Time};
use crate::vocabulary::Format;

const MOST_EXAMINED: usize = 16;

impl RedisStore {
    /// Also gives the number of listings that it examined.
    async fn rescue_from(
        &self,
        partition: &Partition,
        from_far_end: bool,
    ) -> StoreResult<(Rescued, usize)> {
        let script = scripts::FindUnarchived {
            listings: &partition.listings,
            queues: &partition.all_held(),
            most: MOST_EXAMINED,
            from_far_end,
        };
        let (held_before, listings): (u64, Members) = self.redis.run(script).await?;
        let rescues = listings
            .iter()
            .map(|listing| self.hold_if_unarchived(partition, listing));
        let found = try_join_all(rescues)
            .await?
            .into_iter()
            .filter(|&is_held| is_held)
            .count();
        let rescued = Rescued {
            backlog: held_before + found as u64,
            has_more: found > 0,
        };
        Ok((rescued, listings.len()))
    }

    async fn depart(&self, entry: &Entry, held_as: Option<Format>) -> StoreResult<()> {
        let (id, partition) = (&entry.id, self.keys.of(&entry.id));
        let held = held_as.map(|format| partition.held(format));
        let script = scripts::Depart {
            game: &partition.game(id),
            log: &partition.events(id),
            requests: &partition.requests(id),
            archived_listings: &partition.archived_listings,
            leaving: &partition.leaving,
            held: held.as_deref(),
            id: id.as_str(),
            entry: &entry.to_string(),
        };
        self.redis.run(script).await
    }

    async fn hold_if_unarchived(&self, partition: &Partition, listing: &[u8]) -> StoreResult<bool> {
        // Only its first line is read, so that a listing of a later format is understood too.
        let first_line = str::from_utf8(listing)
            .ok()
            .and_then(|text| text.split('\n').next());
        let Some(Entry { id, .. }) = &first_line.and_then(Entry::parse) else {
            return Ok(false);
        };
        let hold_as = async |format: Format| -> StoreResult<Option<u32>> {
            let script = scripts::Rescue {
                game: &partition.game(id),
                log: &partition.events(id),
                requests: &partition.requests(id),
                listings: &partition.listings,
                held: &partition.held(format),
                id: id.as_str(),
                listing,
                format: format.0,
            };
            self.redis.run(script).await
        };
        // Its format names its queue, even one that this build doesn't know.
        Ok(match hold_as(Format::FIRST).await?.map(Format) {
            None => false,
            Some(Format::FIRST) => true,
            Some(later) => hold_as(later).await? == Some(later.0),
        })
    }
}

#[async_trait]
impl Holding for RedisStore {
    async fn hold(&self, Held { id, format }: &Held, head: Head) -> StoreResult<()> {
        let partition = self.keys.of(id);
        let script = scripts::Hold {
            game: &partition.game(id),
            held: &partition.held(*format),
            last_queue: partition.last_queue(*format),
            id: id.as_str(),
            head: &write_head(head),
            now: self.now().0 / 1000,
        };
        self.redis.run(script).await
    }

    async fn rescue(&self, partition: usize) -> StoreResult<Rescued> {
        let partition = &self.keys.partitions[partition];
        // The soonest to expire come first. If failed creates are all that lies there, it tries the far end.
        let (rescued, examined) = self.rescue_from(partition, false).await?;
        if rescued.has_more || examined < MOST_EXAMINED {
            return Ok(rescued);
        }
        Ok(self.rescue_from(partition, true).await?.0)
    }

    async fn held(&self, partition: usize, most: usize) -> StoreResult<Vec<Held>> {
        let (partition, mut found) = (&self.keys.partitions[partition], Vec::new());
        for format in stored::known_formats() {
            let queue = &partition.held(format);
            let command = redis::cmd("ZRANGE").arg((queue, 0, most - 1)).take();
            let members = self.redis.query("held", queue, &command).await?;
            let ids = self.parse_ids(partition, queue, members).await?;
            found.extend(ids.into_iter().map(|id| Held { id, format }));
        }
        Ok(found)
    }

    async fn claim_held(&self, partition: usize, most: usize) -> StoreResult<Vec<Held>> {
        let partition = &self.keys.partitions[partition];
        let queues = partition.all_held();
        let script = scripts::ClaimHeld {
            first_queue: &queues[0],
            later_queues: &queues[1..],
            lease: millis(HOLD_LEASE),
            most,
        };
        let taken: Vec<Members> = self.redis.run(script).await?;

        let mut claimed = Vec::new();
        for ((format, queue), members) in stored::known_formats().zip(&queues).zip(taken) {
            let ids = self.parse_ids(partition, queue, members).await?;
            claimed.extend(ids.into_iter().map(|id| Held { id, format }));
        }
        Ok(claimed)
    }

    async fn postpone_held(&self, Held { id, format }: &Held, until: Time) -> StoreResult<()> {
        let script = scripts::PostponeHeld {
            held: &self.keys.of(id).held(*format),
            id: id.as_str(),
            due: until.millis(),
        };
        self.redis.run(script).await
    }

    async fn drop_held(&self, Held { id, format }: &Held, found: Option<Head>) -> StoreResult<()> {
        let (partition, head) = (self.keys.of(id), found.map(write_head));
        let script = scripts::DropHeld {
            game: &partition.game(id),
            held: &partition.held(*format),
            id: id.as_str(),
            head: head.as_ref().map_or(&[], |head| head),
        };
        self.redis.run(script).await
    }

    async fn release(&self, release: Release<'_>) -> StoreResult<()> {
        let Release {
            listing,
            records,
            expiry,
            id_taken_until,
        } = release;
        let id = &listing.entry.id;
        let partition = self.keys.of(id);
        let (taken_ids, id_digest) = &partition.taken_id(id);
        let script = scripts::Release {
            game: &partition.game(id),
            log: &partition.events(id),
            requests: &partition.requests(id),
            listings: &partition.listings,
            archived_listings: &partition.archived_listings,
            leaving: &partition.leaving,
            taken_ids,
            held: &partition.held(records.format),
            last_queue: partition.last_queue(records.format),
            id: id.as_str(),
            head: &write_head(records.head),
            record: &records.game,
            listing: &listing.text(),
            expiry: expiry.millis(),
            latest: (expiry + DEPARTURE_GRACE).millis(),
            id_digest,
            taken_until: id_taken_until.map(|time| time.millis().div_ceil(1000)),
        };
        self.redis.run(script).await
    }

    async fn leaving(&self, partition: usize, most: usize) -> StoreResult<Vec<Entry>> {
        let key = &self.keys.partitions[partition].leaving;
        let range = (
            key,
            "-inf",
            self.now().millis(),
            "BYSCORE",
            "LIMIT",
            0,
            most,
        );
        let command = redis::cmd("ZRANGE").arg(range).take();
        let members = self.redis.query("leaving", key, &command).await?;
        self.parse_members(key, members, Entry::parse).await
    }

    async fn let_go(&self, entry: &Entry) -> StoreResult<()> {
        self.depart(entry, None).await
    }

    async fn hold_again(&self, entry: &Entry, format: Format) -> StoreResult<()> {
        self.depart(entry, Some(format)).await
    }

    async fn is_id_taken(&self, id: &GameId) -> StoreResult<bool> {
        let (key, member) = self.keys.of(id).taken_id(id);
        let command = redis::cmd("ZSCORE").arg((&key, member)).take();
        let until: Option<u64> = self.redis.query("taken", &key, &command).await?;
        Ok(until.is_some_and(|seconds| self.now().millis() < seconds * 1000))
    }
}
