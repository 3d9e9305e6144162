//! One seed's run: a deployment, the workloads, a schedule of faults, and the checks.

use std::sync::Arc;
use std::time::Duration;

use rand::seq::{IndexedRandom, SliceRandom};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::faults::{FAULTS_A_RUN, Fault, World};
use super::machine::{Machine, channel_to};
use super::support::Client;
use super::workloads::{Allowance, Callers, Conditions, History, Workloads};
use super::{journal, process};
use crate::cli::verify::replay;
use crate::v1::GameRecord;

const SLOWNESS: u64 = 40;

#[derive(Debug)]
struct Plan {
    replicas: usize,
    shards: usize,
    has_copies: bool,
    /// A few kinds at a time reach further than all at once, which mostly just stop play.
    faults: Vec<Fault>,
    longest_calm: Duration,
    long_share: f64,
    allowance: Allowance,
}

impl Plan {
    fn draw() -> Plan {
        let has_copies = rand::random_bool(0.7);
        let mut faults = Fault::ALL.to_vec();
        faults.retain(|fault| has_copies || !fault.needs_copies());
        faults.shuffle(&mut rand::rng());
        faults.truncate(rand::random_range(2..=faults.len()));
        let heartbeat = *[5, 15].choose(&mut rand::rng()).unwrap();
        let has_partial_faults = faults.iter().any(|fault| fault.is_partial());
        let allowance = Allowance {
            heartbeat: Duration::from_secs(heartbeat),
            turn_seconds: if has_partial_faults {
                3 * heartbeat + 30
            } else {
                15
            },
            absence_seconds: if has_partial_faults { 25 } else { 2 },
        };
        Plan {
            allowance,
            long_share: *[0.0, 0.01, 0.04].choose(&mut rand::rng()).unwrap(),
            replicas: rand::random_range(2..=4),
            shards: rand::random_range(1..=3),
            has_copies,
            faults,
            longest_calm: Duration::from_millis(rand::random_range(500..3000)),
        }
    }
}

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

    let mut under_way = JoinSet::new();
    for _ in 0..FAULTS_A_RUN {
        sleep(plan.longest_calm.mul_f64(rand::random())).await;
        match *plan.faults.choose(&mut rand::rng()).unwrap() {
            Fault::CancelCalls => workloads.tables.cancel_calls(20),
            fault => _ = under_way.spawn(world.clone().suffer(fault, plan.long_share)),
        }
    }
    under_way.join_all().await;

    let history = workloads.finish().await;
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
    }
}

/// As `meydan verify` does.
async fn verify_logs(history: &History, callers: &Callers) {
    for (id, log) in history.logs() {
        let got = callers.retry(|client| async move { client.get(id).await });
        let got = got.await.unwrap();
        let record = GameRecord {
            game: got.game,
            state: got.state,
            events: log.clone(),
        };
        if let Err(flaw) = replay::check(&record) {
            panic!("{id}: {flaw}");
        }
    }
}
