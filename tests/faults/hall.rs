//! Games with banks, at which an arbiter is always busy. All calls are retried as the docs say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use meydan::v1::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::retrying::Retrying;
use crate::support::*;

const TABLES: u64 = 2;
const RULINGS_A_GAME: usize = 12;
/// Nobody of the other workloads.
const PAIR: [&str; 2] = ["gül", "hakan"];
const NEWCOMER: &str = "ilgın";
const RULINGS: [Ruling; 8] = [
    Ruling::Pause { seconds: 1 },
    Ruling::Resume,
    Ruling::Resume,
    Ruling::Adjust {
        seat: 1,
        millis: 700,
    },
    Ruling::Adjust {
        seat: 2,
        millis: -700,
    },
    Ruling::Replace {
        seat: 1,
        player: NEWCOMER,
    },
    Ruling::Replace {
        seat: 1,
        player: PAIR[0],
    },
    Ruling::SeatBot { seat: 2 },
];

/// The events of each game's acknowledged rulings, by its id.
type Rulings = BTreeMap<String, Vec<GameEvent>>;

pub struct Hall {
    clients: Retrying,
    is_closing: Arc<AtomicBool>,
    tables: JoinSet<Rulings>,
}

impl Hall {
    pub fn start(replicas: &[Replica], seed: u64) -> Hall {
        let (clients, is_closing) = (Retrying::over(replicas), Arc::default());
        let run = |table| {
            let rng = StdRng::seed_from_u64(seed * TABLES + table);
            run_table(clients.clone(), table, rng, Arc::clone(&is_closing))
        };
        let tables = (0..TABLES).map(run).collect();
        Hall {
            clients,
            is_closing,
            tables,
        }
    }

    /// Checks each guarantee, and gives what was checked.
    pub async fn finish(self, replica: &Replica) -> String {
        self.is_closing.store(true, SeqCst);
        let tables = timeout(2 * LONGEST_WAIT, self.tables.join_all()).await;
        let games: Rulings = tables
            .expect("every game ends")
            .into_iter()
            .flatten()
            .collect();
        let mut with_newcomer = BTreeSet::new();
        for (id, acknowledged) in &games {
            let log = self
                .clients
                .retry(|client| async move { client.try_log(id).await });
            let mut rulings = log.await.unwrap();
            rulings.retain(|event| event.actor() == Actor::Arbiter);
            assert_eq!(&rulings, acknowledged, "each ruling in {id} was made once");
            if verify(id, &replica.address()).contains(NEWCOMER) {
                with_newcomer.insert(id.clone());
            }
        }
        until("the newcomer's list has each of their games", async || {
            let listed = replica.client().list_all(NEWCOMER, 100).await;
            listed.is_ok_and(|listed| BTreeSet::from_iter(listed) == with_newcomer)
        })
        .await;
        let rulings: usize = games.values().map(Vec::len).sum();
        assert!(rulings > 0);
        format!("{rulings} rulings in {} games with banks", games.len())
    }
}

async fn run_table(
    clients: Retrying,
    table: u64,
    mut rng: StdRng,
    is_closing: Arc<AtomicBool>,
) -> Rulings {
    let mut games = Rulings::new();
    while !is_closing.load(SeqCst) {
        let id = format!("hall{table}-{}", games.len());
        let clock = chess_clock(2).with_increment(Duration::from_millis(50));
        let request = &mangala(&id).with_seats(seats(&PAIR)).with_clock(clock);
        let create =
            |client: Client| async move { client.games().create_game(request.clone()).await };
        clients.retry(create).await.unwrap();
        let (rulings, ()) = tokio::join!(arbitrate(&clients, &id, &mut rng), play(&clients, &id));
        games.insert(id, rulings);
    }
    games
}

async fn arbitrate(clients: &Retrying, id: &str, rng: &mut StdRng) -> Vec<GameEvent> {
    let mut rulings: Vec<Ruling> = (0..RULINGS_A_GAME)
        .map(|_| *RULINGS.choose(rng).unwrap())
        .collect();
    rulings.push(Ruling::Adjudicate(Verdict::Draw));
    let mut events = Vec::new();
    for (serial, ruling) in rulings.into_iter().enumerate() {
        sleep(Duration::from_millis(rng.random_range(0..100))).await;
        let request = &serial.to_string();
        let ruled =
            clients.retry(|client| async move { client.rule_once(id, request, ruling).await });
        events.extend(ruled.await.into_iter().flat_map(|ruled| ruled.events));
    }
    events
}

async fn play(clients: &Retrying, id: &str) {
    loop {
        sleep(Duration::from_millis(50)).await;
        let got = clients.retry(|client| async move { client.get(id).await });
        let state = &got.await.unwrap().state.unwrap();
        match turn(state) {
            None => return,
            Some(turn) if turn.player_id.is_empty() || turn.legal_moves.is_empty() => {}
            Some(_) => drop(
                clients
                    .retry(|client| async move { client.play(id, state, 0).await })
                    .await,
            ),
        }
    }
}
