use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::select_ok;

use super::RedisStore;
use super::keys::{PARTITIONS, Partition};
use super::link::read_written;
use super::oversight::index_edit;
use super::queues::edit_records;
use super::record::{Input, Output, record};
use super::script::script;
use crate::store::{
    Commit, Copies, Creation, GameRecords, Glance, JobKind, Loaded, Log, Queue, Records,
    RequestKey, StoreError, StoreResult, Written,
};
use crate::table::{GameId, Head, SIGNAL_BURST, SIGNAL_INTERVAL, Tag, Time};
use crate::vocabulary::Format;

type Field = Option<Vec<u8>>;

impl RedisStore {
    fn read_clock(&self, (seconds, micros): (u64, u64)) -> Time {
        self.clock.set(Time(micros) + Duration::from_secs(seconds))
    }

    async fn run_load(
        &self,
        id: &GameId,
        receipt: Option<Input>,
        part: Option<Input>,
    ) -> StoreResult<Output> {
        let game = self.keys.of(id).game(id);
        let mut script = script!("load" { game: game, receipt: receipt, part: part });
        if part.is_some() {
            script.name = "read_log";
        }
        self.redis.run(script).await
    }

    async fn load_as_stored(
        &self,
        id: &GameId,
        request: Option<RequestKey>,
    ) -> StoreResult<Loaded> {
        let requests = || self.keys.of(id).requests(id);
        let receipt = request.map(|key| record! { requests: requests(), request: key[..] });
        let mut output = self.run_load(id, receipt, None).await?;
        Ok(Loaded {
            now: self.read_clock(output.take("time")?),
            records: read_records(&mut output)?,
            attendance: output.take::<Field>("attendance")?.unwrap_or_default(),
            receipt: output.take("receipt")?,
        })
    }

    /// A game leaves that queue only once its ending is safe.
    pub(super) async fn confirm_while_in(
        &self,
        queue: Queue,
        id: &GameId,
        head: Head,
        copies: Copies,
    ) -> StoreResult<()> {
        if !self.waits_for_replicas() {
            return Ok(());
        }
        let partition = self.keys.of(id);
        let script = script!("is_retired" {
            game: partition.game(id),
            queue: partition.queue(queue),
            id: id,
            head: head,
        });
        if self.redis.run(script).await? {
            return Ok(());
        }
        self.confirm(id, head, copies).await
    }

    pub(super) async fn read_log_as_stored(
        &self,
        id: &GameId,
        after: u32,
        limit: u32,
    ) -> StoreResult<Log> {
        let part = record! {
            log: self.keys.of(id).log(id),
            first_index: after.saturating_sub(1),
            last_index: (u64::from(after) + u64::from(limit)).saturating_sub(1),
            has_trail: after == 0,
        };
        let mut output = self.run_load(id, None, Some(part)).await?;
        let mut events = output.take::<Vec<_>>("events")?.into_iter().map(untag);
        let before = (after > 0).then(|| events.next()).flatten().transpose()?;
        Ok(Log {
            now: self.read_clock(output.take("time")?),
            records: read_records(&mut output)?,
            tag_before: before.map(|(tag, _)| tag),
            events: events.take(limit as usize).collect::<StoreResult<_>>()?,
            trail: output.take::<Field>("trail")?.unwrap_or_default(),
        })
    }
}

