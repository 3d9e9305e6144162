//! Shares one subscription among a replica's watchers of each game. It only ever overwrites a
//! small view, so no watcher can slow a mover or another watcher.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use super::view::{Update, View};
use crate::codec::stored::{self, Heard};
use crate::retry;
use crate::runtime::Snapshot;
use crate::store::{Entry, Glance, Listener, Store, StoreError, Topic};
use crate::table::{Event, GameId, Head};

/// In each partition.
const CHECKS_AT_ONCE: usize = 4;
const CHECK_RETRY: Duration = Duration::from_millis(250);

pub(in crate::runtime) struct Hub {
    store: Arc<dyn Store>,
    feeds: Mutex<HashMap<Topic, Feed>>,
    /// Games that have just been subscribed to, which never wait behind the routine checks. Each
    /// partition has its own of both, so that a hung shard delays no other's.
    urgent: Vec<PendingChecks>,
    routine: Vec<PendingChecks>,
}

/// Games whose head must be read, because a notice may have been missed.
#[derive(Default)]
struct PendingChecks {
    games: Mutex<HashSet<GameId>>,
    added: Notify,
}

impl PendingChecks {
    fn add(&self, id: GameId) {
        self.games.lock().insert(id);
        self.added.notify_one();
    }
}

struct Feed {
    followers: usize,
    view: watch::Sender<View>,
}

/// Keeps a topic subscribed until it is dropped.
pub(in crate::runtime) struct Listening {
    hub: Arc<Hub>,
    topic: Topic,
    pub view: watch::Receiver<View>,
}

impl Drop for Listening {
    fn drop(&mut self) {
        let mut feeds = self.hub.feeds.lock();
        let Some(feed) = feeds.get_mut(&self.topic) else {
            return;
        };
        feed.followers -= 1;
        if feed.followers == 0 {
            feeds.remove(&self.topic);
            self.hub.store.unsubscribe(self.topic.clone());
        }
    }
}

impl Hub {
    pub fn new(store: Arc<dyn Store>) -> Hub {
        let for_each_partition = || {
            (0..store.partitions())
                .map(|_| Default::default())
                .collect()
        };
        Hub {
            feeds: Mutex::default(),
            urgent: for_each_partition(),
            routine: for_each_partition(),
            store,
        }
    }

    /// Follow first and read afterwards. Whatever lands before the subscription takes hold is
    /// found by the check that its confirmation sets off.
    pub fn listen(self: &Arc<Self>, topic: Topic) -> Listening {
        let mut feeds = self.feeds.lock();
        let feed = feeds.entry(topic.clone()).or_insert_with(|| {
            self.store.subscribe(topic.clone());
            Feed {
                followers: 0,
                view: watch::Sender::default(),
            }
        });
        feed.followers += 1;
        Listening {
            hub: self.clone(),
            topic,
            view: feed.view.subscribe(),
        }
    }

    pub async fn run(self: Arc<Self>, heartbeat: Duration) {
        let check_regularly = async {
            loop {
                sleep(heartbeat).await;
                self.check_all_soon();
            }
        };
        let lanes = self.urgent.iter().chain(&self.routine);
        tokio::join!(
            self.store.relay(self.clone()),
            join_all(lanes.map(|pending| self.work_through(pending))),
            check_regularly
        );
    }

    /// Tells this replica's own watchers without waiting for pub/sub, so that the mover's stream
    /// and reply leave in one write.
    pub fn committed(&self, after: Head, committed: &Snapshot, events: &[Event]) {
        let topic = Topic::Game(committed.game.id.clone());
        self.add(&topic, committed.state.head, || {
            Update::committed(after, committed, events)
        });
    }

    fn add(&self, topic: &Topic, head: Head, update: impl FnOnce() -> Update) {
        if let Some(view) = self.view_of(topic) {
            view.send_if_modified(|view| view.add(head, update));
        }
    }

    fn edit(&self, topic: &Topic, edit: impl FnOnce(&mut View)) {
        if let Some(view) = self.view_of(topic) {
            view.send_modify(edit);
        }
    }

    /// `None` if the notice says no more than that something has changed.
    fn take_in(&self, topic: &Topic, notice: &[u8]) -> Option<()> {
        match topic {
            Topic::Game(_) => match Heard::read(notice).ok()? {
                Heard::Commit(notice) => self.add(topic, notice.head, || Update::heard(notice)),
                Heard::Attendance(heard) => {
                    self.edit(topic, |view| view.attendance.hear(Some(heard.into())));
                }
            },
            Topic::List(_) => {
                let entry = Entry::parse(str::from_utf8(notice).ok()?)?;
                self.edit(topic, |view| view.announcements.hear(entry));
            }
            Topic::Results | Topic::Notification(_) => return None,
        }
        Some(())
    }

    fn view_of(&self, topic: &Topic) -> Option<watch::Sender<View>> {
        self.feeds.lock().get(topic).map(|feed| feed.view.clone())
    }

    async fn work_through(&self, pending: &PendingChecks) {
        loop {
            pending.added.notified().await;
            let games = std::mem::take(&mut *pending.games.lock());
            let checks = stream::iter(games).map(|id| self.check_head(id));
            let answered: Vec<bool> = checks.buffer_unordered(CHECKS_AT_ONCE).collect().await;
            if answered.contains(&false) {
                retry::pause(CHECK_RETRY).await;
            }
        }
    }

    /// False if the store is away, in which case the game is checked again.
    async fn check_head(&self, id: GameId) -> bool {
        let (glance, topic) = (self.store.glance(&id).await, Topic::Game(id.clone()));
        let is_answered = !matches!(glance, Err(StoreError::Unavailable { .. }));
        if is_answered {
            let Glance { head, attendance } = glance.unwrap_or_default();
            let attendance = Some(attendance).filter(|record| !record.is_empty());
            let attendance = attendance.and_then(|record| stored::read_attendance(&record).ok());
            self.edit(&topic, |view| {
                view.set_head(head);
                view.attendance.hear(attendance.map(Arc::new));
            });
        } else if self.view_of(&topic).is_some() {
            self.check_soon(vec![topic], &self.routine);
        }
        is_answered
    }

    fn check_soon(&self, topics: Vec<Topic>, lanes: &[PendingChecks]) {
        for topic in topics {
            match topic {
                // These have no head. This only wakes their consumers.
                Topic::Results | Topic::Notification(_) => self.edit(&topic, |_| {}),
                Topic::List(_) => self.edit(&topic, |view| view.announcements.miss()),
                Topic::Game(id) => lanes[self.store.partition_of(&id)].add(id),
            }
        }
    }

    fn check_all_soon(&self) {
        // Followers read their lists at times of their own, so that they do not all read at once.
        let is_checked = |topic: &&Topic| !matches!(topic, Topic::List(_));
        let topics = self
            .feeds
            .lock()
            .keys()
            .filter(is_checked)
            .cloned()
            .collect();
        self.check_soon(topics, &self.routine);
    }
}

impl Listener for Hub {
    fn heard(&self, topic: &Topic, notice: &[u8]) {
        if self.take_in(topic, notice).is_none() {
            self.check_soon(vec![topic.clone()], &self.urgent);
        }
    }

    fn subscribed(&self, topics: Vec<Topic>) {
        self.check_soon(topics, &self.urgent);
    }

    fn interrupted(&self, topics: Vec<Topic>) {
        self.check_soon(topics, &self.routine);
    }
}
