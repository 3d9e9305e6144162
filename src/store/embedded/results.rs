use std::ops::Range;
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::{OptionalExtension, Result};

use super::EmbeddedStore;
use super::session::Session;
use crate::store::results::{ERASURE_SLACK, OWN_RESULT_DELAY, digest_of};
use crate::store::{
    Delivery, Erasure, Fetch, MOST_SUBSCRIPTIONS, ResultId, Results, StoreResult, Subscription,
    SubscriptionName, Topic,
};
use crate::table::{PlayerId, Time};

const MOST_TRIMMED: u64 = 10_000;

impl Session<'_> {
    /// Of the results that are kept. They have no gaps.
    pub fn serials(&self) -> Result<Range<u64>> {
        let first = self.value("SELECT min(serial) FROM results", [])?;
        let last = self.value("SELECT max(serial) FROM results", [])?;
        Ok(first.unwrap_or(0)..last.map_or(0, |last: u64| last + 1))
    }

    /// Its ack timeout, and the serial of the last result that it has delivered.
    fn subscription(&self, name: &str) -> Result<Option<(Duration, u64)>> {
        let sql = "SELECT ack_timeout, last_delivered FROM subscriptions WHERE name = ?";
        let row = self.row(sql, [name]).optional()?;
        Ok(row.map(|(micros, last_delivered)| (Duration::from_micros(micros), last_delivered)))
    }

    fn subscriptions(&self) -> Result<Vec<Subscription>> {
        let sql = "SELECT name, ack_timeout, last_delivered,
                     (SELECT count(*) FROM deliveries WHERE subscription = name)
                   FROM subscriptions ORDER BY name";
        let kept = self.serials()?;
        let describe = |(name, micros, last_delivered, unacked): (String, u64, u64, u64)| {
            let undelivered = kept.end.saturating_sub(kept.start.max(last_delivered + 1));
            Some(Subscription {
                name: SubscriptionName::new(name).ok()?,
                ack_timeout: Duration::from_micros(micros),
                backlog: undelivered + unacked,
            })
        };
        Ok(self
            .rows(sql, [])?
            .into_iter()
            .filter_map(describe)
            .collect())
    }

    fn fetch(&self, fetch: Fetch) -> Result<Option<Vec<Delivery>>> {
        let (name, consumer, limit) = (fetch.subscription.as_str(), fetch.consumer, fetch.limit);
        let Some((ack_timeout, last_delivered)) = self.subscription(name)? else {
            return Ok(None);
        };
        let overdue = |is_own: bool, after: Duration| -> Result<Vec<u64>> {
            let sql = "SELECT serial FROM deliveries
                       WHERE subscription = ? AND (consumer = ?) = ? AND time <= ? ORDER BY serial LIMIT ?";
            let limit = if fetch.reclaim { limit } else { 0 };
            self.column(
                sql,
                (name, consumer, is_own, self.now.earlier_by(after), limit),
            )
        };
        let own = overdue(true, ack_timeout + OWN_RESULT_DELAY)?;
        let others = overdue(false, ack_timeout)?;
        let kept = self.serials()?;
        let fresh = kept.start.max(last_delivered + 1)..kept.end;

        let sql = "SELECT count(*) FROM deliveries WHERE subscription = ? AND consumer = ?";
        let (held,): (usize,) = self.row(sql, (name, consumer))?;
        let room = fetch.max_unacked.saturating_sub(held);
        let more = others.into_iter().chain(fresh).take(room);
        let serials = own.into_iter().chain(more).take(limit);
        serials
            .map(|serial| self.deliver(name, consumer, serial).map(Some))
            .collect()
    }

    fn deliver(&self, name: &str, consumer: &str, serial: u64) -> Result<Delivery> {
        let sql = "REPLACE INTO deliveries VALUES (?, ?, ?, ?)";
        self.execute(sql, (name, serial, consumer, self.now))?;
        let sql = "UPDATE subscriptions SET last_delivered = max(last_delivered, ?) WHERE name = ?";
        self.execute(sql, (serial, name))?;
        let (millis, record) = self.row(
            "SELECT millis, record FROM results WHERE serial = ?",
            [serial],
        )?;
        let id = ResultId { millis, serial };
        Ok(Delivery { id, record })
    }

    fn trim_results(&self, before: Time) -> Result<()> {
        let sql = "SELECT min(coalesce(
                     (SELECT min(serial) FROM deliveries WHERE subscription = name), last_delivered + 1
                   )) FROM subscriptions";
        let first_needed = self.value(sql, [])?.unwrap_or(u64::MAX);
        let kept = self.serials()?;
        let end = kept.end.min(kept.start + MOST_TRIMMED).min(first_needed);
        let sql =
            "SELECT serial FROM results WHERE serial < ? AND millis >= ? ORDER BY serial LIMIT 1";
        let first_young = self.value(sql, (end, before.millis()))?;
        self.execute(
            "DELETE FROM results WHERE serial < ?",
            [first_young.unwrap_or(end)],
        )?;

        let oldest = self.value("SELECT millis FROM results ORDER BY serial LIMIT 1", [])?;
        let oldest = oldest.map_or(self.now, Time::from_millis);
        let sql = "DELETE FROM erasures WHERE time <= ?";
        self.execute(sql, [oldest.earlier_by(ERASURE_SLACK)])
            .map(drop)
    }
}

