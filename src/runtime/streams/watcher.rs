//! One stream of one game. It sends a notice only if that follows from the very event that it
//! sent last, and otherwise reads the log, so it can neither skip nor splice.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::view::{Message, Next, Update};
use super::{Following, Hub};
use crate::codec::api::Frame;
use crate::codec::stored::Storage;
use crate::runtime::Failure;
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::reader::Reader;
use crate::runtime::recent::Recent;
use crate::runtime::snapshot::Page;
use crate::store::{Store, Topic};
use crate::table::{Game, GameId, Head, PlayerId, Tag};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resume {
    pub after_version: u32,
    pub after_tag: Option<Tag>,
}

/// Opens watchers.
pub(crate) struct Streams {
    store: Arc<dyn Store>,
    reader: Reader,
    hub: Arc<Hub>,
    recent: Arc<Recent>,
    heartbeat: Duration,
}

impl Streams {
    pub(in crate::runtime) fn new(
        store: Arc<dyn Store>,
        reader: Reader,
        hub: Arc<Hub>,
        recent: Arc<Recent>,
        heartbeat: Duration,
    ) -> Arc<Streams> {
        Arc::new(Streams {
            store,
            reader,
            hub,
            recent,
            heartbeat,
        })
    }

    /// The stream's first message, and the source of the rest.
    pub async fn watch(
        self: &Arc<Self>,
        id: &GameId,
        viewer: Option<&PlayerId>,
        resume: Option<Resume>,
    ) -> Result<(Frame, Watcher), Failure> {
        let following = self.hub.follow(Topic::Game(id.clone()));
        let read_serial = following.view.borrow().serial();
        let page = self.first_page(id, viewer, resume).await?;
        let mut watcher = Watcher {
            streams: self.clone(),
            following,
            game: page.snapshot.game.clone(),
            storage: page.snapshot.storage.clone(),
            at: page.snapshot.state.head,
            read_serial,
            is_behind: false,
            has_ended: false,
            retry: OutageRetry::default(),
        };
        Ok((watcher.send_page(&page, true), watcher))
    }

    async fn first_page(
        &self,
        id: &GameId,
        viewer: Option<&PlayerId>,
        resume: Option<Resume>,
    ) -> Result<Page, Failure> {
        let Some(Resume {
            after_version,
            after_tag,
        }) = resume
        else {
            let snapshot = self.reader.get(id, viewer).await?;
            return Ok(Page {
                snapshot,
                tag_before: None,
                events: Vec::new(),
            });
        };
        let page = self
            .reader
            .events(id, viewer, after_version, Frame::MOST_EVENTS)
            .await?;
        if after_tag.is_some() && after_tag != page.tag_before {
            return Err(Failure::HistoryChanged);
        }
        Ok(page)
    }
}

pub(crate) struct Watcher {
    streams: Arc<Streams>,
    following: Following,
    game: Arc<Game>,
    /// As the first read found it.
    storage: Storage,
    /// The last event sent.
    at: Head,
    /// The hub's news up to this serial is no newer than the last read of the log.
    read_serial: u64,
    /// Only the log can bring it up to date.
    is_behind: bool,
    has_ended: bool,
    retry: OutageRetry,
}

impl Watcher {
    /// The next message, or `None` after the game's end.
    pub async fn next(&mut self) -> Result<Option<Frame>, Failure> {
        let heartbeat = Instant::now() + self.streams.heartbeat;
        while !self.has_ended {
            // Boxed, so that an idle stream does not keep the room that a read takes.
            let frame = if self.is_behind {
                Box::pin(self.read_log()).await?
            } else {
                self.follow_view()
            };
            if frame.is_some() {
                return Ok(frame);
            }
            let is_quiet = if self.is_behind {
                Instant::now() >= heartbeat
            } else {
                timeout_at(heartbeat, self.following.view.changed())
                    .await
                    .is_err()
            };
            if is_quiet {
                return Ok(Some(Frame::new(
                    &self.game,
                    false,
                    &[],
                    None,
                    self.streams.store.now(),
                )));
            }
        }
        Ok(None)
    }

    fn follow_view(&mut self) -> Option<Frame> {
        let next = self
            .following
            .view
            .borrow_and_update()
            .next(self.at, self.read_serial);
        let frame = match next {
            Next::Wait => return None,
            Next::ReadLog => None,
            Next::Send(update) => self.send_update(&update),
        };
        self.is_behind = frame.is_none();
        frame
    }

    /// `None` if this commit must come from the log.
    fn send_update(&mut self, update: &Update) -> Option<Frame> {
        let Streams { store, recent, .. } = &*self.streams;
        let Message { frame, has_ended } =
            update.message(&self.game, &self.storage, recent, || store.now())?;
        // A notice goes out before its commit is replicated.
        if has_ended && self.streams.reader.guards_ending_of(&self.game) {
            return None;
        }
        (self.at, self.has_ended) = (update.head, has_ended);
        Some(frame)
    }

    async fn read_log(&mut self) -> Result<Option<Frame>, Failure> {
        // Marked as seen, so that news from during the read wakes this watcher again.
        self.read_serial = self.following.view.borrow_and_update().serial();
        let read = self
            .streams
            .reader
            .events_of(&self.game, self.at.version, Frame::MOST_EVENTS);
        let page = match read.await {
            Ok(page) => page,
            Err(Failure::GameNotFound) => return Err(Failure::HistoryChanged),
            Err(failure) => return self.retry.pause_after(failure).await.map(|()| None),
        };
        self.retry.succeeded();
        if page.tag_before != Some(self.at.tag) {
            return Err(Failure::HistoryChanged);
        }
        self.is_behind = false;
        Ok((!page.events.is_empty()).then(|| self.send_page(&page, false)))
    }

    fn send_page(
        &mut self,
        Page {
            snapshot, events, ..
        }: &Page,
        is_first: bool,
    ) -> Frame {
        self.streams.recent.remember(snapshot);
        if let Some(last) = events.last() {
            self.at = last.head();
        }
        self.is_behind = self.at.version < snapshot.state.head.version;
        let state = Some(&snapshot.state).filter(|_| !self.is_behind);
        self.has_ended = state.is_some_and(|state| state.has_ended());
        Frame::new(&self.game, is_first, events, state, snapshot.now)
    }
}
