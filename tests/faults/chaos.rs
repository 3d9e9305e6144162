//! A seeded schedule of faults. `FAULTS` and `FAULT_SEED` make a longer or a different one.
//! An odd seed uses `broadcast` pub/sub on one Redis and Sentinel, and `sharded` on a Cluster. An even
//! one swaps them.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tokio::time::sleep;

use crate::site::Site;
use crate::support::*;
use crate::workloads::{Allowance, Callers, Conditions, History, Workloads};

#[derive(Clone, Copy, Debug)]
enum Fault {
    KillReplica,
    StopReplica,
    PauseReplica,
    KillRedis,
    HangRedis,
    FailOver,
    Reshard,
    FlushScripts,
    DropPubSub,
    FillMemory,
    StallLink,
    HalfOpenLink,
    DropCommitReply,
    CancelCalls,
    KillPostgres,
    StallPostgres,
    DropPostgresReply,
}

fn faults_of(site: &Site, has_archive: bool) -> Vec<Fault> {
    use Fault::*;
    let mut faults = vec![
        KillReplica,
        StopReplica,
        PauseReplica,
        KillRedis,
        HangRedis,
        FlushScripts,
        DropPubSub,
        FillMemory,
        CancelCalls,
    ];
    faults.extend_from_slice(match site {
        Site::Single(_) => &[StallLink, HalfOpenLink, DropCommitReply],
        Site::Sentinel(_) => &[FailOver],
        Site::Cluster(_) => &[FailOver, Reshard],
    });
    if has_archive {
        faults.extend([KillPostgres, StallPostgres, DropPostgresReply]);
    }
    faults
}

