//! Commits, several to a call of `lua/commit.lua` when they come together.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::RedisStore;
use super::games::{read_written, tagged};
use super::keys::{self, PARTITIONS, Partition};
use super::link::{MOST_WAITING_WRITES, read};
use super::queues::edit_records;
use super::record::{Input, record};
use super::script::script;
use crate::batch::Batches;
use crate::store::{Commit, Copies, StoreResult, Written};
use crate::table::SHORTEST_OUTAGE;

pub(super) struct CommitBatches {
    /// A script's keys must share a slot on a Cluster, and behind a proxy that hides one.
    keeps_slots_apart: AtomicBool,
    by_partition: Vec<Batches<Input, StoreResult<Answer>>>,
    for_all: Batches<Input, StoreResult<Answer>>,
}

#[derive(Clone, Copy)]
struct Answer {
    written: Written,
    /// Until a slot has moved whole, its subscribers stay on its old node, and miss the script's notice.
    is_from_importer: bool,
}

impl CommitBatches {
    pub fn new(is_cluster: bool) -> CommitBatches {
        let batches = || Batches::new(MOST_WAITING_WRITES, Duration::ZERO);
        CommitBatches {
            keeps_slots_apart: AtomicBool::new(is_cluster),
            by_partition: (0..PARTITIONS).map(|_| batches()).collect(),
            for_all: batches(),
        }
    }

    fn of(&self, partition: usize) -> &Batches<Input, StoreResult<Answer>> {
        match self.keeps_slots_apart.load(Relaxed) {
            true => &self.by_partition[partition],
            false => &self.for_all,
        }
    }
}

fn commit_record(commit: &Commit, partition: &Partition) -> Input {
    let Commit { id, timing, .. } = commit;
    let events = commit.events.iter().map(|event| tagged(commit.tag, event));
    let no_outage_since = timing.and_then(|timing| timing.no_outage_since);
    record! {
        game: partition.game(id),
        log: partition.log(id),
        old_head: commit.after,
        old_version: commit.after.version,
        old_format: commit.old_format,
        head: commit.head(),
        raised_format: Some(commit.format).filter(|&format| format != commit.old_format),
        state: commit.state,
        events: Vec::from_iter(events),
        edits: edit_records(partition, &commit.edits),
        notice: commit.notice,
        receipt: commit.receipt.as_ref().map(|(request, receipt)| {
            record! { requests: partition.requests(id), request: request[..], record: receipt }
        }),
        attendance: commit.attendance,
        time: timing.map(|timing| timing.time),
        tolerance: timing.map(|timing| timing.tolerance),
        outage_check: no_outage_since.map(|since| {
            record! { sweep: partition.sweep(), since: since, shortest: SHORTEST_OUTAGE }
        }),
    }
}

impl RedisStore {
    pub(super) async fn commit_in_batch(&self, commit: &Commit) -> StoreResult<Written> {
        let number = keys::partition_of(&commit.id);
        let partition = &self.keys.partitions[number];
        let (game, record) = (partition.game(&commit.id), commit_record(commit, partition));
        let batches = self.commits.of(number);
        let submitted = batches.submit(record, |batch| self.commit_all(batch));
        let answer = self
            .redis
            .operate_in_batch("commit", &game, submitted)
            .await?;

        let is_applied = answer.written == Written::Applied;
        if is_applied && answer.is_from_importer && self.pubsub.is_sharded() {
            let publish = redis::cmd("SPUBLISH").arg((&*game, &commit.notice)).take();
            let owner = self.redis.primaries.owner_of(&game);
            tokio::spawn(async move { owner.ask(publish).await });
        }
        Ok(answer.written)
    }

    async fn commit_all(&self, commits: Vec<Input>) -> Vec<StoreResult<Answer>> {
        let pubsub = self.pubsub.name();
        let script = script!("commit" using "edits" { commits: commits, pubsub: pubsub });
        let reply = self.redis.send_script(&script, Some(Copies::Usual)).await;
        let is_from_importer = reply.as_ref().is_ok_and(|reply| reply.is_from_importer);
        let answer = |written| Answer {
            written,
            is_from_importer,
        };
        if reply
            .as_ref()
            .is_err_and(|error| error.code() == Some("CROSSSLOT"))
        {
            self.commits.keeps_slots_apart.store(true, Relaxed);
            // Nothing was written, and after a conflict each caller tries again.
            return vec![Ok(answer(Written::Conflict)); commits.len()];
        }
        match read::<Vec<String>>(reply) {
            Ok(outcomes) => outcomes
                .iter()
                .map(|it| read_written(it).map(answer))
                .collect(),
            Err(error) => vec![Err(error); commits.len()],
        }
    }
}
