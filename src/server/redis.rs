//! The flags that name Redis.

use std::path::PathBuf;

use anyhow::ensure;

use super::values::parse_prefix;
use crate::store::{PubSubMode, RedisFiles, RedisOptions, Topology, WaitReplicas};

#[derive(clap::Args)]
pub(crate) struct RedisFlags {
    /// Redis 7 or later, as redis[s]://[user:password@]host[:port][/database]. Repeat it for seed
    /// nodes or Sentinels
    #[arg(long, value_name = "URL")]
    redis_url: Vec<String>,
    /// Accept a Redis that may evict games, or that has neither AOF nor a replica
    #[arg(long)]
    allow_volatile_redis: bool,
    /// The URLs point at a Redis Cluster
    #[arg(long)]
    redis_cluster: bool,
    /// The URLs point at Sentinels that know a primary of this name
    #[arg(long, value_name = "NAME")]
    redis_sentinel: Option<String>,
    /// How moves reach the watchers on other replicas
    #[arg(long, value_name = "MODE", default_value = "broadcast")]
    redis_pubsub: PubSubMode,
    /// A file with the password or token, in place of one in the URL. It may change at any time
    #[arg(long, value_name = "FILE")]
    redis_password_file: Option<PathBuf>,
    /// PEM certificates to trust for rediss://, in place of the system's
    #[arg(long, value_name = "FILE")]
    redis_ca: Option<PathBuf>,
    /// A PEM client certificate for rediss://
    #[arg(long, value_name = "FILE", requires = "redis_key")]
    redis_cert: Option<PathBuf>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", requires = "redis_cert")]
    redis_key: Option<PathBuf>,
    /// How many Redis replicas must have a commit before it is acknowledged. With auto, each that keeps up
    #[arg(long, value_name = "auto|N", default_value = "auto")]
    wait_replicas: WaitReplicas,
    /// What every key and channel begins with, and the name of the archive's schema
    #[arg(long, value_name = "PREFIX", default_value = "meydan", value_parser = parse_prefix)]
    pub key_prefix: String,
}

impl RedisFlags {
    /// `None` without a URL.
    pub fn options(
        &self,
        most_waiting_on_sick_shard: usize,
    ) -> anyhow::Result<Option<RedisOptions>> {
        if self.redis_url.is_empty() {
            let needs_url = [
                ("--redis-cluster", self.redis_cluster),
                ("--redis-sentinel", self.redis_sentinel.is_some()),
                ("--redis-pubsub", self.redis_pubsub != PubSubMode::Broadcast),
                ("--redis-password-file", self.redis_password_file.is_some()),
                ("--redis-ca", self.redis_ca.is_some()),
                ("--redis-cert", self.redis_cert.is_some()),
                (
                    "--wait-replicas",
                    matches!(self.wait_replicas, WaitReplicas::Exactly(1..)),
                ),
            ];
            needs_url.into_iter().try_for_each(|(flag, is_set)| {
                ensure!(!is_set, "{flag} needs --redis-url");
                Ok(())
            })?;
            return Ok(None);
        }
        let topology = match (self.redis_sentinel.clone(), self.redis_cluster) {
            (None, false) => Topology::Single,
            (None, true) => Topology::Cluster,
            (Some(primary_name), false) => Topology::Sentinel { primary_name },
            (Some(_), true) => anyhow::bail!("give either --redis-cluster or --redis-sentinel"),
        };
        Ok(Some(RedisOptions {
            urls: self
                .redis_url
                .iter()
                .flat_map(|urls| split_urls(urls))
                .collect(),
            files: RedisFiles {
                password: self.redis_password_file.clone(),
                authorities: self.redis_ca.clone(),
                certificate_and_key: self.redis_cert.clone().zip(self.redis_key.clone()),
            },
            key_prefix: self.key_prefix.clone(),
            wait_replicas: self.wait_replicas,
            allows_volatile: self.allow_volatile_redis,
            pubsub: self.redis_pubsub,
            most_waiting_on_sick_shard,
            topology,
        }))
    }
}

/// Splits only at commas that a URL follows, since a password may hold one too.
fn split_urls(list: &str) -> Vec<String> {
    let mut urls: Vec<String> = Vec::new();
    for part in list.split(',') {
        match urls.last_mut() {
            Some(url) if !part.contains("://") => url.extend([",", part]),
            _ => urls.push(part.trim().into()),
        }
    }
    urls
}
