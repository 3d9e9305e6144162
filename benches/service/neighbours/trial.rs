//! Measures bystanders beside a load, against the same bystanders alone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::{LocalBoxFuture, join_all};
use tokio::time::sleep;
use tonic::Status;
use tonic_types::StatusExt;

use super::site::Site;
use crate::measure::*;

const LOADS_BETWEEN_RUNS_ALONE: usize = 4;
/// For the bystanders to open their games.
const HEAD_START: Duration = Duration::from_millis(300);

/// It may run for ever, and is dropped when the bystanders have finished.
pub type Load<'a> = (&'static str, Box<dyn Fn() -> LocalBoxFuture<'a, ()> + 'a>);

pub fn load<'a, Run: Future<Output = ()> + 'a>(
    name: &'static str,
    run: impl Fn() -> Run + 'a,
) -> Load<'a> {
    (name, Box::new(move || Box::pin(run())))
}

macro_rules! loads {
    ($($name:literal => $load:expr),* $(,)?) => {
        vec![$(load($name, move || async move { _ = $load.await })),*]
    };
}
pub(super) use loads;

/// How a load's calls have ended.
#[derive(Default)]
pub struct Outcomes(pub RefCell<BTreeMap<String, u32>>);

impl Outcomes {
    /// It gives how long the replica asks the caller to wait.
    pub fn note<T>(&self, outcome: &Result<T, Status>) -> Option<Duration> {
        let status = outcome.as_ref().err();
        let reason = |status: &Status| status.message().to_owned();
        *self
            .0
            .borrow_mut()
            .entry(status.map_or("OK".into(), reason))
            .or_default() += 1;
        status?.get_details_retry_info()?.retry_delay
    }

    /// Keeps that many calls in flight. After a refusal each waits as long as it is told.
    pub async fn keep_calling<T>(
        &self,
        at_once: usize,
        call: impl AsyncFn(usize) -> Result<T, Status>,
    ) {
        let caller = async |number| {
            loop {
                if let Some(wait) = self.note(&call(number).await) {
                    sleep(wait).await;
                }
            }
        };
        join_all((0..at_once).map(caller)).await;
    }
}

async fn bystanders_p99(site: &Site) -> f64 {
    let secret = site.secret.path().display();
    let report = site
        .rig
        .bench(&format!(
            "--rate 200 --duration 6s --jwt-secret-file {secret}"
        ))
        .await;
    report["p99_ms"].as_f64().unwrap()
}

/// `LOAD=text` chooses the loads whose names have that text, and `ROUNDS=1` makes a quicker run.
pub async fn report(site: &Site, outcomes: &Outcomes, mut loads: Vec<Load<'_>>) -> String {
    loads.retain(|(name, _)| name.contains(&std::env::var("LOAD").unwrap_or_default()));
    let (mut alone, mut beside) = (Vec::new(), vec![Vec::new(); loads.len()]);
    let mut notes = vec![String::new(); loads.len()];
    for _ in 0..std::env::var("ROUNDS").map_or(3, |it| it.parse().unwrap()) {
        for (index, (_, load)) in loads.iter().enumerate() {
            if index % LOADS_BETWEEN_RUNS_ALONE == 0 {
                alone.push(bystanders_p99(site).await);
            }
            let loading = async {
                sleep(HEAD_START).await;
                load().await;
                std::future::pending().await
            };
            let commands = site.redis_commands();
            beside[index].push(
                tokio::select! { p99 = bystanders_p99(site) => p99, never = loading => never },
            );
            notes[index] = format!(
                "{:.0} commands, {:?}",
                site.redis_commands() - commands,
                outcomes.0.take()
            );
            site.until_no_stream_is_open().await;
        }
    }
    let usual = median(alone.clone());
    let mut text = format!("bystanders' p99 alone is {usual:.1} ms, of {alone:.1?}");
    for (((name, _), beside), note) in loads.iter().zip(beside).zip(notes) {
        let ratio = median(beside.clone()) / usual;
        text +=
            &format!("\n  {ratio:5.2} times beside {name}, of {beside:.1?} ms; last round: {note}");
    }
    text
}
