//! Each seed runs in a process of its own: this test binary again, with `seeded.c` preloaded.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::testing::servers::{Finish, Process};

/// A run takes seconds, even in a debug build.
const LONGEST_RUN: Duration = Duration::from_secs(600);
const SEED: &str = "SIMULATED_SEED";
const JOURNAL: &str = "SIMULATED_JOURNAL";
const ENTRY: &str = "simulation::no_seed_breaks_a_guarantee";

/// `None` unless a [`Launcher`] has started this process.
pub fn own_seed() -> Option<u64> {
    env::var(SEED).ok()?.parse().ok()
}

pub fn own_journal() -> Option<PathBuf> {
    env::var_os(JOURNAL).map(PathBuf::from)
}

pub struct Launcher {
    folder: TempDir,
}

impl Launcher {
    pub fn new() -> Launcher {
        let folder = tempfile::tempdir().unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/simulation/seeded.c");
        let mut compiler = Command::new("cc");
        compiler.args([
            "-Wall",
            "-Wextra",
            "-Werror",
            "-shared",
            "-fPIC",
            source,
            "-o",
            "seeded.so",
        ]);
        let compiled = compiler.current_dir(&folder).finish();
        assert!(compiled.status.success(), "{compiled:?}");
        Launcher { folder }
    }

    /// Gives what was checked, or what went wrong.
    pub fn run(&self, seed: u64, journal: Option<&Path>) -> Result<String, String> {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([ENTRY, "--exact", "--nocapture", "--test-threads=1"]);
        command.env("LD_PRELOAD", self.folder.path().join("seeded.so"));
        command
            .env(SEED, seed.to_string())
            .envs(journal.map(|path| (JOURNAL, path)));
        let mut errors = tempfile::tempfile().unwrap();
        command
            .stdout(Stdio::null())
            .stderr(errors.try_clone().unwrap());
        let (mut process, start) = (Process(command.spawn().unwrap()), Instant::now());
        let status = loop {
            match process.0.try_wait().unwrap() {
                Some(status) => break status,
                None if start.elapsed() > LONGEST_RUN => return Err("it did not end".into()),
                None => thread::sleep(Duration::from_millis(5)),
            }
        };
        errors.rewind().unwrap();
        let report = io::read_to_string(errors).unwrap().trim().to_owned();
        // Without a report, no test had that name.
        match status.success() && !report.is_empty() {
            true => Ok(report),
            false => Err(report),
        }
    }
}
