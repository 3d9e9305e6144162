//! An operator and a support desk, who hold maintenance, list the running games and annul results.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::journal;
use super::shard::Shard;
use super::support::*;
use super::workloads::Callers;
use crate::v1::*;

/// Nobody of the workloads.
const PAIR: [&str; 2] = ["nur", "okan"];
/// Games that run throughout.
const STANDING: [&str; 4] = ["desk-a", "desk-b", "desk-c", "desk-d"];
const SUBSCRIPTION: &str = "annulments";
/// For a call that needs every shard.
const EACH_TRY: Duration = Duration::from_secs(15);

/// The answers that each game's annulments got, by its id.
type Answers = BTreeMap<String, Vec<Annulment>>;

pub struct Desk {
    callers: Callers,
    /// Held during maintenance, since another operator could lift it.
    switch: Arc<Mutex<()>>,
    closing: CancellationToken,
    work: JoinHandle<Answers>,
}

impl Desk {
    pub async fn open(callers: &Callers) -> Desk {
        callers.clients[0].subscribe(SUBSCRIPTION, 1000).await;
        for id in STANDING {
            callers.create(&mangala(id).with_seats(seats(&PAIR))).await;
        }
        let closing = CancellationToken::new();
        Desk {
            work: tokio::spawn(keep_working(callers.clone(), closing.clone())),
            callers: callers.clone(),
            switch: Arc::default(),
            closing,
        }
    }

    /// No game may change while it is on, and the workloads check that nobody loses by it.
    pub fn hold_maintenance(&self, length: Duration) -> impl Future<Output = ()> + use<> {
        let (callers, switch) = (self.callers.clone(), self.switch.clone());
        async move {
            let Ok(_held) = switch.try_lock() else {
                return;
            };
            let set = |on| {
                callers.retry_within(EACH_TRY, move |client| async move {
                    client.set_maintenance(on).await
                })
            };
            journal::write(format_args!("FAULT Maintenance for {length:?}"));
            set(true).await.unwrap();
            let before = running(&callers).await;
            sleep(length).await;
            assert_eq!(
                before,
                running(&callers).await,
                "games changed in maintenance"
            );
            set(false).await.unwrap();
        }
    }

    /// Each game's state, the results and every answer must come to agree.
    pub async fn close(self, shards: &[Arc<Shard>]) {
        self.closing.cancel();
        let (callers, answers) = (&self.callers, in_time(self.work).await.unwrap());
        // An annulment that was given up on may still be on its way.
        let is_done = |shard: &Arc<Shard>| {
            let (engine, sql) = (
                shard.engine.lock(),
                "SELECT 1 FROM jobs WHERE queue IN ('annulments', 'outbox:2')",
            );
            !engine.connection.prepare(sql).unwrap().exists([]).unwrap()
        };
        until("no annulment is pending", async || {
            shards.iter().all(is_done)
        })
        .await;
        let mut published = Answers::new();
        let feed = callers.retry(|client| async move { client.consume(SUBSCRIPTION, 1000).await });
        let mut feed = feed.await.unwrap();
        while callers.clients[0].backlog(SUBSCRIPTION).await > 0 {
            let results = feed.take(1).await;
            for result in &results {
                let of_game = published.entry(game_of(result).into()).or_default();
                of_game.extend(result.annulment.clone());
            }
            callers.clients[0]
                .ack(SUBSCRIPTION, &results)
                .await
                .unwrap();
        }
        for (id, answers) in &answers {
            let standing = callers.clients[0].get(id).await.unwrap().annulment;
            let mut all = answers.iter().chain(&published[id]);
            assert!(
                all.all(|it| Some(it) == standing.as_ref()),
                "{id} has two annulments"
            );
            assert_eq!(
                published[id].is_empty(),
                standing.is_none(),
                "{id} is half annulled"
            );
        }
    }
}

async fn running(callers: &Callers) -> BTreeMap<String, u32> {
    let request =
        || ListRunningGamesRequest::default().with_page_size(rand::random_range(3..30_u32));
    let list = |client: Client| async move { client.running(request()).await };
    callers.retry_within(EACH_TRY, list).await.unwrap()
}

async fn keep_working(callers: Callers, closing: CancellationToken) -> Answers {
    let mut answers = Answers::new();
    while !closing.is_cancelled() {
        let id = &format!("annulled-{}", answers.len());
        callers.create(&mangala(id).with_seats(seats(&PAIR))).await;
        let end = |client: Client| async move {
            client
                .rule_once(id, "end", Ruling::Adjudicate(Verdict::Draw))
                .await
        };
        callers.retry(end).await.unwrap();
        let (one, other) = tokio::join!(annul(&callers, id, "one"), annul(&callers, id, "other"));
        answers.insert(id.clone(), one.into_iter().chain(other).collect());

        let listed = running(&callers).await;
        assert!(
            STANDING.iter().all(|&id| listed.contains_key(id)),
            "{listed:?}"
        );
        callers.pause(100).await;
    }
    answers
}

/// Half of the callers give up after one try, perhaps in the middle of it.
async fn annul(callers: &Callers, id: &str, note: &str) -> Option<Annulment> {
    let call = |client: Client| async move { client.annul(id, note).await };
    if rand::random() {
        return Some(callers.retry(call).await.unwrap());
    }
    let patience = Duration::from_micros(rand::random_range(0..10_000));
    timeout(patience, call(callers.any_client()))
        .await
        .ok()?
        .ok()
}
