//! A store in this process, for trying things out and for tests.

mod facts;
mod games;
mod index;
mod presence;
mod pulse;
mod queues;
mod renaming;
mod results;
mod retention;
mod timers;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use self::timers::Timers;
use super::clock::Clock;
use super::{Entry, Fact, IfAt, NoticeSink, Notices, Owner, Queue, Scope, StoreError, Topic};
use crate::table::{GameId, LeaseId, PlayerId};

const MOST_GAMES: usize = 100_000;
const MOST_RESULTS: usize = 1_000_000;
const NOTICES_QUEUED: usize = 1024;

pub(crate) struct MemoryStore {
    clock: Clock,
    data: Mutex<Data>,
    topics: Mutex<HashSet<Topic>>,
    notices: broadcast::Sender<(Topic, Vec<u8>)>,
}

#[derive(Default)]
struct Data {
    games: HashMap<GameId, games::StoredGame>,
    indexes: HashMap<(Owner, Scope), BTreeSet<Entry>>,
    late_entries: HashMap<Owner, Timers<Entry>>,
    queues: HashMap<Queue, Timers<String>>,
    pulse: pulse::Pulse,
    expiries: Timers<GameId>,
    taken_ids: Timers<GameId>,
    results: results::Stream,
    /// How many writes each lease has made, until it is revoked.
    lease_counts: HashMap<LeaseId, u64>,
    games_under: BTreeSet<(LeaseId, Entry)>,
    pseudonyms: HashMap<PlayerId, PlayerId>,
    facts: HashMap<Fact, String>,
}

impl Data {
    fn is_at(&self, (id, read): IfAt) -> bool {
        self.games.get(id).map(|it| it.records.format_and_head()) == read
    }
}

fn full(limit: usize) -> StoreError {
    StoreError::unavailable("the in-memory store is full", limit)
}

impl MemoryStore {
    pub fn new() -> MemoryStore {
        let notices = broadcast::Sender::new(NOTICES_QUEUED);
        MemoryStore {
            clock: Clock::new(),
            data: Mutex::default(),
            topics: Mutex::default(),
            notices,
        }
    }

    fn publish(&self, topic: Topic, notice: &[u8]) {
        if self.topics.lock().contains(&topic) {
            // With no relay yet, the one that starts reports every topic as newly subscribed.
            let _ = self.notices.send((topic, notice.to_vec()));
        }
    }
}

#[async_trait]
impl Notices for MemoryStore {
    fn subscribe(&self, topic: Topic) {
        self.topics.lock().insert(topic);
    }

    fn unsubscribe(&self, topic: Topic) {
        self.topics.lock().remove(&topic);
    }

    async fn relay(&self, sink: Arc<dyn NoticeSink>) {
        let mut notices = self.notices.subscribe();
        loop {
            let topics = self.topics.lock().iter().cloned().collect();
            sink.subscribed(topics);
            while let Ok((topic, notice)) = notices.recv().await {
                sink.heard(&topic, &notice);
            }
        }
    }
}
