//! Looks at start-up for settings of Redis that would lose games, stop them or slow their streams.

use anyhow::ensure;
use futures_util::future::join_all;

use super::RedisStore;
use super::keys::Partition;
use super::record::Output;
use super::script::script;

impl RedisStore {
    pub(super) async fn check_settings(&self) -> anyhow::Result<()> {
        self.check_permissions().await?;
        self.check_wait().await?;
        self.refuse_if_volatile().await?;
        if self.redis.is_cluster() {
            self.warn_of_full_coverage().await;
        }
        Ok(())
    }

    async fn check_permissions(&self) -> anyhow::Result<()> {
        // A script goes to its key's shard, so this takes a key of each that answers.
        let mut keys = Vec::from_iter(self.keys.partitions.iter().map(Partition::sweep));
        keys.dedup_by_key(|key| self.redis.primaries.owner_of(key).address.clone());
        keys.retain(|key| !self.redis.primaries.owner_of(key).is_silent());
        // Some hosts run no script that lacks a key, so a key stands for the channel to ask about.
        let ask = |channel| {
            let commands = Vec::from_iter(self.pubsub.commands());
            let script = script!("permissions" { channel: channel, commands: commands });
            self.redis.run::<Output>(script)
        };
        // A shard that fails to answer must not stop the start of a replica for the others.
        for mut answer in join_all(keys.iter().map(ask)).await.into_iter().flatten() {
            let denied: Vec<String> = answer.take("denied")?;
            ensure!(
                answer.take::<bool>("has_time")?,
                "this Redis does not let scripts call TIME, which every clock needs. Allow +time in \
                 its ACL, or see the hosted Redis services in docs/redis.md"
            );
            if !answer.take::<bool>("has_zcard")? {
                tracing::warn!("OperatorService needs +zcard in the Redis ACL");
            }
            if !denied.is_empty() {
                return self.report_denied_pubsub(&denied);
            }
        }
        Ok(())
    }

    /// In `broadcast` mode it only warns, since streams still work by polling.
    fn report_denied_pubsub(&self, denied: &[String]) -> anyhow::Result<()> {
        let problem = format!(
            "--redis-pubsub {} needs +{} on the channels &{}:* in the Redis ACL",
            self.pubsub.name(),
            denied.join(" +"),
            self.keys.prefix,
        );
        ensure!(!self.pubsub.is_sharded(), problem);
        tracing::warn!("{problem}, or streams may lag by a heartbeat");
        Ok(())
    }

    async fn check_wait(&self) -> anyhow::Result<()> {
        if !self.redis.waits_for_replicas() {
            return Ok(());
        }
        let wait_for_none = redis::cmd("WAIT").arg((0, 1)).take();
        let nodes = self.redis.primaries.nodes();
        for answer in join_all(nodes.iter().map(|node| node.ask(wait_for_none.clone()))).await {
            ensure!(
                !answer.is_err_and(|error| matches!(error.code(), Some("NOPERM" | "ERR"))),
                "Redis refuses WAIT, which --wait-replicas needs. Allow +wait in its ACL. If it \
                 makes writes safe in another way, give --wait-replicas 0"
            );
        }
        Ok(())
    }

    async fn warn_of_full_coverage(&self) {
        const SETTING: &str = "cluster-require-full-coverage";
        let question = redis::cmd("CONFIG").arg("GET").arg(SETTING).take();
        let mut nodes = self.redis.primaries.nodes();
        nodes.retain(|node| !node.is_silent());
        let answers = join_all(nodes.iter().map(|node| node.ask(question.clone()))).await;
        let read = |answer| redis::from_redis_value(answer).ok();
        let answers: Vec<(String, String)> =
            answers.into_iter().flatten().filter_map(read).collect();
        if answers.is_empty() {
            tracing::warn!("Redis refuses CONFIG GET, so make sure that it has {SETTING} no");
        } else if answers.iter().any(|(_, value)| value != "no") {
            tracing::warn!("one failed shard will stop the games of all: set {SETTING} no");
        }
    }
}
