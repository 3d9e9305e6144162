//! Opens the data file, or says why it must not be used.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rusqlite::Connection;

/// Each brings the file to the next version. A released one never changes.
const MIGRATIONS: [&str; 2] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
];

/// SQLite keeps it in the file's header, to say which program the file belongs to.
const APPLICATION_ID: [u8; 4] = *b"Mydn";
const APPLICATION_ID_OFFSET: usize = 68;
const HEADER_BYTES: u64 = 100;

const STATEMENTS_KEPT: usize = 128;

/// It keeps other servers off the file until it is dropped.
pub(super) struct Lock(#[expect(dead_code, reason = "closing it unlocks it")] File);

pub(super) fn open(path: &Path) -> anyhow::Result<(Connection, Lock)> {
    match owners_only().create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    // So a link leads to the same lock, and SQLite takes no name for a URI.
    let path = &fs::canonicalize(path)?;
    ensure!(path.is_file(), "it is not a file");
    let lock = lock(path)?;
    ensure!(is_ours(path)?, "it is not a data file of Meydan's");
    keep_private(path).context("cannot make it private")?;

    let mut connection = Connection::open(path)?;
    // A commit is synced, on macOS too, and whatever is deleted is overwritten.
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;",
    )?;
    // Before the switch to WAL, so that a new file's own header gets the application id.
    migrate(&mut connection)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // All play would wait too, while this waited for another program such as a backup.
    connection.busy_timeout(Duration::ZERO)?;
    Ok((connection, lock))
}

pub(super) fn open_in_memory() -> anyhow::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection)?;
    Ok(connection)
}

fn migrate(connection: &mut Connection) -> anyhow::Result<()> {
    connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    // A temporary file would leave users' ids on the disk.
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;")?;
    let version: usize = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let Some(missing) = MIGRATIONS.get(version..) else {
        bail!(
            "a newer release has written it, as version {version}, and this one knows only up to {}",
            MIGRATIONS.len()
        );
    };
    if !missing.is_empty() {
        let transaction = connection.transaction()?;
        transaction.execute_batch(&missing.concat())?;
        transaction.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len())?;
        transaction.commit()?;
    }
    Ok(())
}

/// It has a file of its own, since a lock on the data file would shut out backups on some systems.
fn lock(path: &Path) -> anyhow::Result<Lock> {
    let opened = owners_only().create(true).open(beside(path, "-lock"));
    let file = opened.context("cannot make its lock")?;
    match file.try_lock() {
        Ok(()) => Ok(Lock(file)),
        Err(TryLockError::WouldBlock) => bail!(
            "another server is using it. Stop that one, or give this one its own --data-file or \
             --in-memory. Replicas that share games need --redis-url"
        ),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock it"),
    }
}

/// An empty file is anyone's. SQLite is not asked, since it may write to a database that it opens.
fn is_ours(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    File::open(path)?
        .take(HEADER_BYTES)
        .read_to_end(&mut header)?;
    let id = header.get(APPLICATION_ID_OFFSET..APPLICATION_ID_OFFSET + APPLICATION_ID.len());
    Ok(header.is_empty() || id == Some(&APPLICATION_ID))
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn owners_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// For a copy that was made with looser permissions. SQLite gives its new files those of the data file.
#[cfg(unix)]
fn keep_private(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let files = ["", "-wal", "-shm"].map(|suffix| beside(path, suffix));
    let mut existing = files.iter().filter(|file| file.exists());
    existing.try_for_each(|file| fs::set_permissions(file, fs::Permissions::from_mode(0o600)))
}

#[cfg(not(unix))]
fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}
