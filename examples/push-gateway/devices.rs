//! Players' devices, and what each has been sent, in SQLite.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, Row, params};

use crate::wording::Language;

/// The first wait after a failure, which each further one doubles.
const FIRST_REST: Duration = Duration::from_secs(10);
const LONGEST_REST: Duration = Duration::from_secs(3600);
/// A registration token is far longer.
const FID_LENGTH: usize = 22;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS devices (
        token TEXT PRIMARY KEY, player TEXT NOT NULL, language TEXT NOT NULL,
        failures INTEGER NOT NULL DEFAULT 0, rests_until INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX IF NOT EXISTS devices_by_player ON devices (player);
    CREATE TABLE IF NOT EXISTS deliveries (notification TEXT, token TEXT, time INTEGER, PRIMARY KEY (notification, token));
    CREATE INDEX IF NOT EXISTS deliveries_by_time ON deliveries (time);";

pub struct Device {
    /// Its Firebase installation ID, or else its registration token.
    pub token: String,
    pub language: Language,
    /// FCM must not be asked about it yet.
    pub is_resting: bool,
    failures: u32,
}

impl Device {
    /// FCM has deprecated `token` for `fid`, but an app that still registers for a token needs the former.
    pub fn target_field(&self) -> &'static str {
        if self.token.len() == FID_LENGTH {
            "fid"
        } else {
            "token"
        }
    }
}

pub struct Devices(Connection);

impl Devices {
    pub fn open(path: &Path) -> Result<Devices> {
        let database = Connection::open(path)?;
        database.execute_batch(SCHEMA)?;
        Ok(Devices(database))
    }

    /// A device belongs to whoever signed in on it last.
    pub fn register(&self, player: &str, token: &str, language: Language) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO devices (token, player, language) VALUES (?, ?, ?)";
        self.0.execute(insert, [token, player, language.code()])?;
        Ok(())
    }

    /// A notification can come again, and no phone should buzz twice for it.
    pub fn awaiting(&self, player: &str, notification: &str) -> Result<Vec<Device>> {
        let mut query = self.0.prepare_cached(
            "SELECT token, language, rests_until > unixepoch(), failures FROM devices
             WHERE player = ? AND token NOT IN (SELECT token FROM deliveries WHERE notification = ?)",
        )?;
        let read = |row: &Row| {
            let (token, language, is_resting, failures): (String, String, bool, u32) =
                row.try_into()?;
            let language =
                clap::ValueEnum::from_str(&language, false).map_err(anyhow::Error::msg)?;
            Ok(Device {
                token,
                language,
                is_resting,
                failures,
            })
        };
        query
            .query_and_then([player, notification], read)?
            .collect()
    }

    pub fn settle(&self, device: &Device, notification: &str) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO deliveries VALUES (?, ?, unixepoch())";
        self.0.execute(insert, [notification, &device.token])?;
        self.0.execute(
            "UPDATE devices SET failures = 0 WHERE token = ?",
            [&device.token],
        )?;
        Ok(())
    }

    /// Backs off exponentially, with jitter. Gives the wait.
    pub fn rest(&self, device: &Device, least_wait: Duration) -> Result<Duration> {
        let backoff = FIRST_REST.saturating_mul(2u32.saturating_pow(device.failures));
        let wait = backoff
            .min(LONGEST_REST)
            .max(least_wait)
            .mul_f64(rand::random_range(1.0..1.25));
        self.0.execute(
            "UPDATE devices SET failures = ?, rests_until = unixepoch() + 1 + ? WHERE token = ?",
            params![device.failures + 1, wait.as_secs_f64(), device.token],
        )?;
        Ok(wait)
    }

    pub fn remove(&self, device: &Device) -> Result<()> {
        self.0
            .execute("DELETE FROM devices WHERE token = ?", [&device.token])?;
        Ok(())
    }

    /// Meydan offers nothing for longer than a day.
    pub fn forget_old_deliveries(&self) -> Result<()> {
        self.0.execute(
            "DELETE FROM deliveries WHERE time < unixepoch('now', '-2 days')",
            [],
        )?;
        Ok(())
    }
}
