use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::select_ok;

use super::keys::PARTITIONS;
use super::{RedisStore, scripts};
use crate::store::index::INDEX_CHECK_DELAY;
use crate::store::{
    Commit, Copies, Creation, Games, Glance, Indexed, Loaded, Log, Queue, Records, RequestKey,
    StoreError, StoreResult, Written,
};
use crate::table::{GameId, Head, Tag, Time};
use crate::vocabulary::Format;

type Field = Option<Vec<u8>>;
/// Format, head, game and state.
pub(super) type Fields = (Field, Field, Field, Field);
/// Seconds and microseconds.
type Reading = (u64, u64);

impl RedisStore {
    pub(super) fn read_clock(&self, (seconds, micros): Reading) -> Time {
        self.clock.set(Time(micros) + Duration::from_secs(seconds))
    }
}

#[async_trait]
impl Games for RedisStore {
    fn now(&self) -> Time {
        self.clock.now()
    }

    /// On a Cluster any of three distant partitions will do: one failed shard must not take
    /// every replica out of service for the games on the others.
    async fn probe(&self) -> StoreResult<()> {
        let spacing = if self.redis.is_cluster() {
            PARTITIONS.div_ceil(3)
        } else {
            PARTITIONS
        };
        // Each runs to its end, since one that is dropped while it waits takes its connection along.
        let probes = self
            .keys
            .partitions
            .iter()
            .step_by(spacing)
            .map(|partition| {
                let (redis, sweep) = (self.redis.clone(), partition.sweep.clone());
                let probe = tokio::spawn(async move {
                    redis.run_replicated(scripts::Probe { sweep: &sweep }).await
                });
                probe.map(|joined| {
                    joined.map_err(|error| {
                        StoreError::unavailable("the probe was cut short", error)
                    })?
                })
            });
        self.read_clock(select_ok(probes).await?.0);
        Ok(())
    }

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded> {
        let partition = self.keys.of(id);
        let requests = request.map(|_| partition.requests(id));
        let script = scripts::Load {
            game: &partition.game(id),
            requests: requests.as_deref(),
            request: request.as_ref().map(RequestKey::as_slice),
        };
        let (time, fields, receipt) = self.redis.run(script).await?;
        Ok(Loaded {
            now: self.read_clock(time),
            records: records(fields)?,
            receipt,
        })
    }

    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log> {
        let partition = self.keys.of(id);
        let script = scripts::ReadLog {
            game: &partition.game(id),
            log: &partition.events(id),
            first_index: after.saturating_sub(1).into(),
            last_index: (u64::from(after) + u64::from(limit)).saturating_sub(1),
        };
        let (time, fields, entries): (_, _, Vec<Vec<u8>>) = self.redis.run(script).await?;
        let (now, records) = (self.read_clock(time), records(fields)?);
        let mut entries = entries.into_iter().map(untag);
        let before = if after > 0 {
            entries.next().transpose()?
        } else {
            None
        };
        let events = entries.take(limit as usize).collect::<StoreResult<_>>()?;
        Ok(Log {
            now,
            records,
            tag_before: before.map(|(tag, _)| tag),
            events,
        })
    }

    async fn glance(&self, id: &GameId) -> StoreResult<Glance> {
        let game = self.keys.of(id).game(id);
        let command = redis::cmd("HMGET")
            .arg((&game, "head", "attendance"))
            .take();
        let (head, attendance): (Field, Field) = self.redis.query("head", &game, &command).await?;
        Ok(Glance {
            head: head.map(|bytes| read_head(&bytes)).transpose()?,
            attendance: attendance.unwrap_or_default(),
        })
    }

    async fn create(&self, creation: &Creation) -> StoreResult<Written> {
        let id = &creation.listing.entry.id;
        let partition = self.keys.of(id);
        let create_time = creation.listing.entry.create_time;
        let index_check = match creation.indexed {
            Indexed::Wholly => create_time + INDEX_CHECK_DELAY,
            Indexed::Partly => create_time,
        };
        let script = scripts::Create {
            game: &partition.game(id),
            log: &partition.events(id),
            requests: &partition.requests(id),
            queue: partition.queue(creation.queue),
            listings: &partition.listings,
            checks: partition.queue(Queue::checks(creation.queue.format)),
            unindexed: self.redis.is_cluster().then_some(&partition.unindexed),
            id: id.as_str(),
            format: creation.queue.format.0,
            head: &write_head(Head {
                version: 1,
                tag: creation.tag,
            }),
            record: &creation.game,
            state: &creation.state,
            event: &tagged(creation.tag, &creation.event),
            due: creation.due.millis(),
            listing: &creation.listing.text(),
            latest: creation.latest_arrival().millis(),
            index_check: index_check.millis(),
            check: creation.check.map(Time::millis),
        };
        self.redis.run_replicated(script).await.map(written)
    }

