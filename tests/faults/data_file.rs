//! One server on a data file.

use std::process::Command;

use meydan::v1::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rlimit::{INFINITY, Resource};
use tokio::time::sleep;

use crate::chaos::setting;
use crate::support::*;
use crate::workloads::{Allowance, Callers, Conditions, Workloads};

/// A write past its limit on a file's size then fails, as on a full disk, and does not end it.
async fn replica_that_outlives_a_size_limit(flags: &[&str]) -> Replica {
    let mut shell = without_settings(Command::new("sh"));
    shell.args([
        "-c",
        r#"trap "" XFSZ; exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_meydan"),
    ]);
    Replica::of(shell, flags).await
}

fn limit_file_size(replica: &Replica, bytes: u64) {
    let process = replica.process.0.id().cast_signed();
    rlimit::prlimit(process, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_or_repeated_in_a_data_file() {
    let (count, seed) = (setting("FAULTS", 20), setting("FAULT_SEED", 1) as u64);
    let heartbeat = Allowance::USUAL.heartbeat_flag();
    let mut replica =
        replica_that_outlives_a_size_limit(&[&heartbeat, "--shutdown-timeout=2s"]).await;
    let conditions = Conditions {
        seed,
        spared: replica.client(),
        is_listed_at_once: true,
        allowance: Allowance::USUAL,
    };
    let workloads = Workloads::start(&Callers::at([replica.address()]), conditions).await;
    let rng = &mut StdRng::seed_from_u64(seed);
    for fault in 0..count {
        workloads.tables.progress(rng.random_range(1..60)).await;
        // Now and then it outlasts the absence limits.
        let lasting = ms(if rng.random_bool(0.2) {
            2500
        } else {
            rng.random_range(0..400)
        });
        match fault % 5 {
            0 => {
                replica.process.signal("TERM");
                assert!(replica.exit_status().await.success());
                replica.restart().await;
            }
            1 => {
                // It can fall in the middle of a transaction.
                let wal = replica.data_file().with_file_name("meydan.db-wal");
                limit_file_size(
                    &replica,
                    rng.random_range(0..=wal.metadata().unwrap().len()),
                );
                sleep(lasting).await;
                limit_file_size(&replica, INFINITY);
            }
            _ => {
                replica.process.kill();
                sleep(lasting).await;
                replica.restart().await;
            }
        }
    }
    let history = workloads.finish().await;
    println!("{count} faults, {history}");
    assert_eq!(history.violations(), []);
    assert!(history.rewinds == 0 && history.retries > 0);
    for id in history.ruled.keys() {
        verify(id, &replica.address());
    }
    let file = rusqlite::Connection::open(replica.data_file()).unwrap();
    let verdict = file.pragma_query_value(None, "integrity_check", |row| row.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
}

#[tokio::test]
async fn a_file_that_takes_no_writes_is_named_and_still_read_and_costs_nobody_a_turn() {
    let replica = replica_that_outlives_a_size_limit(&[]).await;
    let client = replica.client();
    let state = client.create(timed(mangala("g"), sudden_death(3000))).await;
    limit_file_size(&replica, 0);
    let refusal = client.play("g", &state, 0).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::Unavailable);
    assert!(
        refusal
            .message()
            .contains("the data file cannot be read or written"),
        "{refusal}"
    );
    replica.await_readiness(false).await;
    let deadline = time(turn(&state).unwrap().deadline);
    until("the deadline has passed", async || {
        deadline.elapsed().is_ok()
    })
    .await;
    assert_eq!(client.state("g").await, state);

    limit_file_size(&replica, INFINITY);
    replica.await_readiness(true).await;
    let events = client.resume("g", Some(1), 0).await.unwrap().events().await;
    assert!(matches!(
        events[0].kind,
        Some(game_event::Kind::ClockRestarted(_))
    ));
}

#[tokio::test]
async fn a_disk_that_has_room_for_beats_and_not_for_moves_costs_nobody_a_turn() {
    const WAL_FRAME: u64 = 4096 + 24;
    let replica = replica_that_outlives_a_size_limit(&[]).await;
    let client = replica.client();
    let state = client.create(timed(mangala("g"), sudden_death(2000))).await;
    let wal = replica.data_file().with_file_name("meydan.db-wal");
    limit_file_size(&replica, wal.metadata().unwrap().len() + 4 * WAL_FRAME);
    let deadline = time(turn(&state).unwrap().deadline);
    until("the deadline has passed", async || {
        client.play("g", &state, 0).await.unwrap_err();
        deadline.elapsed().is_ok()
    })
    .await;
    limit_file_size(&replica, INFINITY);
    let events = client.resume("g", Some(1), 0).await.unwrap().events().await;
    assert!(matches!(
        events[0].kind,
        Some(game_event::Kind::ClockRestarted(_))
    ));
}
