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
use tokio::time::timeout;

use super::Callers;
use super::checker::RuledGame;
use super::support::*;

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
    clients: Callers,
    is_closing: Arc<AtomicBool>,
    tables: JoinSet<Rulings>,
}

impl Hall {
    pub fn start(callers: &Callers, seed: u64) -> Hall {
        let (clients, is_closing) = (callers.clone(), Arc::default());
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

    pub async fn finish(self) -> BTreeMap<String, RuledGame> {
        self.is_closing.store(true, SeqCst);
        let tables = timeout(2 * LONGEST_WAIT, self.tables.join_all()).await;
        let (mut games, mut with_newcomer) = (BTreeMap::new(), BTreeSet::new());
        for (id, acknowledged) in tables.expect("every game ends").into_iter().flatten() {
            let log = self.clients.log(&id).await.unwrap();
            if format!("{log:?}").contains(NEWCOMER) {
                with_newcomer.insert(id.clone());
            }
            games.insert(id, RuledGame { log, acknowledged });
        }
        assert!(games.values().any(|game| !game.acknowledged.is_empty()));
        until("the newcomer's list has each of their games", async || {
            BTreeSet::from_iter(self.clients.list_all(NEWCOMER).await) == with_newcomer
        })
        .await;
        games
    }
}

async fn run_table(
    clients: Callers,
    table: u64,
    mut rng: StdRng,
    is_closing: Arc<AtomicBool>,
) -> Rulings {
    let mut games = Rulings::new();
    while !is_closing.load(SeqCst) {
        let id = format!("hall{table}-{}", games.len());
        let clock = chess_clock(2 * clients.slowness).with_increment(Duration::from_millis(50));
        let request = &mangala(&id).with_seats(seats(&PAIR)).with_clock(clock);
        clients.create(request).await;
        let (rulings, ()) = tokio::join!(arbitrate(&clients, &id, &mut rng), play(&clients, &id));
        games.insert(id, rulings);
    }
    games
}

async fn arbitrate(clients: &Callers, id: &str, rng: &mut StdRng) -> Vec<GameEvent> {
    let mut rulings: Vec<Ruling> = (0..RULINGS_A_GAME)
        .map(|_| *RULINGS.choose(rng).unwrap())
        .collect();
    rulings.push(Ruling::Adjudicate(Verdict::Draw));
    let mut events = Vec::new();
    for (serial, ruling) in rulings.into_iter().enumerate() {
        clients.pause(rng.random_range(0..100)).await;
        let request = &serial.to_string();
        let ruled =
            clients.retry(|client| async move { client.rule_once(id, request, ruling).await });
        events.extend(ruled.await.into_iter().flat_map(|ruled| ruled.events));
    }
    events
}

async fn play(clients: &Callers, id: &str) {
    loop {
        clients.pause(50).await;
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
