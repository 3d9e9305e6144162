use async_trait::async_trait;

use super::RedisStore;
use super::amendments::trail_record;
use super::queues::{edit_records, edited_notifications};
use super::record::record;
use super::script::script;
use crate::store::{
    AttendanceWrite, AttendanceWritten, Entry, JobKind, LEASE, LeaseChange, LeaseUse,
    PRESENCE_LEASE, Presence, QueueChange, QueueEdit, StoreResult,
};
use crate::table::{LeaseId, NOTIFICATION_LIFETIME};

#[async_trait]
impl Presence for RedisStore {
    /// It waits for no Redis replica: a writer finds out from its lease what a failover has lost, and
    /// a lost check is simply due again.
    async fn write_attendance(&self, write: AttendanceWrite<'_>) -> StoreResult<AttendanceWritten> {
        let partition = self.keys.of(&write.entry.id);
        let is_removal = |edit: &&QueueEdit| matches!(edit.change, QueueChange::Remove);
        let (removals, additions): (Vec<_>, Vec<_>) = write.edits.iter().partition(is_removal);
        let script = script!("write_attendance" using "edits", "trail" {
            game: partition.game(&write.entry.id),
            head: write.head,
            old: write.old,
            new: write.new,
            additions: edit_records(partition, additions),
            removals: edit_records(partition, removals),
            lease: write.lease.map(|(id, lease_use)| record! {
                id: id.to_string(),
                counts: partition.lease_counts(),
                games: partition.games_under(id),
                entry: write.entry.to_string(),
                has_streams: lease_use == LeaseUse::HasStreams,
                has_lapsed: lease_use == LeaseUse::Lapsed,
            }),
            notifications: edited_notifications(partition, write.edits)
                .map(|queue| record! { queue: queue, lifetime: NOTIFICATION_LIFETIME }),
            trail: trail_record(write.trail),
            notice: write.notice,
            pubsub: self.pubsub.name(),
        });
        Ok(match self.redis.run::<String>(script).await?.as_str() {
            "done" => AttendanceWritten::Done,
            "lapsed" => AttendanceWritten::Lapsed,
            _ => AttendanceWritten::Conflict,
        })
    }

    async fn change_lease(
        &self,
        partition: usize,
        lease: LeaseId,
        change: LeaseChange,
    ) -> StoreResult<Option<u64>> {
        let partition = &self.keys.partitions[partition];
        let script = script!("change_lease" {
            queue: partition.queue(JobKind::PresenceLease.queue()),
            counts: partition.lease_counts(),
            id: lease.to_string(),
            length: PRESENCE_LEASE,
            claim_lease: LEASE,
            change: match change {
                LeaseChange::Open => "open",
                LeaseChange::Renew => "renew",
                LeaseChange::Revoke => "revoke",
            },
        });
        self.redis.run(script).await
    }

    async fn games_under(
        &self,
        partition: usize,
        lease: LeaseId,
        from: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>> {
        let key = self.keys.partitions[partition].games_under(lease);
        let start = from.map_or("-".into(), |entry| format!("[{entry}"));
        self.read_entries(&key, &[&start, "+"], limit).await
    }

    async fn forget_game_under(&self, lease: LeaseId, entry: &Entry) -> StoreResult<()> {
        let key = self.keys.of(&entry.id).games_under(lease);
        self.remove_member(&key, &entry.to_string()).await
    }
}
