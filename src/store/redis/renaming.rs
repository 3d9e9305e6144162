use async_trait::async_trait;
use futures_util::future::try_join_all;

use super::games::write_head;
use super::keys::Partition;
use super::{RedisStore, millis, scripts};
use crate::store::index::ORPHAN_AGE;
use crate::store::renaming::PSEUDONYM_LIFETIME;
use crate::store::{
    Entry, Games, LEASE, Listing, Owner, Rename, Renamed, Renaming, Scope, StoreError, StoreResult,
};
use crate::table::{PlayerId, Time};

const LISTINGS_A_READ: usize = 128;

impl RedisStore {
    /// A claim moves a listing from the archived ones to the others, so they are read in that order.
    async fn expiring_in(
        &self,
        partition: &Partition,
        player: &PlayerId,
    ) -> StoreResult<Vec<Listing>> {
        let soon = self.now() + LEASE;
        let mut found = self
            .due_by(&partition.archived_listings, soon, player)
            .await?;
        found.extend(
            self.due_by(&partition.listings, soon + ORPHAN_AGE, player)
                .await?,
        );
        Ok(found)
    }

    /// It pages by score, since sweeps remove members meanwhile. A page that ends among equal
    /// scores is followed by one that begins with all of them.
    async fn due_by(
        &self,
        key: &str,
        latest: Time,
        player: &PlayerId,
    ) -> StoreResult<Vec<Listing>> {
        let (mut found, mut from, mut limit) = (Vec::new(), 0.0, LISTINGS_A_READ);
        loop {
            let args = (
                key,
                from,
                latest.millis(),
                "BYSCORE",
                "LIMIT",
                0,
                limit,
                "WITHSCORES",
            );
            let page: Vec<(Vec<u8>, f64)> = self
                .redis
                .query("listings", key, redis::cmd("ZRANGE").arg(args))
                .await?;
            let listings = page
                .iter()
                .filter_map(|(member, _)| Listing::parse(str::from_utf8(member).ok()?));
            found.extend(listings.filter(|listing| listing.players.contains(player)));
            let Some(&(_, last)) = page.get(limit - 1) else {
                return Ok(found);
            };
            limit = if last == from {
                2 * limit
            } else {
                LISTINGS_A_READ
            };
            from = last;
        }
    }
}

#[async_trait]
impl Renaming for RedisStore {
    async fn pseudonym_for(&self, player: &PlayerId, proposed: &PlayerId) -> StoreResult<PlayerId> {
        let script = scripts::Pseudonym {
            erasure: &self.keys.erasure(player),
            proposed: proposed.as_str(),
            expiry: (self.now() + PSEUDONYM_LIFETIME).millis(),
        };
        let pseudonym: String = self.redis.run_replicated(script).await?;
        PlayerId::new(&pseudonym).map_err(|_| StoreError::Corrupt("pseudonym"))
    }

    async fn forget_pseudonym(&self, player: &PlayerId) -> StoreResult<()> {
        // Late entries can outlast their games, and their key has the id.
        let late = self.keys.late_entries(&Owner::Player(player.clone()));
        for key in [late, self.keys.erasure(player)] {
            let delete = redis::cmd("DEL").arg(&key).take();
            self.redis.query::<()>("pseudonym", &key, &delete).await?;
        }
        Ok(())
    }

    async fn rename(&self, rename: Rename<'_>) -> StoreResult<Renamed> {
        let (id, old) = (&rename.listing.entry.id, rename.old_records);
        let partition = self.keys.of(id);
        let script = scripts::Rename {
            game: &partition.game(id),
            listings: &partition.listings,
            archived_listings: &partition.archived_listings,
            unindexed: &partition.unindexed,
            held: &partition.held(old.format),
            last_queue: partition.last_queue(old.format),
            id: id.as_str(),
            head: &write_head(old.head),
            old_record: &old.game,
            record: rename.game,
            old_state: &old.state,
            state: rename.state,
            old_listing: &rename.old_listing.text(),
            listing: &rename.listing.text(),
            lease: millis(LEASE),
        };
        Ok(match self.redis.run_replicated(script).await? {
            1 => Renamed::Done,
            2 => Renamed::Unpublished,
            3 => Renamed::Unarchived,
            4 => Renamed::Unindexed,
            0 | 5_u8.. => Renamed::Conflict,
        })
    }

    async fn add_entry(&self, player: &PlayerId, entry: &Entry) -> StoreResult<()> {
        let index = self.keys.index(&Owner::Player(player.clone()), Scope::All);
        self.add_member(&index, 0, &entry.to_string()).await
    }

    async fn unindexed_listings(&self, player: &PlayerId) -> StoreResult<Vec<Listing>> {
        let partitions = self.keys.partitions.iter();
        let searches = partitions
            .map(|partition| self.due_by(&partition.unindexed, Time(u64::MAX / 2), player));
        Ok(try_join_all(searches).await?.concat())
    }

    async fn expiring_listings(&self, player: &PlayerId) -> StoreResult<Vec<Listing>> {
        let partitions = self.keys.partitions.iter();
        let searches = partitions.map(|partition| self.expiring_in(partition, player));
        Ok(try_join_all(searches).await?.concat())
    }

    async fn remove_unclaimed_listing(&self, listing: &Listing) -> StoreResult<()> {
        self.remove_entries(listing).await?;
        let partition = self.keys.of(&listing.entry.id);
        for key in [
            &partition.archived_listings,
            &partition.listings,
            &partition.unindexed,
        ] {
            self.remove_member(key, &listing.text()).await?;
        }
        Ok(())
    }
}
