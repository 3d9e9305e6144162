//! The archive, on a PostgreSQL with its default settings.

use std::time::{Duration, Instant};

use meydan::v1::*;
use tokio::time::sleep;

use crate::measure::*;
use crate::support::*;

/// A player in 50,000 of the games, however many there are.
const REGULAR: &str = "regular";

struct Archived {
    rig: Rig,
    postgres: Postgres,
}

impl Archived {
    async fn start(flags: &[&str]) -> Archived {
        let postgres = Postgres::with(Home::new(), "");
        let rig = Rig::start(&[&["--archive-url", &postgres.url()], flags].concat()).await;
        Archived { rig, postgres }
    }

    async fn until_drained(&self) {
        until("all are archived", async || {
            let redis = &self.rig.redis;
            let held: Vec<String> = (0..770)
                .map(|tag| format!("meydan:{{{tag}}}:held:2"))
                .collect();
            redis.call::<u32>(("EXISTS", held)).unwrap() == 0
        })
        .await;
    }

    /// Plays whole games, and leaves that many copies of them. Each copy has its own uid, id and
    /// times, and two of 10,000 players. Rows are compressed one by one, so copies are no smaller.
    async fn filled(bench_flags: &str, games: usize) -> Archived {
        let archived = Archived::start(&[]).await;
        archived.rig.bench(bench_flags).await;
        archived.until_drained().await;
        let fill = include_str!("fill.sql")
            .replace("{games}", &games.to_string())
            .replace("{regular}", REGULAR);
        for statement in fill.split(";\n\n") {
            archived.postgres.try_rows(statement).await.unwrap();
        }
        archived
    }
}

pub async fn archived_games() -> String {
    const SIZE: &str = "SELECT (pg_total_relation_size('meydan.game_rows') + \
        pg_total_relation_size('meydan.seat_rows')) / count(*), round(avg(events)) FROM meydan.games";
    let mut sizes = Vec::new();
    for flags in ["--duration 10s", "--duration 20s --kind kos --games 8"] {
        let archived = Archived::filled(flags, 100_000).await;
        sizes.push(archived.postgres.rows(SIZE).await[0].replace('|', " bytes, with events: "));
    }
    format!("Mangala takes {}; Kös takes {}", sizes[0], sizes[1])
}

pub async fn archive_cost() -> String {
    let (plain, archived) = (Rig::start(&[]).await, Archived::start(&[]).await);
    let mut findings = Vec::new();
    for load in ["--duration 3s", "--duration 3s --rate 3000"] {
        let run = async |rig: &Rig| {
            let before = rig.cpu();
            let report = rig.bench(load).await;
            archived.until_drained().await;
            let number = |name: &str| report[name].as_f64().unwrap();
            let cpu = rig.cpu_since(before)[0].as_secs_f64() / number("moves");
            [number("p99_ms"), cpu, number("moves_per_second")]
        };
        let mut ratios = [Vec::new(), Vec::new(), Vec::new()];
        for round in 0..21 {
            let (without, with) = if round % 2 == 0 {
                (run(&plain).await, run(&archived.rig).await)
            } else {
                let with = run(&archived.rig).await;
                (run(&plain).await, with)
            };
            for (index, ratios) in ratios.iter_mut().enumerate() {
                ratios.push(with[index] / without[index]);
            }
        }
        let [p99, cpu, rate] = ratios.map(median);
        findings.push(format!(
            "{load}: p99 {p99:.2}, CPU a move {cpu:.2} and rate {rate:.2} times"
        ));
    }
    findings.join("; ")
}

