use async_trait::async_trait;

use super::games::{records, write_head};
use super::{RedisStore, millis, scripts};
use crate::store::{
    Attended, Attending, Entry, Guest, Noted, NotificationId, PRESENCE_LEASE, Queue, Rewrite,
    StoreResult,
};
use crate::table::{GameId, LeaseId, NOTIFICATION_LIFETIME, Time};

impl RedisStore {
    async fn lease(
        &self,
        partition: usize,
        host: LeaseId,
        is_new: bool,
    ) -> StoreResult<Option<u64>> {
        let partition = &self.keys.partitions[partition];
        let script = scripts::Lease {
            hosts: &partition.hosts,
            leases: &partition.leases,
            host: host.0,
            length: millis(PRESENCE_LEASE),
            is_new,
        };
        self.redis.run(script).await
    }
}

#[async_trait]
impl Attending for RedisStore {
    async fn load_attended(&self, id: &GameId) -> StoreResult<Attended> {
        let game = &self.keys.of(id).game(id);
        let (time, fields, attendance) = self.redis.run(scripts::LoadAttended { game }).await?;
        Ok(Attended {
            now: self.read_clock(time),
            records: records(fields)?,
            attendance,
        })
    }

    /// It waits for no Redis replica: a host finds out from its lease what a failover has lost, and
    /// a lost check is simply due again.
    async fn rewrite_attendance(&self, rewrite: Rewrite<'_>) -> StoreResult<Noted> {
        let (entry, mail) = (rewrite.entry, rewrite.mail);
        let partition = self.keys.of(&entry.id);
        let guests = rewrite.guest.map(|(host, _)| partition.guests(host));
        let (host, guest) = match rewrite.guest {
            Some((host, Guest::Staying)) => (host.0, "staying"),
            Some((host, Guest::Leaving)) => (host.0, "leaving"),
            Some((host, Guest::Released)) => (host.0, "released"),
            None => (0, ""),
        };
        let withdrawn = mail.withdrawn.iter().map(|&key| (0, key));
        let posted = mail.posted.iter().map(|news| (news.due.millis(), news.key));
        let with_id = |(due, key)| (due, NotificationId::new(entry, key).to_string());
        let script = scripts::Attend {
            game: &partition.game(&entry.id),
            checks: partition.queue(Queue::checks(rewrite.format)),
            news: &partition.news,
            leases: &partition.leases,
            guests: guests.as_deref(),
            pubsub: self.pubsub.name(),
            id: entry.id.as_str(),
            head: &write_head(rewrite.head),
            old_record: rewrite.old,
            record: rewrite.new,
            notice: rewrite.notice,
            next_check: rewrite.next_check.map_or(0, Time::millis),
            host,
            guest,
            entry: &entry.to_string(),
            news_lifetime: millis(NOTIFICATION_LIFETIME),
            mail: withdrawn.chain(posted).map(with_id).collect(),
        };
        Ok(match self.redis.run(script).await? {
            1 => Noted::Done,
            2 => Noted::Lapsed,
            0 | 3_u8.. => Noted::Conflict,
        })
    }

    async fn open_lease(&self, partition: usize, host: LeaseId) -> StoreResult<()> {
        self.lease(partition, host, true).await.map(drop)
    }

    async fn renew_lease(&self, partition: usize, host: LeaseId) -> StoreResult<Option<u64>> {
        self.lease(partition, host, false).await
    }

    async fn guests(
        &self,
        partition: usize,
        host: LeaseId,
        most: usize,
    ) -> StoreResult<Vec<Entry>> {
        let key = self.keys.partitions[partition].guests(host);
        self.read_entries(&key, &["-", "+"], most).await
    }

    async fn is_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<bool> {
        let guests = self.keys.of(&entry.id).guests(host);
        let command = redis::cmd("ZSCORE")
            .arg((&guests, entry.to_string()))
            .take();
        let score: Option<f64> = self.redis.query("index", &guests, &command).await?;
        Ok(score.is_some())
    }

    async fn forget_guest(&self, host: LeaseId, entry: &Entry) -> StoreResult<()> {
        let guests = self.keys.of(&entry.id).guests(host);
        self.remove_member(&guests, &entry.to_string()).await
    }

    async fn forget_host(&self, partition: usize, host: LeaseId) -> StoreResult<()> {
        let hosts = &self.keys.partitions[partition].hosts;
        self.remove_member(hosts, &host.0.to_string()).await
    }
}
