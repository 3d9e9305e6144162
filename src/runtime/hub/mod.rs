//! What a replica hears by pub/sub. A notice only ever overwrites a small view, so no stream can slow a
//! mover or another stream.
//!
//! Listen first and read afterwards. Whatever lands before the subscription takes hold is found by the
//! glance at the store that its confirmation sets off.

mod announcements;
mod cursor;
mod game_view;
mod topics;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

pub(super) use self::announcements::Announcements;
pub(super) use self::cursor::Cursor;
pub(super) use self::game_view::{GameView, HeardAttendance, Next, Update};
pub(super) use self::topics::Listening;
use self::topics::Topics;
use super::Snapshot;
use crate::codec::stored;
use crate::retry;
use crate::store::{Commit, Entry, Glance, Item, NoticeSink, Owner, Store, StoreError, Topic};
use crate::table::{Event, GameId};

/// In each partition.
const GLANCES_AT_ONCE: usize = 4;
const DOUBTS_AT_ONCE: usize = 16;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Hub {
    store: Arc<dyn Store>,
    games: Arc<Topics<GameView>>,
    lists: Arc<Topics<Announcements>>,
    wake_ups: Arc<Topics<()>>,
    /// Games that have just been subscribed to, which never wait behind the routine glances. Each
    /// partition has its own of both, so that a hung shard delays no other's.
    urgent: Vec<PendingGlances>,
    routine: Vec<PendingGlances>,
    /// For each partition, when its glances began to fail.
    failing_since: Vec<Mutex<Option<Instant>>>,
}

/// Games whose head must be read, because a notice may have been missed.
#[derive(Default)]
struct PendingGlances {
    games: Mutex<HashSet<GameId>>,
    added: Notify,
}

impl Hub {
    pub fn new(store: Arc<dyn Store>) -> Arc<Hub> {
        let pending = || Vec::from_iter((0..store.partitions()).map(|_| Default::default()));
        Arc::new(Hub {
            games: Topics::new(store.clone()),
            lists: Topics::new(store.clone()),
            wake_ups: Topics::new(store.clone()),
            urgent: pending(),
            routine: pending(),
            failing_since: (0..store.partitions()).map(|_| Mutex::default()).collect(),
            store,
        })
    }

    pub fn listen_to_game(&self, id: &GameId) -> Listening<GameView> {
        self.games.listen(Topic::Game(id.clone()))
    }

    pub fn listen_to_list(&self, owner: &Owner) -> Listening<Announcements> {
        self.lists.listen(Topic::List(owner.clone()))
    }

    /// For results or notifications, whose notices say only that there may be some.
    pub fn listen_for_wake_ups(&self, topic: Topic) -> Listening<()> {
        self.wake_ups.listen(topic)
    }

