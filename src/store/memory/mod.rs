//! A store in this process, for trying things out and for tests.

mod attending;
mod facts;
mod games;
mod holding;
mod index;
mod news;
mod renaming;
mod results;
mod schedule;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use super::clock::Clock;
use super::{Entry, Fact, Listener, Notices, NotificationId, Owner, Scope, Topic};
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
    late_entries: HashMap<Owner, schedule::Timers<Entry>>,
    schedule: schedule::Timetable,
    results: results::Stream,
    guests: HashMap<LeaseId, BTreeSet<Entry>>,
    news: schedule::Timers<NotificationId>,
    pseudonyms: HashMap<PlayerId, PlayerId>,
    facts: HashMap<Fact, String>,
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

    async fn relay(&self, listener: Arc<dyn Listener>) {
        let mut notices = self.notices.subscribe();
        loop {
            let topics = self.topics.lock().iter().cloned().collect();
            listener.subscribed(topics);
            while let Ok((topic, notice)) = notices.recv().await {
                listener.heard(&topic, &notice);
            }
        }
    }
}
