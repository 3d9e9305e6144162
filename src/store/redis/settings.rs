//! Looks at start-up for settings of Redis that would lose games, stop them or slow their streams.

use anyhow::ensure;
use futures_util::future::join_all;
use redis::{Cmd, FromRedisValue};

use super::RedisStore;

impl RedisStore {
    pub(super) async fn check_settings(&self) -> anyhow::Result<()> {
        self.check_pubsub_permissions().await?;
        self.warn_of_data_loss().await;
        if self.redis.is_cluster() {
            self.warn_of_full_coverage().await;
        }
        Ok(())
    }

    /// The answers of the primaries that give one.
    async fn ask_each<T: FromRedisValue>(&self, command: &Cmd) -> Vec<T> {
        let mut nodes = self.redis.primaries.nodes();
        nodes.retain(|node| !node.is_silent());
        let answers = join_all(nodes.iter().map(|node| node.ask(command.clone()))).await;
        let read = |answer| redis::from_redis_value(answer).ok();
        answers.into_iter().flatten().filter_map(read).collect()
    }

    /// In `broadcast` mode it only warns, since a replica has always started without them.
    async fn check_pubsub_permissions(&self) -> anyhow::Result<()> {
        let commands: Vec<&str> = self.pubsub.commands().collect();
        let script = (include_str!("lua/denied.lua"), 0, &self.keys.results);
        let question = redis::cmd("EVAL").arg(script).arg(commands).take();
        let denied: Vec<Vec<String>> = self.ask_each(&question).await;
        let Some(denied) = denied.into_iter().find(|denied| !denied.is_empty()) else {
            return Ok(());
        };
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

    async fn warn_of_data_loss(&self) {
        let texts: Vec<String> = self.ask_each(&redis::cmd("INFO")).await;
        if texts.is_empty() {
            tracing::warn!("Redis refuses INFO, so its eviction and persistence are unchecked");
        }
        let values = |name| {
            let lines = texts.iter().flat_map(|text| text.lines());
            lines.filter_map(move |line| line.strip_prefix(name))
        };
        if let Some(policy) = values("maxmemory_policy:").find(|&policy| policy != "noeviction") {
            tracing::warn!(
                policy,
                "Redis may evict games when it is full: set maxmemory-policy noeviction"
            );
        }
        if values("aof_enabled:").any(|enabled| enabled == "0") {
            tracing::warn!("Redis has no AOF, so its restart loses moves: set appendonly yes");
        }
    }

    async fn warn_of_full_coverage(&self) {
        const SETTING: &str = "cluster-require-full-coverage";
        let question = redis::cmd("CONFIG").arg("GET").arg(SETTING).take();
        let answers: Vec<(String, String)> = self.ask_each(&question).await;
        if answers.is_empty() {
            tracing::warn!("Redis refuses CONFIG GET, so make sure that it has {SETTING} no");
        } else if answers.iter().any(|(_, value)| value != "no") {
            tracing::warn!("one failed shard will stop the games of all: set {SETTING} no");
        }
    }
}
