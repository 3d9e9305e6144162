//! Commits, several to a call of `lua/commit.lua` when they come together.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use redis::{Arg, Cmd, Value};

use super::batch::Batches;
use super::games::{tagged, write_head, written};
use super::keys::{PARTITIONS, Partition};
use super::link::{MOST_WAITING_WRITES, explain, read};
use super::script::{Script, Source};
use super::{PubSubMode, RedisStore, millis};
use crate::store::{Commit, Copies, Queue, StoreError, StoreResult, Written};
use crate::table::{SHORTEST_OUTAGE, Time};
use crate::vocabulary::stored::write_flags;

pub(super) struct Lanes {
    /// A script's keys must share a slot on a Cluster, and behind a proxy that hides one.
    keeps_slots_apart: AtomicBool,
    by_partition: Vec<Batches<Inputs, Written>>,
    for_all: Batches<Inputs, Written>,
}

impl Lanes {
    pub fn new(is_cluster: bool) -> Lanes {
        let lane = || Batches::new(MOST_WAITING_WRITES);
        Lanes {
            keeps_slots_apart: AtomicBool::new(is_cluster),
            by_partition: (0..PARTITIONS).map(|_| lane()).collect(),
            for_all: lane(),
        }
    }

    fn of(&self, partition: usize) -> &Batches<Inputs, Written> {
        if self.keeps_slots_apart.load(Relaxed) {
            &self.by_partition[partition]
        } else {
            &self.for_all
        }
    }
}

/// One commit's keys and arguments, in the order in which `commit_next` in the script takes them.
/// A `Cmd` keeps a list of them in one buffer.
struct Inputs {
    /// The game's own comes first.
    keys: Cmd,
    /// The notice comes first.
    args: Cmd,
}

impl Inputs {
    fn new(commit: &Commit, partition: &Partition) -> Inputs {
        let id = &commit.id;
        let mut keys = Cmd::with_capacity(6, 256);
        keys.arg(partition.game(id))
            .arg(partition.events(id))
            .arg(partition.requests(id))
            .arg(partition.queue(commit.queue));
        if commit.old_queue != commit.queue {
            keys.arg(partition.queue(commit.old_queue))
                .arg(partition.mirror(commit.queue));
        }

        let key_count = keys.args_iter().len() as u64;
        let no_outage_since = commit.timing.and_then(|timing| timing.no_outage_since);
        if no_outage_since.is_some() {
            keys.arg(&partition.sweep);
        }
        if commit.check.is_some() {
            keys.arg(partition.queue(Queue::checks(commit.queue.format)));
        }
        if commit.old_queue.format != commit.queue.format {
            keys.arg(partition.queue(Queue::checks(commit.old_queue.format)));
        }
        if commit.relisting.is_some() {
            keys.arg(&partition.unindexed);
        }
        let extras = [
            commit.attendance.is_some(),
            commit.check.is_some_and(|check| check.is_certain),
            commit.relisting.is_some(),
        ];
        let (time, tolerance) = commit.timing.map_or((0, 0), |timing| {
            (timing.time.millis(), millis(timing.tolerance))
        });
        // One argument, since Redis takes longer to pass a number to Lua than to unpack it there.
        let numbers = [
            key_count,
            commit.events.len() as u64,
            commit.old_queue.format.0.into(),
            commit.queue.format.0.into(),
            commit.after.version.into(),
            time,
            tolerance,
            no_outage_since.map_or(0, Time::millis),
            commit.check.map_or(0, |check| check.by.millis()),
            write_flags(extras).into(),
        ];
        let (request, receipt): (&[u8], &[u8]) = match &commit.receipt {
            Some((request, receipt)) => (request, receipt),
            None => Default::default(),
        };
        let mut args = Cmd::with_capacity(12, 256 + 2 * commit.notice.len());
        args.arg(&commit.notice)
            .arg(numbers.map(u64::to_be_bytes).as_flattened())
            .arg(id.as_str())
            .arg(&write_head(commit.after))
            .arg(&write_head(commit.head()))
            .arg(&commit.state)
            .arg(commit.due.millis())
            .arg(request)
            .arg(receipt);
        for event in &commit.events {
            args.arg(tagged(commit.tag, event));
        }
        if let Some(attendance) = &commit.attendance {
            args.arg(attendance);
        }
        if let Some(relisting) = &commit.relisting {
            args.arg((
                relisting.old.text(),
                relisting.new.text(),
                relisting.due.millis(),
            ));
        }
        Inputs { keys, args }
    }

