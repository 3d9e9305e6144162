//! One game of one follower.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::task::AbortOnDropHandle;

use super::Followers;
use crate::codec::api::EncodedGame;
use crate::runtime::hub::{Cursor, GameView, Next};
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::{Failure, Shared, Snapshot, report_unreadable};
use crate::store::{Entry, Owner, Scope};
use crate::table::{Lineup, PlayerId, State, Time};
use crate::vocabulary::stored::Unreadable;

/// What all the games of one follower share.
pub(super) struct Subject {
    pub followers: Arc<Followers>,
    pub shared: Arc<Shared>,
    pub owner: Owner,
    /// `None` for a caller with a role.
    pub reader: Option<PlayerId>,
    pub loads: Semaphore,
}

/// One game's place within the replica's limits.
pub(super) type Room = (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>);

/// What the first look at an entry finds.
pub(super) enum FirstLook {
    Running(Box<Followed>, EncodedGame),
    Ended(Time, EncodedGame),
    /// It is not the reader's to see, or cannot be read.
    Hidden,
    /// Its create has yet to arrive, or never will, or its player has no seat in it for now.
    Missing,
}

pub(super) enum Sighting {
    Moved(EncodedGame),
    Ended(EncodedGame),
    /// The player whose list it is has been replaced.
    Unseated(EncodedGame),
}

pub(super) struct Followed {
    subject: Arc<Subject>,
    pub cursor: Cursor,
    encoded_game: Bytes,
    _room: Room,
}

impl Followed {
    pub async fn open(
        subject: Arc<Subject>,
        entry: &Entry,
        room: Room,
    ) -> Result<FirstLook, Failure> {
        let listening = subject.shared.hub.listen_to_game(&entry.id);
        let read_serial = listening.view.borrow().serial();
        let found = match subject.load(entry, false).await {
            Err(Failure::GameNotFound) => return Ok(FirstLook::Missing),
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&subject.shared.metrics, &entry.id, error);
                return Ok(FirstLook::Hidden);
            }
            found => found?,
        };
        if !subject.has(found.lineup()) {
            return Ok(FirstLook::Missing);
        }
        if found.check_reader(subject.reader.as_ref()).is_err() {
            return Ok(FirstLook::Hidden);
        }
        let encoded = EncodedGame::new(&found.game, &found.state);
        if let Some(outcome) = found.state.outcome() {
            return Ok(FirstLook::Ended(outcome.end_time, encoded));
        }
        let followed = Followed {
            subject,
            cursor: Cursor::new(listening, read_serial, &found),
            encoded_game: encoded.game.clone(),
            _room: room,
        };
        Ok(FirstLook::Running(followed.into(), encoded))
    }

    /// Waits until the game is not as it was last sent, and gives it as it stands.
    pub async fn next(&mut self) -> Result<Sighting, Failure> {
        loop {
            let shared = &self.subject.shared;
            match self.cursor.next(shared, GameView::newest) {
                Next::Wait => _ = self.cursor.listening.view.changed().await,
                Next::Send((head, message)) => {
                    self.cursor.at = head;
                    let (game, state) = (self.encoded_game.clone(), message.frame.state());
                    let (encoded, has_ended) =
                        (EncodedGame { game, state }, message.outcome.is_some());
                    return Ok(self.sighting(encoded, has_ended, message.state.as_deref()));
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

    /// `None` if the game is as it was last sent.
    async fn read(&mut self) -> Result<Option<Sighting>, Failure> {
        self.cursor.begin_read();
        let entry = Entry::of(&self.cursor.game);
        let Snapshot { game, state, .. } = match self.subject.load(&entry, true).await {
            Err(Failure::GameNotFound) => return Err(Failure::HistoryChanged),
            found => found?,
        };
        if self.cursor.at == state.head {
            return Ok(None);
        }
        self.cursor.at = state.head;
        let encoded = EncodedGame::new(&game, &state);
        Ok(Some(self.sighting(
            encoded,
            state.has_ended(),
            Some(&state),
        )))
    }

    /// `state` is given at least if a seat has been replaced.
    fn sighting(&self, game: EncodedGame, has_ended: bool, state: Option<&State>) -> Sighting {
        let is_unseated = |state: &State| !self.subject.has(state.lineup(&self.cursor.game));
        match (has_ended, state.is_some_and(is_unseated)) {
            (true, _) => Sighting::Ended(game),
            (false, true) => Sighting::Unseated(game),
            (false, false) => Sighting::Moved(game),
        }
    }
}

impl Subject {
    fn has(&self, lineup: Lineup) -> bool {
        self.owner.has(lineup, Scope::Running)
    }

    pub fn take_room(&self) -> Result<Room, Failure> {
        let take = |room: &Arc<Semaphore>| {
            room.clone()
                .try_acquire_owned()
                .map_err(|_| Failure::TooManyFollowed)
        };
        let is_onlooker = self.reader.is_some() && matches!(self.owner, Owner::Group(_));
        let as_onlooker = is_onlooker.then(|| take(&self.followers.onlookers_room));
        Ok((take(&self.followers.room)?, as_onlooker.transpose()?))
    }

    async fn load(&self, entry: &Entry, may_be_archived: bool) -> Result<Snapshot, Failure> {
        let mut retry = OutageRetry::default();
        loop {
            let permit = self.loads.acquire().await;
            // A task of its own, so that a stream which is not being read holds nothing up.
            let load = tokio::spawn(load(self.shared.clone(), entry.clone(), may_be_archived));
            let loaded = AbortOnDropHandle::new(load).await;
            drop(permit);
            let loaded = loaded.unwrap_or(Err(Failure::Stopping));
            if let Some(found) = retry.outlast(loaded).await? {
                return Ok(found);
            }
        }
    }
}

async fn load(
    shared: Arc<Shared>,
    entry: Entry,
    may_be_archived: bool,
) -> Result<Snapshot, Failure> {
    let reader = &shared.reader;
    match reader.load_entry(&entry).await? {
        Some(found) => reader.clear_to_show(&found).await.map(|()| found),
        None if may_be_archived => reader.archived_by_uid(entry.uid).await,
        None => Err(Failure::GameNotFound),
    }
}