#[async_trait]
impl GameRecords for RedisStore {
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
        let probe = |partition: &Partition| {
            let (redis, script) = (
                self.redis.clone(),
                script!("probe" { sweep: partition.sweep() }),
            );
            let cut_short = |error| StoreError::unavailable("the probe was cut short", error);
            let probing = tokio::spawn(async move { redis.run_replicated(script).await });
            probing.map(move |joined| joined.map_err(cut_short)?)
        };
        let probes = self.keys.partitions.iter().step_by(spacing).map(probe);
        self.read_clock(select_ok(probes).await?.0);
        Ok(())
    }

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded> {
        let read = || self.load_as_stored(id, request);
        self.read_raised(id, read, |found| &found.records).await
    }

    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log> {
        let read = || self.read_log_as_stored(id, after, limit);
        self.read_raised(id, read, |found| &found.records).await
    }

    async fn glance(&self, id: &GameId) -> StoreResult<Glance> {
        let (game, fields) = (self.keys.of(id).game(id), ("head", "attendance"));
        let (head, attendance): (Field, Field) =
            self.redis.query("head", "HMGET", &game, fields).await?;
        Ok(Glance {
            head: head.map(|bytes| read_head(&bytes)).transpose()?,
            attendance: attendance.unwrap_or_default(),
        })
    }

    async fn create(&self, creation: &Creation) -> StoreResult<Written> {
        let Creation { id, records, .. } = creation;
        let partition = self.keys.of(id);
        let mut edits = edit_records(partition, &creation.edits);
        edits.push(index_edit(partition, id, true));
        let script = script!("create" using "edits" {
            game: partition.game(id),
            log: partition.log(id),
            requests: partition.requests(id),
            sweep: partition.sweep(),
            edits: edits,
            format: records.format,
            head: records.head,
            record: records.game,
            state: records.state,
            events: Vec::from_iter(creation.events.iter().map(|it| tagged(records.head.tag, it))),
            latest_arrival: creation.latest_arrival,
        });
        read_written(&self.redis.run_replicated::<String>(script).await?)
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
        let script = script!("file_receipt" {
            game: partition.game(id),
            requests: partition.requests(id),
            head: head,
            request: request[..],
            receipt: receipt,
        });
        read_written(&self.redis.run_replicated::<String>(script).await?)
    }

    async fn send_signal(&self, id: &GameId, seat: u8, notice: &[u8]) -> StoreResult<bool> {
        let script = script!("send_signal" {
            game: self.keys.of(id).game(id),
            seat: u32::from(seat),
            interval: SIGNAL_INTERVAL,
            burst: SIGNAL_BURST,
            notice: notice,
            pubsub: self.pubsub.name(),
        });
        self.redis.run(script).await
    }

    fn waits_for_replicas(&self) -> bool {
        self.redis.waits_for_replicas()
    }

    async fn confirm(&self, id: &GameId, head: Head, copies: Copies) -> StoreResult<()> {
        if !self.waits_for_replicas() {
            return Ok(());
        }
        let script = script!("confirm" {
            log: self.keys.of(id).log(id),
            index: head.version - 1,
            tag: tagged(head.tag, &[]),
        });
        let is_there: bool = self.redis.run_with_copies(script, Some(copies)).await?;
        let lost =
            || StoreError::unavailable("Redis failed over during the call", "the event is gone");
        is_there.then_some(()).ok_or_else(lost)
    }

    async fn confirm_ending(
        &self,
        id: &GameId,
        format: Format,
        head: Head,
        copies: Copies,
    ) -> StoreResult<()> {
        let outbox = JobKind::Result.queue_in(format);
        self.confirm_while_in(outbox, id, head, copies).await
    }
}

fn read_records(output: &mut Output) -> StoreResult<Option<Records>> {
    let [format, head, game, state] =
        ["format", "head", "game", "state"].map(|name| output.take::<Field>(name));
    let (format, head, game, state) = (format?, head?, game?, state?);
    if [&format, &head, &game, &state] == [&None; 4] {
        return Ok(None);
    }
    let number = format.and_then(|bytes| str::from_utf8(&bytes).ok()?.parse().ok());
    Ok(Some(Records {
        format: number.map(Format).ok_or(StoreError::Corrupt("format"))?,
        head: read_head(&head.unwrap_or_default())?,
        game: game.unwrap_or_default(),
        state: state.unwrap_or_default(),
        annulment: output.take::<Field>("annulment")?.unwrap_or_default(),
    }))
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
