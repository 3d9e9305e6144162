//! One game of one follower.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::task::AbortOnDropHandle;

use super::Followers;
use crate::codec::api::EncodedGame;
use crate::codec::stored::Storage;
use crate::runtime::hub::{GameView, Listening, Message, Next};
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::report_unreadable;
use crate::runtime::streams::Streams;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, Owner, Scope};
use crate::table::{Game, Head, Lineup, PlayerId, State, Time};
use crate::vocabulary::stored::Unreadable;

/// What all the games of one follower share.
pub(super) struct Subject {
    pub followers: Arc<Followers>,
    pub streams: Arc<Streams>,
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
    listening: Listening<GameView>,
    pub game: Arc<Game>,
    encoded_game: Bytes,
    /// As the first read found it.
    storage: Storage,
    /// Of the last state sent.
    at: Head,
    /// What the hub heard up to this serial is no newer than the last read.
    read_serial: u64,
    _room: Room,
}

impl Followed {
    pub async fn open(
        subject: Arc<Subject>,
        entry: &Entry,
        room: Room,
    ) -> Result<FirstLook, Failure> {
        let listening = subject.streams.hub.listen_to_game(&entry.id);
        let read_serial = listening.view.borrow().serial();
        let found = match subject.load(entry, false).await {
            Err(Failure::GameNotFound) => return Ok(FirstLook::Missing),
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&subject.streams.metrics, &entry.id, error);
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
            listening,
            game: found.game,
            encoded_game: encoded.game.clone(),
            storage: found.storage,
            at: found.state.head,
            read_serial,
            _room: room,
        };
        Ok(FirstLook::Running(followed.into(), encoded))
    }

    /// Waits until the game is not as it was last sent, and gives it as it stands.
    pub async fn next(&mut self) -> Result<Sighting, Failure> {
        loop {
            let next = self
                .listening
                .view
                .borrow_and_update()
                .newest(self.at, self.read_serial);
            let heard = match next {
                Next::Wait => {
                    let _ = self.listening.view.changed().await;
                    continue;
                }
                Next::ReadLog => None,
                Next::Send(update) => {
                    let Streams { store, recent, .. } = &*self.subject.streams;
                    let message = update.message(&self.game, &self.storage, recent, || store.now());
                    message.and_then(|message| self.take_message(update.head, message))
                }
            };
            let change = match heard {
                Some(change) => Some(change),
                // Boxed, so that an idle game does not keep the room that a read takes.
                None => Box::pin(self.read()).await?,
            };
            if let Some(change) = change {
                return Ok(change);
            }
        }
    }

    /// `None` if this commit must come from the store.
    fn take_message(&mut self, head: Head, message: Message) -> Option<Sighting> {
        // A notice goes out before its commit is replicated.
        if message.outcome.is_some() && self.subject.streams.store.waits_for_replicas() {
            return None;
        }
        self.at = head;
        let encoded = EncodedGame {
            game: self.encoded_game.clone(),
            state: message.frame.state(),
        };
        let is_unseated = |state: Arc<State>| !self.subject.has(state.lineup(&self.game));
        Some(Sighting::new(
            encoded,
            message.outcome.is_some(),
            message.state.is_some_and(is_unseated),
        ))
    }

    async fn read(&mut self) -> Result<Option<Sighting>, Failure> {
        // Marked as seen, so that a notice from during the read wakes this game again.
        self.read_serial = self.listening.view.borrow_and_update().serial();
        let Snapshot { game, state, .. } =
            match self.subject.load(&Entry::of(&self.game), true).await {
                Err(Failure::GameNotFound) => return Err(Failure::HistoryChanged),
                found => found?,
            };
        let has_changed = std::mem::replace(&mut self.at, state.head) != state.head;
        let is_unseated = !self.subject.has(state.lineup(&game));
        Ok(has_changed.then(|| {
            Sighting::new(
                EncodedGame::new(&game, &state),
                state.has_ended(),
                is_unseated,
            )
        }))
    }
}

impl Sighting {
    fn new(game: EncodedGame, has_ended: bool, is_unseated: bool) -> Sighting {
        if has_ended {
            Sighting::Ended(game)
        } else if is_unseated {
            Sighting::Unseated(game)
        } else {
            Sighting::Moved(game)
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
            let load = tokio::spawn(load(self.streams.clone(), entry.clone(), may_be_archived));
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
    streams: Arc<Streams>,
    entry: Entry,
    may_be_archived: bool,
) -> Result<Snapshot, Failure> {
    match streams.reader.load_entry(&entry).await? {
        Some(found) => streams
            .reader
            .confirm_if_ended(&found)
            .await
            .map(|()| found),
        None if may_be_archived => streams.reader.archived_by_uid(entry.uid).await,
        None => Err(Failure::GameNotFound),
    }
}
