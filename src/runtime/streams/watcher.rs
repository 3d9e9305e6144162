//! One stream of one game. It sends a notice only if that follows from the very event that it
//! sent last, and otherwise reads the log, so it can neither skip nor splice.

use std::sync::Arc;

use tokio::time::{Instant, timeout_at};

use super::opening::Visitor;
use super::shown_presence::ShownPresence;
use super::view::{Message, Next, Update};
use super::{Listening, Streams};
use crate::codec::api::Frame;
use crate::codec::stored::Storage;
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::presence::PlayerStream;
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, Snapshot};
use crate::store::Entry;
use crate::table::{Game, Head, Outcome, State, Time};

pub(crate) struct Watcher {
    streams: Arc<Streams>,
    listening: Listening,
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
    pub(super) visitor: Option<Arc<Visitor>>,
    /// Only while a game that tracks presence is running.
    pub(super) shown_presence: Option<Box<ShownPresence>>,
}

impl Watcher {
    pub(super) fn new(
        streams: Arc<Streams>,
        listening: Listening,
        read: &Snapshot,
        read_serial: u64,
    ) -> Watcher {
        Watcher {
            streams,
            listening,
            game: read.game.clone(),
            storage: read.storage.clone(),
            at: read.state.head,
            read_serial,
            is_behind: false,
            has_ended: false,
            retry: OutageRetry::default(),
            visitor: None,
            shown_presence: None,
        }
    }

    pub(super) fn first(&mut self, page: &LogPage) -> Frame {
        let frame = self.send_page(page, true);
        let frame = self.add_presence(Some(frame), self.streams.store.now());
        frame.expect("a frame stays one")
    }

    pub fn visitor(&self) -> Option<Arc<Visitor>> {
        self.visitor.clone()
    }

    fn player_stream(&self) -> Option<&PlayerStream> {
        self.visitor.as_ref()?.player_stream.get()
    }

    /// The state that has given a seat to this stream's player, if they were only watching.
    fn new_seating(&self) -> Option<Arc<State>> {
        let visitor = self
            .visitor
            .as_ref()
            .filter(|_| self.player_stream().is_none())?;
        let state = &self.shown_presence.as_ref()?.state;
        let is_seated = !state.has_ended() && state.lineup(&self.game).names(&visitor.player);
        is_seated.then(|| state.clone())
    }

    /// The next message, or `None` after the game's end.
    pub async fn next(&mut self) -> Result<Option<Frame>, Failure> {
        let heartbeat = Instant::now() + self.streams.heartbeat;
        while !self.has_ended {
            if self
                .player_stream()
                .is_some_and(|player_stream| player_stream.evicted.is_cancelled())
            {
                return Err(Failure::UNVOUCHED);
            }
            if let Some(state) = self.new_seating() {
                let arrival = self
                    .streams
                    .attend(&self.game, &state, self.visitor.as_deref());
                Box::pin(arrival).await?;
            }
            // Boxed, so that an idle stream does not keep the room that a read takes.
            let mut frame = if self.is_behind {
                Box::pin(self.read_log()).await?
            } else {
                self.follow_view()
            };
            let mut wake = heartbeat;
            if self.shown_presence.is_some() {
                if frame.is_none() && self.is_in_doubt() {
                    Box::pin(self.read_attendance()).await?;
                }
                let now = self.streams.store.now();
                frame = self.add_presence(frame, now);
                let change = self
                    .shown_presence
                    .as_ref()
                    .and_then(|shown_presence| shown_presence.next_change(&self.game, now));
                wake = change.map_or(wake, |time| wake.min(Instant::now() + time.since(now)));
            }
            if frame.is_some() {
                return Ok(frame);
            }
            if !self.is_behind && !self.is_in_doubt() {
                let _ = timeout_at(wake, self.news()).await;
            }
            if Instant::now() >= heartbeat {
                return Ok(Some(Frame::bare(self.streams.store.now())));
            }
        }
        Ok(None)
    }

    async fn news(&mut self) {
        let changed = self.listening.view.changed();
        match self
            .visitor
            .as_ref()
            .and_then(|visitor| visitor.player_stream.get())
        {
            Some(player_stream) => _ = player_stream.evicted.run_until_cancelled(changed).await,
            None => _ = changed.await,
        }
    }

    fn is_in_doubt(&self) -> bool {
        self.shown_presence
            .as_ref()
            .is_some_and(|shown_presence| shown_presence.is_in_doubt)
    }

    /// A change of presence goes with the frame, or in one of its own.
    fn add_presence(&mut self, frame: Option<Frame>, now: Time) -> Option<Frame> {
        let Some(shown_presence) = &mut self.shown_presence else {
            return frame;
        };
        shown_presence.hear(&self.listening.view.borrow().attendance);
        let Some(absences) = shown_presence.change(&self.game, now) else {
            return frame;
        };
        let frame = frame.unwrap_or_else(|| Frame::bare(now));
        Some(frame.with_presence(absences))
    }

    async fn read_attendance(&mut self) -> Result<(), Failure> {
        let attended = match self
            .streams
            .attendances
            .load_entry(&Entry::of(&self.game))
            .await
        {
            Ok(attended) => attended,
            Err(failure) => return self.retry.pause_after(failure).await,
        };
        self.retry.succeeded();
        match (attended, &mut self.shown_presence) {
            (Some(attended), Some(shown_presence)) => shown_presence.read(attended.attendance),
            _ => self.shown_presence = None,
        }
        Ok(())
    }

    /// For a frame that brings the stream up to that state.
    fn note_sent(&mut self, state: Option<Arc<State>>, outcome: Option<Outcome>) {
        self.has_ended = outcome.is_some();
        if let Some(player_stream) = self.player_stream() {
            player_stream.sent(self.at.version, outcome);
        }
        if self.has_ended {
            self.shown_presence = None;
        }
        if let (Some(shown_presence), Some(state)) = (&mut self.shown_presence, state) {
            shown_presence.state = state;
        }
    }

    fn follow_view(&mut self) -> Option<Frame> {
        let next = self
            .listening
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
        let Message {
            frame,
            outcome,
            state,
        } = update.message(&self.game, &self.storage, recent, || store.now())?;
        // A notice goes out before its commit is replicated.
        if outcome.is_some() && self.streams.reader.guards_ending_of(&self.game) {
            return None;
        }
        self.at = update.head;
        self.note_sent(state, outcome);
        Some(frame)
    }

    async fn read_log(&mut self) -> Result<Option<Frame>, Failure> {
        // Marked as seen, so that news from during the read wakes this watcher again.
        self.read_serial = self.listening.view.borrow_and_update().serial();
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
        LogPage {
            snapshot, events, ..
        }: &LogPage,
        is_first: bool,
    ) -> Frame {
        self.streams.recent.remember(snapshot);
        if let Some(last) = events.last() {
            self.at = last.head();
        }
        self.is_behind = self.at.version < snapshot.state.head.version;
        let state = self
            .shown_presence
            .as_ref()
            .map(|_| snapshot.state.clone().into());
        self.note_sent(state, snapshot.state.outcome().filter(|_| !self.is_behind));
        Frame::new(snapshot.lineup(), is_first, events, snapshot.now)
    }
}
