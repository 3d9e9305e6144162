//! `meydan archive`, which changes the archive that a store is tied to.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;

use crate::archive::Archive;
use crate::metrics::Metrics;
use crate::runtime::detach_archive;
use crate::server::{ArchiveFlags, RETENTION, RedisFlags};
use crate::store::{Fact, Facts, RedisStore};

#[derive(clap::Subcommand)]
pub(super) enum Change {
    /// Go on without an archive. First take --archive-url from every replica
    Detach(RedisFlags),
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
        Change::Detach(redis) => {
            let released = detach_archive(&connect(&redis).await?, RETENTION).await?;
            println!(
                "The store has no archive now. Games that waited for it, and now expire in a week: {released}"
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