/// The games end on a replica without an archive. Another finds them while PostgreSQL is down, and
/// then archives them.
pub async fn archive_backlog() -> String {
    let (rig, mut postgres) = (Rig::start(&[]).await, Postgres::with(Home::new(), ""));
    postgres.kill();
    let mut games = 0.0;
    while games < 30_000.0 {
        games += rig.bench("--duration 20s").await["games_ended"]
            .as_f64()
            .unwrap();
    }
    let p99 = async || rig.bench("--duration 5s --rate 1000").await["p99_ms"].clone();
    let alone = p99().await;

    let archiver = Replica::start(&[
        "--redis-url",
        &rig.redis.url(),
        "--archive-url",
        &postgres.url(),
    ])
    .await;
    let has_reached = async |metric| archiver.metric(metric).await >= games;
    let while_finding = p99().await;
    until("all are found", async || {
        has_reached("meydan_archive_backlog").await
    })
    .await;

    postgres.restart();
    let start = Instant::now();
    let while_archiving = p99().await;
    until("all are archived", async || {
        has_reached("meydan_games_archived").await
    })
    .await;
    let rate = games / start.elapsed().as_secs_f64();
    format!(
        "{games} games at {rate:.0} a second; 1,000 moves a second have a p99 of {alone} ms alone, \
         {while_finding} while the games are found, and {while_archiving} while they are archived"
    )
}

pub async fn archive_memory() -> String {
    let archived = Archived::start(&["--retention", "5s"]).await;
    let readings = async {
        let mut readings = Vec::new();
        for _ in 0..10 {
            sleep(Duration::from_secs(5)).await;
            let used: f64 = archived.rig.redis.info("used_memory").parse().unwrap();
            readings.push(used / f64::from(1 << 20));
        }
        readings
    };
    let (report, readings) =
        tokio::join!(archived.rig.bench("--duration 52s --rate 5000"), readings);
    format!(
        "over {} games, Redis's MiB every five seconds: {readings:.1?}",
        report["games_ended"]
    )
}

pub async fn archive_growth() -> String {
    let small = Archived::filled("--duration 3s", 100_000).await;
    let large = Archived::filled("--duration 3s", 1_000_000).await;
    let mut samples = Vec::new();
    for archived in [&small, &large] {
        archived.rig.redis.run::<()>("FLUSHALL");
        let sample = "SELECT game_id, player_id FROM meydan.games JOIN meydan.seats USING (uid) \
                      WHERE seat = 2 ORDER BY random() LIMIT 2000";
        samples.push(archived.postgres.rows(sample).await);
    }

    let mut times: [[Vec<f64>; 3]; 2] = Default::default();
    let mut tokens = [String::new(), String::new()];
    for round in 0..4000 {
        let (which, client) = (round % 2, &[&small, &large][round % 2].rig.client);
        let (game, player) = samples[which][round / 2].split_once('|').unwrap();
        let list = async |player: &str, page_size, page_token| {
            let request = ListGamesRequest::default()
                .with_player_id(player)
                .with_page_size(page_size)
                .with_page_token(page_token);
            client
                .games()
                .list_games(request)
                .await
                .unwrap()
                .into_inner()
        };
        let mut start = Instant::now();
        let mut lap = |call: usize| {
            times[which][call].push(start.elapsed().as_secs_f64() * 1000.0);
            start = Instant::now();
        };
        client.get(game).await.unwrap();
        lap(0);
        // Nearly every player has five games even in the small archive.
        list(player, 5, String::new()).await;
        lap(1);
        let page = list(REGULAR, 20, std::mem::take(&mut tokens[which])).await;
        lap(2);
        assert_eq!(page.games.len(), 20);
        tokens[which] = page.next_page_token;
    }
    let [few, many] = times.map(|times| times.map(median));
    let calls = ["GetState", "a page of 5", "a page of 20 of 50,000"];
    let findings = (0..3).map(|call| {
        let (name, few, many) = (calls[call], few[call], many[call]);
        format!(
            "{name} takes {few:.2} and {many:.2} ms ({:.2} times)",
            many / few
        )
    });
    format!(
        "among 100,000 and a million games, {}",
        findings.collect::<Vec<_>>().join(", ")
    )
}