    async fn commit(&self, commit: &Commit) -> StoreResult<Written> {
        let written = self.commit_in_batch(commit).await?;
        if written == Written::Applied && commit.copies == Copies::All {
            self.confirm(&commit.id, commit.head(), Copies::All).await?;
        }
        Ok(written)
    }

    async fn file_receipt(
        &self,
        id: &GameId,
        head: Head,
        request: RequestKey,
        receipt: &[u8],
    ) -> StoreResult<Written> {
        let partition = self.keys.of(id);
        let script = scripts::FileReceipt {
            game: &partition.game(id),
            requests: &partition.requests(id),
            head: &write_head(head),
            request: &request,
            receipt,
        };
        self.redis.run_replicated(script).await.map(written)
    }

    fn waits_for_replicas(&self) -> bool {
        self.redis.waits_for_replicas()
    }

    async fn confirm(
        &self,
        id: &GameId,
        Head { version, tag }: Head,
        copies: Copies,
    ) -> StoreResult<()> {
        if !self.waits_for_replicas() {
            return Ok(());
        }
        let script = scripts::Confirm {
            log: &self.keys.of(id).events(id),
            index: version - 1,
            tag: &tag.get().to_be_bytes(),
        };
        if self.redis.run_with_copies(script, copies).await? {
            return Ok(());
        }
        Err(StoreError::unavailable(
            "Redis failed over during the call",
            "the event is gone",
        ))
    }

    async fn confirm_ending(
        &self,
        id: &GameId,
        format: Format,
        head: Head,
        copies: Copies,
    ) -> StoreResult<()> {
        if !self.waits_for_replicas() {
            return Ok(());
        }
        let partition = self.keys.of(id);
        let script = scripts::IsRetired {
            game: &partition.game(id),
            last_queue: partition.last_queue(format),
            id: id.as_str(),
            head: &write_head(head),
        };
        if self.redis.run(script).await? {
            return Ok(());
        }
        self.confirm(id, head, copies).await
    }
}

/// Reads the reply of `create.lua` or `commit.lua`.
pub(super) fn written(reply: i64) -> Written {
    match reply {
        1 => Written::Applied,
        2 => Written::Late,
        _ => Written::Conflict,
    }
}

pub(super) fn records(fields: Fields) -> StoreResult<Option<Records>> {
    match fields {
        (None, None, None, None) => Ok(None),
        (Some(format), head, game, state) => {
            let format = str::from_utf8(&format)
                .ok()
                .and_then(|text| text.parse().ok());
            Ok(Some(Records {
                format: format.map(Format).ok_or(StoreError::Corrupt("format"))?,
                head: read_head(&head.unwrap_or_default())?,
                game: game.unwrap_or_default(),
                state: state.unwrap_or_default(),
            }))
        }
        (None, ..) => Err(StoreError::Corrupt("format")),
    }
}

pub(super) fn write_head(head: Head) -> [u8; 8] {
    (u64::from(head.version) << 32 | u64::from(head.tag.get())).to_be_bytes()
}

fn read_head(bytes: &[u8]) -> StoreResult<Head> {
    let number = bytes.try_into().ok().map(u64::from_be_bytes);
    let head = number.and_then(|number| {
        Some(Head {
            version: (number >> 32) as u32,
            tag: Tag::new(number as u32)?,
        })
    });
    head.ok_or(StoreError::Corrupt("head"))
}

pub(super) fn tagged(tag: Tag, event: &[u8]) -> Vec<u8> {
    [&tag.get().to_be_bytes(), event].concat()
}

fn untag(mut entry: Vec<u8>) -> StoreResult<(Tag, Vec<u8>)> {
    let tag = entry
        .first_chunk()
        .and_then(|bytes| Tag::new(u32::from_be_bytes(*bytes)));
    let tag = tag.ok_or(StoreError::Corrupt("event tag"))?;
    entry.drain(..4);
    Ok((tag, entry))
}
