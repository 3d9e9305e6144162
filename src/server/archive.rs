//! The flags that name the archive, and opening it at start-up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use tokio::time::timeout;

use crate::archive::{Address, Archive, ArchiveError};
use crate::runtime::ArchiveSetup;

/// Play does not need the archive, so a replica waits no longer than this for it.
const LONGEST_START: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(crate) struct ArchiveFlags {
    /// PostgreSQL 13 or later, as postgres://user[:password]@host[:port]/database[?parameters], as psql takes it
    #[arg(long, value_name = "URL")]
    pub archive_url: Option<String>,
    /// A file with the password or token, in place of one in the URL. It may change at any time
    #[arg(long, value_name = "FILE")]
    archive_password_file: Option<PathBuf>,
    /// PEM certificates to trust, in place of the system's. It turns TLS on
    #[arg(long, value_name = "FILE")]
    archive_ca: Option<PathBuf>,
}

impl ArchiveFlags {
    pub fn address(&self) -> anyhow::Result<Option<Address>> {
        let Some(url) = &self.archive_url else {
            ensure!(
                self.archive_password_file.is_none(),
                "--archive-password-file needs --archive-url"
            );
            ensure!(
                self.archive_ca.is_none(),
                "--archive-ca needs --archive-url"
            );
            return Ok(None);
        };
        let (password_file, ca) = (
            self.archive_password_file.as_ref(),
            self.archive_ca.as_ref(),
        );
        Address::new(url.trim(), password_file, ca).map(Some)
    }
}

/// It fails for what only an operator can mend, and not for an outage.
pub(super) async fn open(
    flags: &ArchiveFlags,
    key_prefix: &str,
    retention: Option<Duration>,
    calls_in_flight: usize,
) -> anyhow::Result<Option<ArchiveSetup>> {
    let Some(address) = flags.address()? else {
        ensure!(
            retention.is_none(),
            "--archive-retention needs --archive-url"
        );
        return Ok(None);
    };
    let archive = Archive::for_replica(address, key_prefix)?;
    let checked = timeout(LONGEST_START, archive.identity()).await;
    match checked.unwrap_or_else(|_| Err(ArchiveError::too_slow())) {
        Ok(_) => {}
        Err(ArchiveError::Misconfigured(problem)) => {
            bail!("cannot use the archive at --archive-url: {problem}")
        }
        Err(cause) => tracing::warn!(%cause, "starting while the archive is away"),
    }
    Ok(Some(ArchiveSetup {
        archive: Arc::new(archive),
        retention,
        most_readers: calls_in_flight.div_ceil(4),
    }))
}