    fn game(&self) -> &str {
        let key = words(&self.keys).next().unwrap_or_default();
        str::from_utf8(key).expect("a key is text")
    }

    fn notice(&self) -> &[u8] {
        words(&self.args).next().unwrap_or_default()
    }
}

fn words(list: &Cmd) -> impl Iterator<Item = &[u8]> {
    list.args_iter().filter_map(|arg| match arg {
        Arg::Simple(word) => Some(word),
        _ => None,
    })
}

struct CommitAll<'a> {
    pubsub: PubSubMode,
    commits: &'a [Inputs],
}

impl Script for CommitAll<'_> {
    const NAME: &'static str = "commit";

    fn source() -> &'static Source {
        static SOURCE: LazyLock<Source> = LazyLock::new(|| {
            let preludes = [
                "local pubsub = ARGV[1] ",
                &format!("local SHORTEST_OUTAGE = {} ", millis(SHORTEST_OUTAGE)),
                include_str!("lua/announce.lua"),
                include_str!("lua/mirror.lua"),
            ];
            Source::new(include_str!("lua/commit.lua"), &preludes)
        });
        &SOURCE
    }

    fn first_key(&self) -> &str {
        self.commits[0].game()
    }

    fn items(&self) -> usize {
        self.commits.len()
    }

    fn write_inputs(&self, command: &mut Cmd) {
        let keys = || self.commits.iter().flat_map(|commit| words(&commit.keys));
        command.arg(keys().count());
        for key in keys() {
            command.arg(key);
        }
        command.arg(self.pubsub.name());
        for arg in self.commits.iter().flat_map(|commit| words(&commit.args)) {
            command.arg(arg);
        }
    }
}

impl RedisStore {
    pub(super) async fn commit_in_batch(&self, commit: &Commit) -> StoreResult<Written> {
        let number = self.keys.number_of(&commit.id);
        let partition = &self.keys.partitions[number];
        let inputs = Inputs::new(commit, partition);
        let lane = self.commits.of(number);
        let answer = lane.submit(inputs, |batch| self.commit_all(batch));
        self.redis
            .operate(CommitAll::NAME, &partition.sweep, answer)
            .await
    }

    async fn commit_all(&self, commits: Vec<Inputs>) -> StoreResult<Vec<StoreResult<Written>>> {
        let script = CommitAll {
            pubsub: self.pubsub,
            commits: &commits,
        };
        let reply = self.redis.send_replicated(&script, Copies::Usual).await;
        if let Err(error) = &reply
            && error.code() == Some("CROSSSLOT")
        {
            self.commits.keeps_slots_apart.store(true, Relaxed);
            // Nothing was written, and after a conflict each caller tries again.
            return Ok(vec![Ok(Written::Conflict); commits.len()]);
        }
        let is_from_importer = reply.as_ref().is_ok_and(|reply| reply.is_from_importer);
        let answers: Vec<Value> = read(reply)?;
        let answers: Vec<_> = answers.into_iter().map(read_answer).collect();
        if is_from_importer && self.pubsub.is_sharded() {
            self.announce_on_owner(&commits, &answers);
        }
        Ok(answers)
    }

    /// Until a slot has moved whole, its subscribers stay on its old node.
    fn announce_on_owner(&self, commits: &[Inputs], answers: &[StoreResult<Written>]) {
        for (commit, answer) in commits.iter().zip(answers) {
            if *answer == Ok(Written::Applied) {
                let (game, notice) = (commit.game(), commit.notice());
                let publish = redis::cmd("SPUBLISH").arg(game).arg(notice).take();
                let owner = self.redis.primaries.owner_of(game);
                tokio::spawn(async move { owner.ask(publish).await });
            }
        }
    }
}

/// A commit that failed has the text of its error in place of a number.
fn read_answer(answer: Value) -> StoreResult<Written> {
    match answer {
        Value::Int(number) => Ok(written(number)),
        Value::BulkString(error) => {
            let error = String::from_utf8_lossy(&error);
            Err(explain(error.split(' ').next(), &error))
        }
        _ => Err(StoreError::Corrupt("reply")),
    }
}
