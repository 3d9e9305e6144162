//! How work grows with the number of readers, and with the length of a log.

use std::io::Write;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use super::calls::*;
use super::site::*;
use crate::measure::*;
use crate::support::*;

/// From their coming until a heartbeat later, less what an idle site causes in that time.
pub async fn shared_list() -> String {
    const PERIOD: Duration = Duration::from_secs(20);
    let site = Site::start().await;
    site.create_round("round", true).await;
    let mut commands = Vec::new();
    for count in [0, 1, 1000] {
        let before = site.redis_commands();
        let spectator = async |_| follow(&site.newcomer(), of_group("round")).await.unwrap();
        let (streams, ()) = tokio::join!(join_all((0..count).map(spectator)), sleep(PERIOD));
        commands.push(site.redis_commands() - before);
        drop(streams);
        site.until_no_stream_is_open().await;
    }
    let [one, thousand] = [1, 2].map(|run| commands[run] - commands[0]);
    format!(
        "one spectator causes {one} commands, and 1,000 cause {thousand} ({:.2} times)",
        thousand / one
    )
}

/// The replica's CPU. Each game is read once, so nothing of it is in memory yet. Both sizes have
/// as many events in all, since CPU time is counted in coarse ticks.
pub async fn long_logs() -> String {
    let site = Site::start().await;
    let mut lines = Vec::new();
    for (with_states, is_archived, sizes) in [
        (false, false, [10_000, 100_000]),
        (false, true, [10_000, 100_000]),
        (true, true, [1999, 19_999]),
    ] {
        let mut costs = Vec::new();
        for (size, games) in sizes.into_iter().zip([100, 10]) {
            let id = |n| format!("{}-{size}-{n}", lines.len());
            many(games, async |n| {
                match with_states {
                    true => site.organiser.create_long(&id(n), size).await,
                    false => site.create_stretched(&id(n), size).await,
                }
                if is_archived {
                    site.archive(&id(n)).await;
                }
            })
            .await;
            let before = cpu_of(&site.rig.replica.process);
            for n in 0..games {
                read_log(&site.backend, &id(n), size, with_states).await;
            }
            costs.push((cpu_of(&site.rig.replica.process) - before) / games as u32);
        }
        let ratio = costs[1].div_duration_f64(costs[0]);
        lines.push(format!("with states {with_states}, archived {is_archived}: {sizes:?} events take {costs:.1?} ({ratio:.1} times)"));
    }
    lines.join("\n  ")
}

async fn read_log(client: &Client, id: &str, size: u32, with_states: bool) {
    if with_states {
        for after in (0..size).step_by(1000) {
            let request = events(id, after, 1000).with_with_states(true);
            call(client, "GameService/ListEvents", request)
                .await
                .unwrap();
        }
    } else {
        let mut watch = client.resume(id, Some(0), 0).await.unwrap();
        while watch.next().await.state.is_none() {}
    }
}

/// `meydan verify --file` on one game, whose later events are copies of an adjustment. It holds until its state.
pub async fn long_export() -> String {
    let (rig, file) = (
        Rig::start(&[]).await,
        tempfile::NamedTempFile::new().unwrap(),
    );
    let path = file.path().to_str().unwrap();
    rig.client.create_long("g", 2).await;
    meydan(&[
        "verify",
        "g",
        "--force",
        "--export",
        path,
        "--target",
        &rig.replica.address(),
    ])
    .finish();
    let record: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut lines = Vec::new();
    for events in [250_000, 2_000_000] {
        let mut out = std::io::BufWriter::new(std::fs::File::create(path).unwrap());
        let (game, state, mut event) = (
            &record["game"],
            &record["state"],
            record["events"][1].clone(),
        );
        write!(
            out,
            r#"{{"game": {game}, "state": {state}, "events": [{}"#,
            record["events"][0]
        )
        .unwrap();
        for version in 2..=events {
            (event["version"], event["tag"]) = (version.into(), version.into());
            write!(out, ", {event:#}").unwrap();
        }
        write!(out, "]}}").and_then(|()| out.flush()).unwrap();

        let mut verify = meydan(&["verify", "--file", path]);
        let verify = verify
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::null());
        let mut verify = Process(verify.spawn().unwrap());
        // It prints the events once it has checked them all, and then waits for this reader.
        let mut printed = verify.lines();
        printed.next().unwrap();
        let peak = memory_kib(&verify, "VmHWM") / 1024.0;
        assert_eq!(1 + printed.count(), events as usize);
        let size = std::fs::metadata(path).unwrap().len() >> 20;
        lines.push(format!("{events} events in {size} MiB take {peak:.0} MiB"));
    }
    lines.join("; ")
}
