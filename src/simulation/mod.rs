//! A whole deployment on one thread, with faults, in which everything follows from one seed.
//!
//! ```text
//! workloads ─▶ pipes ─▶ replicas ─▶ a link to each shard ─▶ shards, each an embedded store in memory
//! ```

mod clock;
mod desk;
mod faults;
mod journal;
mod link;
mod machine;
mod notices;
mod plan;
mod process;
mod run;
mod scenarios;
mod shard;
mod store;
mod support;
mod switch;
#[path = "../../tests/workloads/mod.rs"]
mod workloads;

use std::env;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Instant;

use rayon::prelude::*;

use self::process::Launcher;

/// About a minute's worth, in a debug build on two cores.
const FIXED_SEEDS: RangeInclusive<u64> = 1..=12;

/// `scripts/simulate` names other seeds.
#[test]
fn no_seed_breaks_a_guarantee() {
    if let Some(seed) = process::own_seed() {
        return run::run(seed);
    }
    let seeds = env::var("SEEDS").map_or(FIXED_SEEDS, |text| {
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        first.parse().expect("a seed")..=last.parse().expect("a seed")
    });
    let journal = env::var_os("JOURNAL").map(std::path::PathBuf::from);
    let (launcher, start) = (Launcher::new(), Instant::now());
    let passes = |&seed: &u64| {
        let outcome = launcher.run(seed, journal.as_deref());
        match &outcome {
            Ok(summary) => println!("seed {seed}: {summary}"),
            Err(cause) => {
                println!("seed {seed} FAILED: {cause}\nReplay it with: scripts/simulate {seed}")
            }
        }
        outcome.is_ok()
    };
    let (passed, failed): (Vec<u64>, Vec<u64>) = seeds.par_bridge().partition(passes);
    let faults = (passed.len() + failed.len()) * faults::FAULTS_A_RUN;
    let rate = 60.0 * faults as f64 / start.elapsed().as_secs_f64();
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    println!("{faults} faults, {rate:.0} a minute on {cores} cores");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
fn a_seed_gives_the_same_history_in_each_process_and_another_seed_does_not() {
    let (launcher, folder) = (Launcher::new(), tempfile::tempdir().unwrap());
    let journal_of = |(number, seed): (usize, u64)| {
        let path = folder.path().join(number.to_string());
        launcher.run(seed, Some(&path)).unwrap();
        std::fs::read(path).unwrap()
    };
    let journals: Vec<Vec<u8>> = [21, 21, 22]
        .into_par_iter()
        .enumerate()
        .map(journal_of)
        .collect();
    assert!(journals[0].len() > 1 << 20);
    assert!(
        journals[0] == journals[1],
        "compare two runs of: scripts/simulate 21 FILE"
    );
    assert!(journals[0] != journals[2]);
}
