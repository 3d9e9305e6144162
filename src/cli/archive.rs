//! `meydan archive`, which changes the archive that a store is tied to.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::archive::Archive;
use crate::metrics::Metrics;
use crate::runtime::detach_archive;
use crate::server::{ArchiveFlags, StoreChoice, StoreFlags, parse_duration};
use crate::store::Fact;

#[derive(clap::Subcommand)]
pub(super) enum Change {
    /// Go on without an archive. First take --archive-url from every replica
    Detach {
        #[command(flatten)]
        store: StoreFlags,
        /// How long the store keeps the games that still waited for the archive, and a day more
        /// [default: for good in a file, else 7d]
        #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
        retention: Option<Duration>,
    },
    /// Tie the store to the archive at --archive-url. No game is copied from the old one
    Replace {
        #[command(flatten)]
        store: StoreFlags,
        #[command(flatten)]
        archive: ArchiveFlags,
    },
}

pub(super) async fn run(change: Change) -> anyhow::Result<ExitCode> {
    let (Change::Detach { store: flags, .. } | Change::Replace { store: flags, .. }) = &change;
    let choice = flags.choice(usize::MAX)?;
    let choice = choice.context("give --redis-url or --data-file")?;
    if let StoreChoice::File(path) = &choice {
        ensure!(path.exists(), "--data-file: there is no {path:?}");
    }
    let usual_retention = choice.usual_retention();
    let store = choice.open(Arc::new(Metrics::new(false))).await?;
    match &change {
        Change::Detach { retention, .. } => {
            let released = detach_archive(&*store, retention.unwrap_or(usual_retention)).await?;
            println!(
                "The store has no archive now. Games that waited for it, and wait no more: {released}"
            );
        }
        Change::Replace { archive, .. } => {
            let address = archive.address()?.context("give --archive-url")?;
            let identity = Archive::for_replica(address, &flags.redis.key_prefix)?
                .identity()
                .await;
            let identity = identity.context("cannot use the archive at --archive-url")?;
            store.replace_fact(Fact::Archive, Some(&identity)).await?;
            println!("The store's archive is now {identity}. Give its URL to every replica.");
        }
    }
    Ok(ExitCode::SUCCESS)
}
