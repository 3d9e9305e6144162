//! Several replicas, and a Cluster.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::{interval_at, sleep};

use crate::measure::*;
use crate::support::*;

const MOVES_A_GAME: f64 = 44.0;

async fn start_replicas(count: usize, flags: &[&str]) -> Vec<Replica> {
    join_all((0..count).map(|_| Replica::start(flags))).await
}

/// Commands a second, those inside scripts included.
async fn idle_rate(nodes: &[Redis], replicas: usize, flags: &[&str]) -> f64 {
    let _replicas = start_replicas(replicas, flags).await;
    let commands = || -> f64 {
        let count = |node: &Redis| node.info("total_commands_processed").parse::<f64>();
        nodes.iter().map(|node| count(node).unwrap()).sum()
    };
    sleep(Duration::from_secs(8)).await;
    let (before, period) = (commands(), Duration::from_secs(16));
    sleep(period).await;
    (commands() - before) / period.as_secs_f64()
}

pub async fn idle_fleet() -> String {
    let on_one_redis = async |replicas, flags: &[&str]| {
        let redis = [Redis::start()];
        let url = format!("--redis-url={}", redis[0].url());
        idle_rate(&redis, replicas, &[&[&*url], flags].concat()).await
    };
    let (postgres, cluster) = (Postgres::start(), Cluster::without_replicas().await);
    let (archive, [urls, topology]) =
        (format!("--archive-url={}", postgres.url()), cluster.flags());
    let (archive, on_cluster) = ([&*archive], [&*urls, &topology, "--redis-pubsub=sharded"]);
    let (one, four, eight, archiving, clustered) = tokio::join!(
        on_one_redis(1, &[]),
        on_one_redis(4, &[]),
        on_one_redis(8, &[]),
        on_one_redis(4, &archive),
        idle_rate(&cluster.nodes, 4, &on_cluster),
    );
    format!(
        "commands a second: {one:.0} from one replica, {four:.0} from four, {eight:.0} from eight ({:.2} times), \
         {archiving:.0} from four with an archive, {clustered:.0} from four on three primaries",
        eight / four
    )
}

pub async fn replica_death() -> String {
    let redis = Redis::start();
    let mut replicas = start_replicas(4, &["--redis-url", &redis.url()]).await;
    let client = replicas[0].client();
    let timeouts = async |prefix| {
        let late = async |n| lateness_of(&client, &format!("{prefix}{n}")).await;
        spread(paced(3000, Duration::from_millis(2), late).await)
    };
    let all_well = timeouts("well").await;
    let kill_one = async {
        sleep(Duration::from_secs(2)).await;
        replicas.pop();
    };
    let (around_death, ()) = tokio::join!(timeouts("death"), kill_one);
    format!("lateness on four replicas {all_well}; around one's death {around_death}")
}

/// Each game makes 12 moves, half a second apart. Gives the times until the other replica's watcher has them.
async fn play_slowly(meydan: &Deployment, ids: &[String]) -> Vec<Duration> {
    let pause = Duration::from_millis(500);
    let games = many(ids.len(), async |n| {
        let state = meydan.a.create(mangala(&ids[n])).await;
        (
            n,
            state,
            meydan.b.resume(&ids[n], Some(1), 0).await.unwrap(),
        )
    });
    let (games, start) = (games.await, tokio::time::Instant::now());
    let tables = games.into_iter().map(async |(n, mut state, mut watch)| {
        let mut ticks = interval_at(start + pause * n as u32 / ids.len() as u32, pause);
        let mut times = Vec::new();
        while times.len() < 12 && turn(&state).is_some() {
            let due = ticks.tick().await;
            state = meydan.a.play(&ids[n], &state, 0).await.unwrap().state;
            watch.events().await;
            times.push(due.elapsed());
        }
        times
    });
    join_all(tables).await.concat()
}