pub fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_or_repeated_on_one_redis() {
    run_schedule(Site::single(), None).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_or_repeated_on_sentinel() {
    run_schedule(Site::sentinel().await, None).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_or_repeated_on_a_cluster() {
    run_schedule(Site::cluster().await, None).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_game_is_archived_once_under_a_schedule_of_faults() {
    let postgres = Postgres::with(Home::new(), "");
    let proxy = Proxy::to_postgres(&postgres).await;
    run_schedule(Site::single(), Some(Archive { postgres, proxy })).await;
}

struct Archive {
    postgres: Postgres,
    proxy: Proxy,
}

impl Archive {
    /// Waits until only the archive has the games, and records what it has.
    async fn read_into(&self, history: &mut History, redis: &Redis, client: &Client) {
        until("every game has left Redis", async || {
            let id_in = |key: &String| key.split("}:game:").last().unwrap().to_owned();
            let ids: Vec<String> = redis.keys("*}:game:*").iter().map(id_in).collect();
            redis.hasten_expiry(&ids);
            ids.is_empty()
        })
        .await;
        let archived = self.postgres.archived().await;
        for (id, game) in &mut history.games {
            game.times_archived = Some(archived.iter().filter(|found| *found == id).count());
            let read = async || match client.resume(id, Some(0), 0).await {
                Ok(mut watch) => Some(watch.finish().await)
                    .filter(|(_, end)| end.is_ok())
                    .map(|(log, _)| log),
                Err(status) => (status.code() == tonic::Code::NotFound).then(Vec::new),
            };
            game.log = eventually("the archive answers", read).await;
        }
    }
}

async fn run_schedule(mut site: Site, mut archive: Option<Archive>) {
    let faults = faults_of(&site, archive.is_some());
    let (is_single, is_cluster) = (
        matches!(site, Site::Single(_)),
        matches!(site, Site::Cluster(_)),
    );
    let rounds = if is_single { 2 } else { 1 };
    let (count, seed) = (
        setting("FAULTS", rounds * faults.len()),
        setting("FAULT_SEED", 1) as u64,
    );
    let pubsub = if (seed % 2 == 1) == is_cluster {
        "sharded"
    } else {
        "broadcast"
    };
    let (mut proxies, mut replicas) = (Vec::new(), Vec::new());
    for _ in 0..4 {
        if let Site::Single(redis) = &site {
            proxies.push(Proxy::to(redis).await);
        }
        let site_flags = site.flags(proxies.last());
        let mut flags = vec!["--shutdown-timeout", "2s", "--redis-pubsub", pubsub];
        let heartbeat = Allowance::USUAL.heartbeat_flag();
        flags.push(&heartbeat);
        flags.extend(site_flags.iter().map(String::as_str));
        flags.extend(
            archive
                .iter()
                .flat_map(|archive| ["--archive-url", &archive.proxy.url]),
        );
        replicas.push(Replica::start(&flags).await);
    }
    let spared = replicas.pop().unwrap();
    let conditions = Conditions {
        seed,
        spared: spared.client(),
        is_listed_at_once: !is_cluster,
        allowance: Allowance::USUAL,
    };
    let callers = Callers::at(replicas.iter().map(Replica::address));
    let workloads = Workloads::start(&callers, conditions).await;
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut schedule: Vec<Fault> = faults.into_iter().cycle().take(count).collect();
    schedule.shuffle(rng);

    for fault in schedule {
        workloads.tables.progress(rng.random_range(1..20)).await;
        let victim = rng.random_range(0..replicas.len());
        // Now and then a fault outlasts the timeouts and leases.
        let lasting = Duration::from_millis(if rng.random_bool(0.1) {
            2500
        } else {
            rng.random_range(20..400)
        });
        let replica = &mut replicas[victim];
        match fault {
            Fault::KillReplica => replica.restart().await,
            Fault::StopReplica => {
                replica.process.signal("TERM");
                assert!(replica.exit_status().await.success());
                replica.restart().await;
            }
            Fault::PauseReplica => {
                replica.process.signal("STOP");
                sleep(lasting).await;
                replica.process.signal("CONT");
            }
            Fault::KillRedis => {
                let redis = site.any_node(rng);
                redis.process.kill();
                sleep(lasting).await;
                redis.restart();
            }
            Fault::HangRedis => {
                let redis = site.any_node(rng);
                redis.process.signal("STOP");
                sleep(lasting).await;
                redis.process.signal("CONT");
            }
            Fault::FailOver => site.fail_over(rng).await,
            Fault::Reshard => site.reshard(rng).await,
            Fault::FlushScripts | Fault::DropPubSub | Fault::FillMemory => {
                let primary = site.any_primary(rng);
                let redis = &site.nodes()[primary];
                match fault {
                    Fault::FlushScripts => redis.run("SCRIPT FLUSH"),
                    Fault::DropPubSub => redis.run("CLIENT KILL TYPE pubsub"),
                    _ => {
                        redis.run::<()>("CONFIG SET maxmemory 1");
                        sleep(lasting).await;
                        redis.run("CONFIG SET maxmemory 0")
                    }
                }
            }
            Fault::StallLink => {
                proxies[victim].stall(true);
                sleep(lasting).await;
                proxies[victim].stall(false);
            }
            Fault::HalfOpenLink => proxies[victim].leave_half_open(),
            Fault::DropCommitReply => proxies[victim].drop_next_commit_reply(),
            Fault::CancelCalls => workloads.tables.cancel_calls(20),
            Fault::KillPostgres => {
                let postgres = &mut archive.as_mut().unwrap().postgres;
                postgres.kill();
                sleep(lasting).await;
                postgres.restart();
            }
            Fault::StallPostgres => {
                let proxy = &archive.as_ref().unwrap().proxy;
                proxy.stall(true);
                sleep(2 * lasting).await;
                proxy.stall(false);
            }
            Fault::DropPostgresReply => archive.as_ref().unwrap().proxy.drop_next_commit_reply(),
        }
        site.heal().await;
        if archive.is_some() {
            site.nodes()[0].hasten_expiry(&workloads.settled_games());
        }
    }

    let mut history = workloads.finish().await;
    for id in history.ruled.keys() {
        verify(id, &spared.address());
    }
    if let Some(archive) = &archive {
        archive
            .read_into(&mut history, &site.nodes()[0], &replicas[0].client())
            .await;
        assert!(
            archive.proxy.replies_dropped() > 0,
            "PostgreSQL's faults must have been felt"
        );
    }
    println!("{count} faults, {pubsub}, {history}");
    assert_eq!(history.violations(), []);
    assert!(!is_single || history.rewinds == 0);
    assert!(history.retries > 0, "the faults must have been felt");
}
