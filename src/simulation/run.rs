//! One seed's run: a deployment, the workloads, a schedule of faults, and the checks.

use std::sync::Arc;

use rand::seq::{IndexedRandom, SliceRandom};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::desk::Desk;
use super::faults::{FAULTS_A_RUN, Fault, World, some_length};
use super::machine::{Machine, channel_to};
use super::plan::{Plan, Weather};
use super::shard::Shard;
use super::support::{Client, until};
use super::workloads::{Callers, Conditions, Erasure, History, Workloads};
use super::{journal, process};
use crate::cli::verify::replay;
use crate::v1::GameRecord;

const SLOWNESS: u64 = 40;
/// Only a long one outlasts a turn.
const LONG_MAINTENANCE_SHARE: f64 = 0.3;

/// It reports on standard error. A panic in any task ends the process.
pub fn run(seed: u64) {
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        journal::flush();
        std::process::exit(1);
    }));
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        process::own_journal().inspect(|path| journal::open(path));
        let (plan, start) = (Plan::draw(), Instant::now());
        journal::write(format_args!("{plan:?}"));
        let history = play_through(&plan, seed).await;
        assert_eq!(history.violations(), [], "{plan:?}");
        assert!(plan.has_copies || history.rewinds == 0, "{plan:?}");
        eprintln!("{} s, {history}", start.elapsed().as_secs());
        journal::flush();
    });
}

async fn play_through(plan: &Plan, seed: u64) -> History {
    let world = World::start(
        plan.replicas,
        plan.shards,
        plan.has_copies,
        &plan.allowance.heartbeat_flag(),
    )
    .await;
    let callers = callers_of(&world.machines);
    let conditions = Conditions {
        seed,
        spared: callers.clients[0].clone(),
        is_listed_at_once: plan.shards == 1,
        allowance: plan.allowance,
    };
    let workloads = Workloads::start(&callers, conditions).await;
    let desk = Desk::open(&callers).await;

    let mut under_way = JoinSet::new();
    for _ in 0..FAULTS_A_RUN {
        sleep(plan.longest_calm.mul_f64(rand::random())).await;
        match *plan.faults.choose(&mut rand::rng()).unwrap() {
            Fault::CancelCalls => workloads.tables.cancel_calls(20),
            Fault::Maintenance => {
                _ = under_way.spawn(desk.hold_maintenance(some_length(LONG_MAINTENANCE_SHARE)))
            }
            fault => _ = under_way.spawn(world.clone().suffer(fault, plan.long_share)),
        }
        while plan.weather == Weather::OneAtATime && under_way.join_next().await.is_some() {}
    }
    under_way.join_all().await;

    let history = workloads.finish().await;
    desk.close(&world.shards).await;
    for (id, log) in history.logs() {
        for event in log {
            let time = event.time.unwrap_or_default();
            journal::write(format_args!(
                "LOG {id} {} {time} {:?} {}",
                event.version,
                event.actor(),
                journal::brief(&event.kind)
            ));
        }
    }
    journal::write(format_args!("{history:?}"));
    verify_logs(&history, &callers).await;
    look_for_erased_ids(&history, &world).await;
    history
}

pub fn callers_of(machines: &[Arc<Machine>]) -> Callers {
    let client_of = |machine: Arc<Machine>| Client::over(channel_to(move || machine.clone()));
    let all = machines.to_vec();
    let balance = move || {
        let mut shuffled = all.clone();
        shuffled.shuffle(&mut rand::rng());
        shuffled
            .into_iter()
            .max_by_key(|machine| machine.is_healthy())
            .unwrap()
    };
    Callers {
        clients: machines.iter().cloned().map(client_of).collect(),
        dial: Arc::new(move || channel_to(balance.clone())),
        slowness: SLOWNESS,
        plays_blitz: true,
    }
}

/// Clients cannot see a stray entry of an index. Only a result may keep an id, which no delivery shows.
async fn look_for_erased_ids(history: &History, world: &World) {
    let sql = "SELECT 1 FROM (
                 SELECT owner AS text FROM entries UNION ALL SELECT owner FROM late_entries
                 UNION ALL SELECT item FROM jobs UNION ALL SELECT player FROM pseudonyms
               ) WHERE instr(text, ?)";
    for Erasure { player, .. } in &history.erasures {
        let has_id = |shard: &Arc<Shard>| {
            let engine = shard.engine.lock();
            engine
                .connection
                .prepare(sql)
                .unwrap()
                .exists([player])
                .unwrap()
        };
        until(&format!("no shard has {player}"), async || {
            !world.shards.iter().any(has_id)
        })
        .await;
    }
}

/// As `meydan verify` does.
async fn verify_logs(history: &History, callers: &Callers) {
    for (id, _) in history.logs() {
        let got = callers.retry(|client| async move { client.get(id).await });
        let got = got.await.unwrap();
        let record = GameRecord {
            annulment: got.annulment,
            game: got.game,
            state: got.state,
            events: callers.log(id).await.unwrap(),
        };
        if let Err(flaw) = replay::check(&record) {
            panic!("{id}: {flaw}");
        }
    }
}
