//! The store on Redis: one server, a Sentinel group or a Cluster.

mod amendments;
mod clock;
mod commit_arguments;
mod commits;
mod facts;
mod games;
mod index;
mod keys;
mod link;
mod migrations;
mod notices;
mod oversight;
mod presence;
mod pulse;
mod queues;
mod record;
mod renaming;
mod results;
mod retention;
mod risks;
mod script;
mod settings;
mod sorted_sets;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::AbortOnDropHandle;

pub(crate) use link::{Topology, WaitReplicas};
pub(crate) use notices::PubSubMode;

use self::clock::Clock;
use self::link::Link;
use self::risks::Risks;
use super::StoreResult;
use crate::batch::Batches;
use crate::metrics::Metrics;

#[derive(Clone)]
pub(crate) struct RedisOptions {
    /// They may hold passwords.
    pub urls: Vec<String>,
    pub files: RedisFiles,
    pub topology: Topology,
    pub key_prefix: String,
    pub wait_replicas: WaitReplicas,
    /// Whether a Redis that may lose games is accepted.
    pub allows_volatile: bool,
    pub pubsub: PubSubMode,
    /// On a Cluster, further operations for that shard are refused at once.
    pub most_waiting_on_sick_shard: usize,
}

/// Each is read again for every new connection.
#[derive(Clone, Default)]
pub(crate) struct RedisFiles {
    pub password: Option<PathBuf>,
    /// To trust in place of the system's.
    pub authorities: Option<PathBuf>,
    pub certificate_and_key: Option<(PathBuf, PathBuf)>,
}

pub(crate) struct RedisStore {
    redis: Arc<Link>,
    keys: Arc<keys::Keys>,
    clock: Clock,
    pubsub: PubSubMode,
    topics: notices::Topics,
    commits: commits::CommitBatches,
    results: Batches<Vec<u8>, StoreResult<()>>,
    risks: Arc<Risks>,
    watching_risks: Option<AbortOnDropHandle<()>>,
}

impl RedisStore {
    /// Fails with one line that names no password.
    pub async fn connect(
        options: RedisOptions,
        metrics: Arc<Metrics>,
    ) -> anyhow::Result<RedisStore> {
        let redis = Arc::new(Link::connect(&options, metrics.clone()).await?);
        let keys = Arc::new(keys::Keys::new(&options.key_prefix));
        let mut store = RedisStore {
            clock: Clock::new(),
            pubsub: options.pubsub,
            topics: notices::Topics::default(),
            commits: commits::CommitBatches::new(redis.is_cluster()),
            // One at a time, so that the busier the results' shard is, the less each result costs it.
            results: Batches::new(1, Duration::ZERO),
            risks: Risks::new(redis.clone(), keys.clone(), options.allows_volatile),
            watching_risks: None,
            keys,
            redis,
        };
        store.check_settings().await?;
        let watching = tokio::spawn(store.risks.clone().keep_watching(metrics));
        store.watching_risks = Some(AbortOnDropHandle::new(watching));
        Ok(store)
    }
}
