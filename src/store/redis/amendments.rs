use async_trait::async_trait;

use super::RedisStore;
use super::link::read_written;
use super::record::{Input, record};
use super::script::script;
use crate::codec::stored::{TRAIL_ENTRIES_KEPT, TRAIL_ENTRY_BYTES};
use crate::store::{Amendments, Job, StoreResult, Written};
use crate::table::{GameId, Head, Time};

/// As `lua/include/trail.lua` takes them. `None` if there are none.
pub(super) fn trail_record(entries: &[u8]) -> Option<Input> {
    (!entries.is_empty()).then(|| {
        record! { entries: entries, entry_bytes: TRAIL_ENTRY_BYTES, kept_a_seat: TRAIL_ENTRIES_KEPT }
    })
}

#[async_trait]
impl Amendments for RedisStore {
    async fn add_to_trail(&self, id: &GameId, entries: &[u8], latest: Time) -> StoreResult<()> {
        let script = script!("add_to_trail" using "trail" {
            game: self.keys.of(id).game(id),
            trail: trail_record(entries),
            latest: latest,
        });
        self.redis.run(script).await
    }

    async fn queue_annulment(&self, job: &Job, due: Time) -> StoreResult<Written> {
        let partition = &self.keys.partitions[job.partition];
        let script = script!("queue_annulment" {
            sweep: partition.sweep(),
            queue: partition.queue(job.queue),
            item: job.item,
            due: due,
        });
        read_written(&self.redis.run_replicated::<String>(script).await?)
    }

    async fn annul(
        &self,
        id: &GameId,
        head: Head,
        proposed: &[u8],
    ) -> StoreResult<Option<Vec<u8>>> {
        let game = self.keys.of(id).game(id);
        let script = script!("annul" { game: game, head: head, proposed: proposed });
        self.redis.run_replicated(script).await
    }
}