/// The p99 of moves and of timeouts on the first two primaries.
async fn beside_third_primary(sicken: fn(&mut Redis)) -> [Duration; 2] {
    let mut cluster = Cluster::without_replicas().await;
    let [urls, topology] = cluster.flags();
    let meydan = Deployment::pair(&[&urls, &topology, "--redis-pubsub=sharded"]).await;
    let ids = |prefix, count: usize| -> Vec<String> {
        let on = |node| Cluster::game_ids_for(node, prefix).take(count / 2);
        on(0).chain(on(1)).collect()
    };
    let (played, doomed) = (ids("played", 500), ids("doomed", 500));
    let late = async |n: usize| lateness_of(&meydan.a, &doomed[n]).await;
    let fall_sick = async {
        sleep(Duration::from_secs(1)).await;
        sicken(&mut cluster.nodes[2]);
    };
    let (mut moves, mut timeouts, ()) = tokio::join!(
        play_slowly(&meydan, &played),
        paced(doomed.len(), Duration::from_millis(10), late),
        fall_sick
    );
    [percentile(&mut moves, 99), percentile(&mut timeouts, 99)]
}

pub async fn sick_shard() -> String {
    type Sicken = fn(&mut Redis);
    let cases: [(&str, Sicken); 4] = [
        ("well", |_| {}),
        ("hung", |node| node.process.signal("STOP")),
        ("killed", |node| node.process.kill()),
        ("full", |node| node.run("CONFIG SET maxmemory 1")),
    ];
    let mut runs = cases.map(|_| Vec::new());
    for _ in 0..3 {
        for ((_, sicken), runs) in cases.iter().zip(&mut runs) {
            runs.push(beside_third_primary(*sicken).await);
        }
    }
    let describe = |((name, _), runs): (&(&str, _), &Vec<[Duration; 2]>)| {
        let millis = |kind: usize| {
            median(
                runs.iter()
                    .map(|run| run[kind].as_secs_f64() * 1e3)
                    .collect(),
            )
        };
        format!("{name} {:.1} and {:.0}", millis(0), millis(1))
    };
    let cells: Vec<String> = cases.iter().zip(&runs).map(describe).collect();
    format!(
        "p99 in ms of moves and timeouts beside a primary that is {}",
        cells.join(", ")
    )
}

pub async fn burst_of_results() -> String {
    const GAMES: usize = 5000;
    let cluster = Cluster::without_replicas().await;
    let [urls, topology] = cluster.flags();
    let meydan = Deployment::pair(&[&urls, &topology]).await;
    meydan.b.subscribe("s", 30_000).await;

    many(GAMES, async |n| {
        meydan.a.create(mangala(&format!("aborted{n}"))).await
    })
    .await;
    let abort = async |n| meydan.a.abort(&format!("aborted{n}")).await;
    let (aborted, _) = tokio::join!(drain(&meydan.b, "s", GAMES), many(GAMES, abort));

    let deadline = Instant::now() + Duration::from_secs(8);
    many(GAMES, async |n| {
        let left = deadline.duration_since(Instant::now()).as_millis() as u64;
        create_doomed(&meydan.a, &format!("doomed{n}"), left).await
    })
    .await;
    let timed_out = drain(&meydan.b, "s", GAMES).await;
    format!(
        "end to delivery, when aborted at once {}; when all have one deadline {}, the last {:.1?} after it",
        spread(aborted),
        spread(timed_out),
        deadline.elapsed()
    )
}

/// The results get a primary to themselves, and one consumer takes them as fast as games can be ended.
pub async fn results_ceiling() -> String {
    const GAMES: usize = 100_000;
    let cluster = Cluster::with("", &[None]).await;
    cluster
        .move_slot(
            cluster.slot_of(RESULTS_KEY),
            cluster.owner_of(RESULTS_KEY),
            3,
        )
        .await;
    let replica = cluster.serve(&["--redis-pubsub=sharded"]).await;
    let (client, consumer) = (replica.client(), replica.client());
    consumer.subscribe("s", 30_000).await;
    many(GAMES, async |n| {
        client.create(mangala(&format!("g{n}"))).await
    })
    .await;

    let (before, start) = (cpu_of(&cluster.nodes[3].process), Instant::now());
    let abort = async |n| client.abort(&format!("g{n}")).await;
    tokio::join!(many(GAMES, abort), drain(&consumer, "s", GAMES));
    let each = (cpu_of(&cluster.nodes[3].process) - before) / GAMES as u32;
    let rate = GAMES as f64 / start.elapsed().as_secs_f64();
    format!(
        "at {rate:.0} a second, a result takes {each:.1?} of its node's CPU, so one core serves {:.1} million \
         Mangala moves a second",
        MOVES_A_GAME / each.as_secs_f64() / 1e6
    )
}