#[async_trait]
impl Results for EmbeddedStore {
    async fn append_result(&self, record: &[u8]) -> StoreResult<()> {
        let record = record.to_vec();
        let appending = self.database.write(|db| {
            db.publish(Topic::Results, Vec::new());
            db.execute(
                "INSERT INTO results (millis, record) VALUES (?, ?)",
                (db.now.millis(), record),
            )
        });
        appending.await.map(drop)
    }

    async fn put_subscription(
        &self,
        name: &SubscriptionName,
        ack_timeout: Duration,
    ) -> StoreResult<bool> {
        let sql = "INSERT INTO subscriptions (name, ack_timeout)
                   SELECT ?1, ?2 WHERE (SELECT count(*) FROM subscriptions WHERE name != ?1) < ?3
                   ON CONFLICT DO UPDATE SET ack_timeout = ?2";
        let values = (
            name.as_str().to_owned(),
            Time(0) + ack_timeout,
            MOST_SUBSCRIPTIONS,
        );
        Ok(self.database.write(|db| db.execute(sql, values)).await? == 1)
    }

    async fn subscriptions(&self) -> StoreResult<Vec<Subscription>> {
        self.database.read(|db| db.subscriptions()).await
    }

    async fn delete_subscription(&self, name: &SubscriptionName) -> StoreResult<bool> {
        let name = name.clone();
        let deleting = self.database.write(move |db| {
            db.publish(Topic::Results, Vec::new());
            db.execute("DELETE FROM subscriptions WHERE name = ?", [name.as_str()])
        });
        Ok(deleting.await? == 1)
    }

    async fn fetch_results(&self, fetch: Fetch<'_>) -> StoreResult<Option<Vec<Delivery>>> {
        let (subscription, consumer) = (fetch.subscription.clone(), fetch.consumer.to_owned());
        let Fetch {
            max_unacked,
            limit,
            reclaim,
            ..
        } = fetch;
        let fetching = self.database.write(move |db| {
            db.fetch(Fetch {
                subscription: &subscription,
                consumer: &consumer,
                max_unacked,
                limit,
                reclaim,
            })
        });
        fetching.await
    }

    async fn ack_results(&self, name: &SubscriptionName, ids: &[ResultId]) -> StoreResult<bool> {
        let (name, mut ids) = (name.clone(), ids.to_vec());
        // A caller can make up an id that SQLite's integers cannot hold.
        ids.retain(|id| i64::try_from(id.serial.max(id.millis)).is_ok());
        let acking = self.database.write(move |db| {
            let sql = "DELETE FROM deliveries WHERE subscription = ?1 AND serial = ?2
                       AND EXISTS (SELECT 1 FROM results WHERE serial = ?2 AND millis = ?3)";
            for id in ids {
                db.execute(sql, (name.as_str(), id.serial, id.millis))?;
            }
            db.publish(Topic::Results, Vec::new());
            Ok(db.subscription(name.as_str())?.is_some())
        });
        acking.await
    }

    async fn note_erasure(&self, player: &PlayerId, pseudonym: &PlayerId) -> StoreResult<()> {
        self.rename_in_results(player, pseudonym).await?;
        let (digest, pseudonym) = (digest_of(player), pseudonym.clone());
        let sql = "REPLACE INTO erasures VALUES (?, ?, ?)";
        self.database
            .write(|db| db.execute(sql, (digest, db.now, pseudonym)))
            .await
            .map(drop)
    }

    async fn erasures(&self, players: &[&PlayerId]) -> StoreResult<Vec<Option<Erasure>>> {
        let digests: Vec<Vec<u8>> = players.iter().copied().map(digest_of).collect();
        let reading = self.database.read(|db| {
            let read = |digest| {
                let row = db.row(
                    "SELECT time, pseudonym FROM erasures WHERE digest = ?",
                    [digest],
                );
                row.map(|(time, pseudonym)| Erasure { time, pseudonym })
                    .optional()
            };
            digests.into_iter().map(read).collect()
        });
        reading.await
    }

    async fn trim_results(&self, before: Time) -> StoreResult<()> {
        self.database.write(move |db| db.trim_results(before)).await
    }
}
