//! Commits, several to a call of `lua/commit.lua` when they come together.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::RedisStore;
use super::commit_arguments::Arguments;
use super::keys::{self, PARTITIONS};
use super::link::{MOST_WAITING_WRITES, read, read_written};
use super::script::script;
use crate::batch::Batches;
use crate::store::{Commit, Copies, StoreResult, Written};

pub(super) struct CommitBatches {
    /// A script's keys must share a slot on a Cluster, and behind a proxy that hides one.
    keeps_slots_apart: AtomicBool,
    by_partition: Vec<Batches<Arguments, StoreResult<Answer>>>,
    for_all: Batches<Arguments, StoreResult<Answer>>,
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

    fn of(&self, partition: usize) -> &Batches<Arguments, StoreResult<Answer>> {
        match self.keeps_slots_apart.load(Relaxed) {
            true => &self.by_partition[partition],
            false => &self.for_all,
        }
    }
}

impl RedisStore {
    pub(super) async fn commit_in_batch(&self, commit: &Commit) -> StoreResult<Written> {
        let number = keys::partition_of(&commit.id);
        let partition = &self.keys.partitions[number];
        let (game, arguments) = (partition.game(&commit.id), Arguments::of(commit, partition));
        let batches = self.commits.of(number);
        let submitted = pin!(batches.submit(arguments, |batch| self.commit_all(batch)));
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

    async fn commit_all(&self, commits: Vec<Arguments>) -> Vec<StoreResult<Answer>> {
        let pubsub = self.pubsub.name();
        let mut script = script!("commit" using "edits", "trail" { pubsub: pubsub });
        let (count, mut keys_of_extras) = (commits.len(), Vec::new());
        for commit in commits {
            script.input.keys.extend(commit.keys);
            script.positional.push(commit.values);
            keys_of_extras.extend(commit.keys_of_extras);
        }
        script.input.keys.extend(keys_of_extras);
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
            return vec![Ok(answer(Written::Conflict)); count];
        }
        match read::<Vec<String>>(reply) {
            Ok(outcomes) => outcomes
                .iter()
                .map(|it| read_written(it).map(answer))
                .collect(),
            Err(error) => vec![Err(error); count],
        }
    }
}
