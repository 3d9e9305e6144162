//! The flags that name the store, and opening it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};

use super::redis::RedisFlags;
use crate::metrics::Metrics;
use crate::store::{EmbeddedStore, RedisOptions, RedisStore, Store};

pub(super) const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(clap::Args)]
pub(crate) struct StoreFlags {
    /// The SQLite file that keeps the games, in place of Redis. `serve` uses meydan.db on loopback
    #[arg(long, value_name = "FILE")]
    data_file: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Redis")]
    pub redis: RedisFlags,
}

pub(crate) enum StoreChoice {
    Redis(Box<RedisOptions>),
    File(PathBuf),
    Memory,
}

impl StoreFlags {
    /// `None` if they name no store.
    pub fn choice(&self, most_waiting_on_sick_shard: usize) -> anyhow::Result<Option<StoreChoice>> {
        let redis = self.redis.options(most_waiting_on_sick_shard)?;
        Ok(match (redis, self.data_file.clone()) {
            (Some(_), Some(_)) => bail!("give either --redis-url or --data-file"),
            (Some(options), None) => Some(StoreChoice::Redis(options.into())),
            (None, path) => path.map(StoreChoice::File),
        })
    }
}

impl StoreChoice {
    /// How long it keeps an ended game, without `--retention` or an archive.
    pub fn usual_retention(&self) -> Duration {
        match self {
            StoreChoice::File(_) => Duration::MAX,
            StoreChoice::Redis(_) | StoreChoice::Memory => WEEK,
        }
    }

    pub async fn open(self, metrics: Arc<Metrics>) -> anyhow::Result<Arc<dyn Store>> {
        Ok(match self {
            StoreChoice::Redis(options) => Arc::new(RedisStore::connect(*options, metrics).await?),
            StoreChoice::File(path) => {
                let opened = EmbeddedStore::open(&path).await;
                let store = opened.with_context(|| format!("cannot use the data file {path:?}"))?;
                tracing::info!(?path, "games are kept in a file");
                Arc::new(store)
            }
            StoreChoice::Memory => {
                tracing::warn!("games are kept in memory, and lost when this process ends");
                Arc::new(EmbeddedStore::in_memory()?)
            }
        })
    }
}
