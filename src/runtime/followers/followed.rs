//! One game of one list.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::audience::Sighting;
use super::list::List;
use crate::codec::api::EncodedGame;
use crate::runtime::bulk::{Pass, Traffic, Work};
use crate::runtime::hub::{Cursor, GameView, Next};
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::{Failure, Shared, Snapshot, report_unreadable};
use crate::store::{Entry, Scope};
use crate::table::{Lineup, PlayerId, State, Time};
use crate::vocabulary::stored::Unreadable;

const LOADS_AT_ONCE: usize = 64;

/// Loads the games of one list.
pub(super) struct Loader {
    list: Arc<List>,
    loads: Semaphore,
    /// Of the list's games, loaded or not.
    pub count: AtomicUsize,
}

/// The right to one try at a load.
type Clearance<'a> = (Option<SemaphorePermit<'a>>, Option<Pass>);

/// What the first look at an entry finds.
pub(super) enum FirstLook {
    Running(Box<Followed>, Sighting),
    Ended(Time, Sighting),
    Unreadable,
    /// Its create has yet to arrive, or never will, or its player has no seat in it for now.
    Missing,
}

pub(super) struct Followed {
    loader: Arc<Loader>,
    pub cursor: Cursor,
    encoded_game: Bytes,
    open_to: Option<Arc<[PlayerId]>>,
    pub has_ended: bool,
}

impl Followed {
    pub async fn open(loader: Arc<Loader>, entry: &Entry) -> Result<FirstLook, Failure> {
        // First, so that a long list's subscriptions are spread out as its loads are.
        let clearance = loader.clear_to_load().await;
        let listening = loader.shared().hub.listen_to_game(&entry.id);
        let read_serial = listening.view.borrow().serial();
        // Boxed, so that a game which awaits its clearance does not take the room of a load.
        let found = match Box::pin(loader.load(clearance, entry, false)).await {
            Err(Failure::GameNotFound) => return Ok(FirstLook::Missing),
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&loader.shared().metrics, &entry.id, error);
                return Ok(FirstLook::Unreadable);
            }
            found => found?,
        };
        if !loader.list.owner.has(found.lineup(), Scope::Running) {
            return Ok(FirstLook::Missing);
        }
        let encoded = EncodedGame::new(&found.game, &found.state);
        let mut followed = Followed {
            loader,
            cursor: Cursor::new(listening, read_serial, &found),
            encoded_game: encoded.game,
            open_to: None,
            has_ended: found.state.has_ended(),
        };
        let sighting = followed.sighting(encoded.state, Some(&found.state));
        Ok(match found.state.outcome() {
            Some(outcome) => FirstLook::Ended(outcome.end_time, sighting),
            None => FirstLook::Running(followed.into(), sighting),
        })
    }

    /// Waits until the game is not as it was last seen, and gives it as it stands.
    pub async fn next(&mut self) -> Result<Sighting, Failure> {
        loop {
            match self.cursor.next(self.loader.shared(), GameView::newest) {
                Next::Wait => _ = self.cursor.listening.view.changed().await,
                Next::Send((head, message)) => {
                    (self.cursor.at, self.has_ended) = (head, message.outcome.is_some());
                    return Ok(self.sighting(message.frame.state(), message.state.as_deref()));
                }
                // Boxed, so that an idle game does not keep the room that a read takes.
                Next::ReadLog => {
                    if let Some(change) = Box::pin(self.read()).await? {
                        return Ok(change);
                    }
                }
            }
        }
    }

    /// `None` if the game is as it was last seen.
    async fn read(&mut self) -> Result<Option<Sighting>, Failure> {
        let clearance = self.loader.clear_to_load().await;
        self.cursor.begin_read();
        let entry = Entry::of(&self.cursor.game);
        let Snapshot { game, state, .. } = match self.loader.load(clearance, &entry, true).await {
            Err(Failure::GameNotFound) => return Err(Failure::HistoryChanged),
            found => found?,
        };
        if self.cursor.at == state.head {
            return Ok(None);
        }
        (self.cursor.at, self.has_ended) = (state.head, state.has_ended());
        let encoded = EncodedGame::new(&game, &state);
        self.encoded_game = encoded.game;
        Ok(Some(self.sighting(encoded.state, Some(&state))))
    }

    /// `state` is given at the first look, and at least once a seat has been replaced.
    fn sighting(&mut self, encoded_state: Bytes, state: Option<&State>) -> Sighting {
        let (game, owner) = (&self.cursor.game, &self.loader.list.owner);
        let lineup = state.map(|state| state.lineup(game));
        if let Some(lineup) = lineup.filter(|_| !game.terms.allow_spectators) {
            self.open_to = Some(lineup.players().cloned().collect());
        }
        let is_owners = |lineup: Lineup| owner.has(lineup, Scope::Running);
        Sighting {
            uid: game.uid,
            game: EncodedGame {
                game: self.encoded_game.clone(),
                state: encoded_state,
            },
            open_to: self.open_to.clone(),
            is_listed: !self.has_ended && lineup.is_none_or(is_owners),
        }
    }
}

impl Loader {
    pub fn new(list: Arc<List>) -> Arc<Loader> {
        Arc::new(Loader {
            list,
            loads: Semaphore::new(LOADS_AT_ONCE),
            count: AtomicUsize::new(0),
        })
    }

    fn shared(&self) -> &Shared {
        &self.list.lists.shared
    }

    async fn clear_to_load(&self) -> Clearance<'_> {
        let permit = self.loads.acquire().await.ok();
        if !self.list.is_bulk(self.count.load(Relaxed)) {
            return (permit, None);
        }
        let pass = self
            .shared()
            .lane
            .enter(Traffic::Reads, Work::MESSAGE + Work::states(1));
        (permit, Some(pass.await))
    }

    async fn load<'a>(
        &'a self,
        mut clearance: Clearance<'a>,
        entry: &Entry,
        may_be_archived: bool,
    ) -> Result<Snapshot, Failure> {
        let mut retry = OutageRetry::default();
        loop {
            let loaded = self.load_once(entry, may_be_archived).await;
            drop(clearance);
            if let Some(found) = retry.outlast(loaded).await? {
                return Ok(found);
            }
            clearance = self.clear_to_load().await;
        }
    }

    async fn load_once(&self, entry: &Entry, may_be_archived: bool) -> Result<Snapshot, Failure> {
        let reader = &self.shared().reader;
        match reader.load_entry(entry).await? {
            Some(found) => reader.clear_to_show(&found).await.map(|()| found),
            None if may_be_archived => reader.archived_by_uid(entry.uid).await,
            None => Err(Failure::GameNotFound),
        }
    }
}