    /// For how long this replica has been unable to tell whether it has missed a change of that game.
    pub fn blind_for(&self, id: &GameId) -> Duration {
        let since = *self.failing_since[self.store.partition_of(id)].lock();
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub async fn run(self: Arc<Self>, heartbeat: Duration) {
        let pending = self.urgent.iter().chain(&self.routine);
        tokio::join!(
            self.store.relay(self.clone()),
            join_all(pending.map(|pending| self.keep_glancing(pending))),
            self.doubt_regularly(heartbeat)
        );
    }

    /// Goes through the topics once a heartbeat, a few at a time. Lists are read at times of their own.
    async fn doubt_regularly(&self, heartbeat: Duration) {
        loop {
            let (start, topics) = (
                Instant::now(),
                [self.games.all(), self.wake_ups.all()].concat(),
            );
            let steps = topics.len().div_ceil(DOUBTS_AT_ONCE) as u32;
            for (few, step) in topics.chunks(DOUBTS_AT_ONCE).zip(0..) {
                sleep_until(start + heartbeat * step / steps).await;
                self.interrupted(few.to_vec());
            }
            sleep_until(start + heartbeat).await;
        }
    }

    /// Comes before a commit of this replica's. If the game is watched here, it gives what watchers will be sent.
    pub fn expect(
        &self,
        commit: &Commit,
        next: &Snapshot,
        events: &[Event],
    ) -> Option<Arc<Update>> {
        let view = self.games.view(&Topic::Game(commit.id.clone()))?;
        let update = Arc::new(Update::committed(commit.after, next, events));
        view.send_if_modified(|view| {
            view.expect(&commit.notice, update.clone());
            false
        });
        Some(update)
    }

    /// Tells this replica's own watchers without waiting for pub/sub, so that the mover's events
    /// and answer leave in one write.
    pub fn committed(&self, id: &GameId, update: impl FnOnce() -> Arc<Update>) {
        if let Some(view) = self.games.view(&Topic::Game(id.clone())) {
            let update = update();
            view.send_if_modified(|view| view.add(update));
        }
    }

    /// For news that is not in their games' views.
    pub fn wake_watchers(&self) {
        for topic in self.games.all() {
            self.games.edit(&topic, |_| {});
        }
    }

    /// `None` if the notice says no more than that something has changed.
    fn take_in(&self, topic: &Topic, notice: &[u8]) -> Option<()> {
        match topic {
            Topic::Game(_) => {
                let mut is_news = Some(false);
                if let Some(view) = self.games.view(topic) {
                    view.send_if_modified(|view| {
                        is_news = view.hear(notice);
                        is_news == Some(true)
                    });
                }
                is_news?;
            }
            Topic::List(_) => {
                let entry = Entry::parse(str::from_utf8(notice).ok()?)?;
                self.lists.edit(topic, |view| view.hear(entry));
            }
            Topic::Results | Topic::Notifications(_) => return None,
        }
        Some(())
    }

    /// For topics on which a notice may have been missed.
    fn doubt(&self, topics: Vec<Topic>, pending: &[PendingGlances]) {
        for topic in topics {
            match topic {
                Topic::Results | Topic::Notifications(_) => self.wake_ups.edit(&topic, |()| {}),
                Topic::List(_) => self.lists.edit(&topic, Announcements::miss),
                Topic::Game(id) => {
                    let pending = &pending[self.store.partition_of(&id)];
                    pending.games.lock().insert(id);
                    pending.added.notify_one();
                }
            }
        }
    }

    async fn keep_glancing(&self, pending: &PendingGlances) {
        loop {
            pending.added.notified().await;
            let games = std::mem::take(&mut *pending.games.lock());
            let glances = stream::iter(games).map(|id| self.glance_at(id));
            let answered: Vec<bool> = glances.buffer_unordered(GLANCES_AT_ONCE).collect().await;
            if answered.contains(&false) {
                retry::pause(RETRY_PAUSE).await;
            }
        }
    }

    /// False if the store is away, in which case the game gets another glance.
    async fn glance_at(&self, id: GameId) -> bool {
        let (glance, topic) = (self.store.glance(&id).await, Topic::Game(id.clone()));
        let is_answered = !matches!(glance, Err(StoreError::Unavailable { .. }));
        let failing_since = &self.failing_since[self.store.partition_of(&id)];
        if is_answered {
            *failing_since.lock() = None;
            let Glance { head, attendance } = glance.unwrap_or_default();
            let attendance = Some(attendance).filter(|record| !record.is_empty());
            let attendance = attendance.and_then(|record| stored::read_attendance(&record).ok());
            self.games.edit(&topic, |view| {
                view.set_head(head);
                view.attendance.hear(attendance.map(Arc::new));
            });
        } else if self.games.view(&topic).is_some() {
            failing_since.lock().get_or_insert_with(Instant::now);
            self.doubt(vec![topic], &self.routine);
        }
        is_answered
    }
}

impl NoticeSink for Hub {
    fn heard(&self, topic: &Topic, notice: &[u8]) {
        if self.take_in(topic, notice).is_none() {
            self.doubt(vec![topic.clone()], &self.urgent);
        }
    }

    fn subscribed(&self, topics: Vec<Topic>) {
        self.doubt(topics, &self.urgent);
    }

    fn interrupted(&self, topics: Vec<Topic>) {
        self.doubt(topics, &self.routine);
    }
}
