use async_trait::async_trait;

use super::MemoryStore;
use crate::store::{GameRecords, JobKind, LEASE, Rename, Renamed, Renaming, StoreResult};
use crate::table::PlayerId;

#[async_trait]
impl Renaming for MemoryStore {
    async fn pseudonym_for(&self, player: &PlayerId, proposed: &PlayerId) -> StoreResult<PlayerId> {
        let mut data = self.data.lock();
        let pseudonym = data.pseudonyms.entry(player.clone());
        Ok(pseudonym.or_insert_with(|| proposed.clone()).clone())
    }

    async fn forget_pseudonym(&self, player: &PlayerId) -> StoreResult<()> {
        self.data.lock().pseudonyms.remove(player);
        Ok(())
    }

    async fn rename(&self, rename: Rename<'_>) -> StoreResult<Renamed> {
        let (id, data) = (&rename.listing.entry.id, &mut *self.data.lock());
        if data.games.get(id).map(|game| &game.records) != Some(rename.old_records) {
            return Ok(Renamed::Conflict);
        }
        let (format, old_listing) = (rename.old_records.format, rename.old_listing.to_string());
        if data.has_job(JobKind::Result.queue_in(format), id) {
            return Ok(Renamed::Unpublished);
        }
        if data.has_job(JobKind::Archiving.queue_in(format), id) {
            return Ok(Renamed::Unarchived);
        }
        let indexing_due = data.queue(JobKind::Indexing.queue()).time_of(&old_listing);
        if indexing_due.is_some_and(|due| due <= self.now() + LEASE) {
            return Ok(Renamed::Unindexed);
        }
        for kind in [
            JobKind::Unlisting,
            JobKind::ArchivedUnlisting,
            JobKind::Indexing,
        ] {
            let queue = data.queue(kind.queue());
            if let Some(due) = queue.time_of(&old_listing) {
                queue.remove(&old_listing);
                queue.set(rename.listing.to_string(), due);
            }
        }
        let records = &mut data.games.get_mut(id).expect("it was just found").records;
        (records.game, records.state) = (rename.game.into(), rename.state.into());
        Ok(Renamed::Done)
    }
}
