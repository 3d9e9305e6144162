use std::time::Duration;

use futures_util::{StreamExt, stream};
use meydan::v1::*;
use serde_json::Value;

use crate::support::*;

/// One replica on one Redis.
pub struct Rig {
    pub redis: Redis,
    pub replica: Replica,
    pub client: Client,
}

impl Rig {
    pub async fn start(flags: &[&str]) -> Rig {
        let redis = Redis::start();
        let replica = Replica::start(
            &[&["--redis-url", &redis.url(), "--log-level", "info"], flags].concat(),
        )
        .await;
        Rig {
            client: replica.client(),
            redis,
            replica,
        }
    }

    /// The replica's and Redis's.
    pub fn cpu(&self) -> [Duration; 2] {
        [&self.replica.process, &self.redis.process].map(cpu_of)
    }

    pub fn cpu_since(&self, before: [Duration; 2]) -> [Duration; 2] {
        let now = self.cpu();
        [now[0] - before[0], now[1] - before[1]]
    }

    pub fn resident_kib(&self) -> f64 {
        memory_kib(&self.replica.process, "VmRSS")
    }

    pub fn peak_kib(&self) -> f64 {
        memory_kib(&self.replica.process, "VmHWM")
    }

    pub async fn bench(&self, flags: &str) -> Value {
        bench(&self.replica, flags).await
    }
}

/// The report of `meydan bench`.
pub async fn bench(replica: &Replica, flags: &str) -> Value {
    let mut command = meydan(&["bench", "--json", "--target", &replica.address()]);
    command.args(flags.split(' '));
    let output = tokio::task::spawn_blocking(move || command.finish())
        .await
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn memory_kib(process: &Process, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

pub fn cpu_of(process: &Process) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.0.id())).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    let ticks = fields
        .skip(11)
        .take(2)
        .map(|ticks| ticks.parse::<u64>().unwrap());
    Duration::from_millis(10 * ticks.sum::<u64>())
}

/// Creates a game that ends at its first timeout.
pub async fn create_doomed(client: &Client, id: &str, turn_millis: u64) -> GameState {
    let clock = clock(turn_millis).with_forfeit_after(1);
    client.create(timed(mangala(id), clock)).await
}

/// From a new game's deadline to its timeout's arrival at a watcher.
pub async fn lateness_of(client: &Client, id: &str) -> Duration {
    let state = create_doomed(client, id, 1000).await;
    client.watch(id).await.rest().await;
    let deadline = time(turn(&state).unwrap().deadline);
    deadline.elapsed().expect("no timeout is early")
}

/// Takes and acknowledges that many results. Gives the time from each game's end to its delivery.
pub async fn drain(consumer: &Client, subscription: &str, count: usize) -> Vec<Duration> {
    let mut stream = consumer.consume(subscription, 1000).await.unwrap();
    let mut delays = Vec::new();
    while delays.len() < count {
        let results = stream.next().await.results;
        let end = |result: &GameResult| time(result.outcome.as_ref().unwrap().end_time);
        delays.extend(results.iter().map(|result| end(result).elapsed().unwrap()));
        if !results.is_empty() {
            consumer.ack(subscription, &results).await.unwrap();
        }
    }
    delays
}

/// Runs `count` jobs, 128 at a time.
pub async fn many<T>(count: usize, job: impl AsyncFn(usize) -> T) -> Vec<T> {
    stream::iter(0..count)
        .map(|n| job(n))
        .buffer_unordered(128)
        .collect()
        .await
}

/// Starts `count` jobs on a schedule, however long each takes.
pub async fn paced<T>(count: usize, interval: Duration, job: impl AsyncFn(usize) -> T) -> Vec<T> {
    let start = tokio::time::Instant::now();
    let ticks = stream::iter(0..count).then(async |n| {
        tokio::time::sleep_until(start + interval * n as u32).await;
        n
    });
    ticks
        .map(|n| job(n))
        .buffer_unordered(count)
        .collect()
        .await
}

pub fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

pub fn spread(mut times: Vec<Duration>) -> String {
    let count = times.len();
    let mut at = |percent| percentile(&mut times, percent);
    format!(
        "p50 {:.1?}, p99 {:.1?}, most {:.1?} of {}",
        at(50),
        at(99),
        at(100),
        count
    )
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
