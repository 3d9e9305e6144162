//! `meydan archive`, which changes the archive that a store is tied to.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use crate::archive::Archive;
use crate::metrics::Metrics;
use crate::runtime::detach_archive;
use crate::server::{ArchiveFlags, RedisFlags, parse_duration};
use crate::store::{Fact, Facts, RedisStore};

#[derive(clap::Subcommand)]
pub(super) enum Change {
    /// Go on without an archive. First take --archive-url from every replica
    Detach {
        #[command(flatten)]
        redis: RedisFlags,
        /// How long Redis keeps the games that still waited for the archive, and a day more
        #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = parse_duration)]
        retention: Duration,
    },
    /// Tie the store to the archive at --archive-url. No game is copied from the old one
    Replace {
        #[command(flatten)]
        redis: RedisFlags,
        #[command(flatten)]
        archive: ArchiveFlags,
    },
}

pub(super) async fn run(change: Change) -> anyhow::Result<ExitCode> {
    match change {
        Change::Detach { redis, retention } => {
            let released = detach_archive(&connect(&redis).await?, retention).await?;
            println!(
                "The store has no archive now. Games that waited for it, and will now expire: {released}"
            );
        }
        Change::Replace { redis, archive } => {
            let store = connect(&redis).await?;
            let address = archive.address()?.context("give --archive-url")?;
            let identity = Archive::for_replica(address, &redis.key_prefix)?
                .identity()
                .await;
            let identity = identity.context("cannot use the archive at --archive-url")?;
            store.replace_fact(Fact::Archive, Some(&identity)).await?;
            println!("The store's archive is now {identity}. Give its URL to every replica.");
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn connect(flags: &RedisFlags) -> anyhow::Result<RedisStore> {
    let options = flags.options(usize::MAX)?.context("give --redis-url")?;
    RedisStore::connect(options, Arc::new(Metrics::new(false))).await
}
