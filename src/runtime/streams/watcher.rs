//! One stream of one game. It sends a notice only if that follows from the very event that it
//! sent last, and otherwise reads the log, so it can neither skip nor splice.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use tokio::time::{Instant, Sleep, sleep};

use super::Streams;
use super::presence::{StreamPresence, Viewer, WatchingPlayer};
use crate::codec::api::Frame;
use crate::runtime::bulk::{Account, Traffic, Work};
use crate::runtime::hub::{Cursor, GameView, Next};
use crate::runtime::outage_retry::OutageRetry;
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, Shared};
use crate::table::{GameId, Head, Maintenance, Outcome, PlayerId, State, Tag};

/// After that, a player whose clock may be running is better off trying another replica.
const LONGEST_BLINDNESS: Duration = Duration::from_secs(5);

/// The first page of a player whose reading has used up its credit.
const FEW_EVENTS: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resume {
    pub after_version: u32,
    pub after_tag: Option<Tag>,
}

pub(crate) struct Watcher {
    shared: Arc<Shared>,
    cursor: Cursor,
    account: Account,
    heartbeat: Duration,
    /// One for all its waits, since to put a timer off costs far less than to make one.
    timer: Pin<Box<Sleep>>,
    /// Whose stream it is, for as long as they have no seat.
    spectator: Option<PlayerId>,
    /// It is a seated player's, in a game that was running.
    is_for_play: bool,
    /// Only the log can bring it up to date.
    is_behind: bool,
    /// The last read of the log did not.
    is_far_behind: bool,
    has_ended: bool,
    /// It is a player's, in a game with a clock.
    is_urgent: bool,
    retry: OutageRetry,
    /// The hub's count of the game's signals, when it last looked.
    signals_seen: usize,
    partition: usize,
    /// As its last message showed it.
    maintenance: Option<Maintenance>,
    /// Only in a game that tracks presence.
    presence: Option<Box<StreamPresence>>,
}

impl Streams {
    /// The stream's first message, and the source of the rest.
    pub async fn watch(
        &self,
        id: &GameId,
        viewer: Viewer<'_>,
        resume: Option<Resume>,
    ) -> Result<(Frame, Watcher), Failure> {
        let listening = self.shared.hub.listen_to_game(id);
        let read_serial = listening.view.borrow().serial();
        let attendance_serial = listening.view.borrow().attendance.serial;
        let signals_seen = listening.view.borrow().signals.count;
        let page = self.first_page(id, &viewer, resume).await?;
        let (found, mut presence) = (&page.snapshot, None);
        let is_urgent = viewer.player.is_some() && found.game.terms.clock.is_some();
        let is_seated = |player| found.lineup().seat_of(player).is_some();
        let is_for_play = viewer.player.as_ref().is_some_and(is_seated) && !found.state.has_ended();
        let (account, reader) = (viewer.account.clone(), viewer.reader.cloned());
        let heartbeat = viewer.heartbeat_on(&self.shared);
        if found.game.tracks_presence() {
            let opening = StreamPresence::open(self, found, viewer, attendance_serial);
            presence = Some(Box::pin(opening).await?);
        }
        let mut watcher = Watcher {
            shared: self.shared.clone(),
            cursor: Cursor::new(listening, read_serial, found),
            account,
            heartbeat,
            timer: Box::pin(sleep(heartbeat)),
            spectator: reader,
            is_for_play,
            is_behind: false,
            is_far_behind: false,
            has_ended: false,
            is_urgent,
            retry: OutageRetry::default(),
            signals_seen,
            partition: self.shared.store.partition_of(id),
            maintenance: None,
            presence,
        };
        let mut frame = Some(watcher.send_page(&page, true));
        watcher.add_presence(&mut frame);
        let frame = watcher.add_maintenance(frame.expect("a frame stays one"));
        Ok((frame, watcher))
    }

    /// Fails if a failover has taken that event away.
    pub async fn check_history(&self, id: &GameId, sent: Head) -> Result<(), Failure> {
        let (reader, by_service) = (&self.shared.reader, (None, Account::UNLIMITED));
        let page = reader.events(id, by_service, sent.version, 0).await?;
        let is_kept = page.tag_before == Some(sent.tag);
        is_kept.then_some(()).ok_or(Failure::HistoryChanged)
    }

    async fn first_page(
        &self,
        id: &GameId,
        &Viewer {
            reader, account, ..
        }: &Viewer<'_>,
        resume: Option<Resume>,
    ) -> Result<LogPage, Failure> {
        let Some(resume) = resume else {
            return Ok(LogPage {
                snapshot: self.shared.reader.get(id, reader).await?,
                tag_before: None,
                events: Vec::new(),
            });
        };
        let limit = if account.has_credit() {
            Frame::MOST_EVENTS
        } else {
            FEW_EVENTS
        };
        let after = resume.after_version;
        let page = self
            .shared
            .reader
            .events(id, (reader, account), after, limit)
            .await?;
        if resume.after_tag.is_some() && resume.after_tag != page.tag_before {
            return Err(Failure::HistoryChanged);
        }
        Ok(page)
    }
}

impl Watcher {
    pub fn watching_player(&self) -> Option<Arc<WatchingPlayer>> {
        self.presence.as_ref()?.player.clone()
    }

    /// A caller with a role is none, since it may relay the game to its players.
    pub fn is_for_spectator(&self) -> bool {
        self.spectator.is_some()
    }

    /// The next message, or `None` after the game's end.
    pub async fn next(&mut self) -> Result<Option<Frame>, Failure> {
        let frame = self.next_frame().await?;
        let frame = frame.map(|frame| self.add_maintenance(frame));
        if self.is_for_spectator() {
            self.account.charge(Work::MESSAGE);
            let lane = &self.shared.lane;
            Box::pin(lane.enter_as_stream(&self.account, Work::MESSAGE)).await;
        }
        Ok(frame)
    }

    async fn next_frame(&mut self) -> Result<Option<Frame>, Failure> {
        let heartbeat = Instant::now() + self.heartbeat;
        while !self.has_ended {
            if let Some(presence) = &self.presence {
                presence.keep_present().await?;
            }
            // Reads are boxed, so that an idle stream does not keep the room that they take.
            let mut frame = match self.is_behind {
                true => Box::pin(self.read_log()).await?,
                false => self.take_from_view().or_else(|| self.take_signals()),
            };
            let in_doubt = self.presence.as_mut().filter(|it| it.is_in_doubt());
            if let (None, Some(presence)) = (&frame, in_doubt) {
                let read = Box::pin(presence.read()).await;
                self.retry.outlast(read).await?;
            }
            let until_change = self.add_presence(&mut frame);
            if frame.is_some() {
                return Ok(frame);
            }
            if self.maintenance != self.shared.maintenance.of(self.partition) {
                return Ok(Some(Frame::bare(self.shared.store.now())));
            }
            let wake = until_change.map_or(heartbeat, |wait| heartbeat.min(Instant::now() + wait));
            if !self.is_behind && !self.presence.as_ref().is_some_and(|it| it.is_in_doubt()) {
                self.await_news(wake).await;
            }
            if Instant::now() >= heartbeat {
                if self.is_urgent
                    && self.shared.hub.blind_for(&self.cursor.game.id) >= LONGEST_BLINDNESS
                {
                    return Err(Failure::CUT_OFF);
                }
                return Ok(Some(Frame::bare(self.shared.store.now())));
            }
        }
        Ok(None)
    }

    /// Ends with a notice or an eviction, or else at that time.
    async fn await_news(&mut self, latest: Instant) {
        self.timer.as_mut().reset(latest);
        let eviction = self.presence.as_ref().and_then(|it| it.eviction());
        tokio::select! {
            biased;
            _ = self.cursor.listening.view.changed() => {}
            () = &mut self.timer => {}
            Some(()) = OptionFuture::from(eviction.map(|it| it.cancelled())) => {}
        }
    }

    fn add_maintenance(&mut self, frame: Frame) -> Frame {
        self.maintenance = self.shared.maintenance.of(self.partition);
        match self.maintenance {
            Some(maintenance) => frame.with_maintenance(maintenance),
            None => frame,
        }
    }

    fn add_presence(&mut self, frame: &mut Option<Frame>) -> Option<Duration> {
        let presence = self.presence.as_mut()?;
        presence.add_to(frame, &self.cursor.listening.view.borrow().attendance)
    }

    /// For a frame that brings the stream up to that state.
    fn note_sent(&mut self, state: Option<Arc<State>>, outcome: Option<Outcome>) {
        self.has_ended = outcome.is_some();
        if let Some(state) = &state {
            let lineup = state.lineup(&self.cursor.game);
            self.spectator.take_if(|player| lineup.names(player));
        }
        if let Some(presence) = &mut self.presence {
            presence.sent(self.cursor.at.version, state, outcome);
        }
    }

    fn take_from_view(&mut self) -> Option<Frame> {
        match self.cursor.next(&self.shared, GameView::next) {
            Next::Send((head, message)) => {
                self.cursor.at = head;
                self.note_sent(message.state, message.outcome);
                return Some(message.frame);
            }
            Next::ReadLog => self.is_behind = true,
            Next::Wait => {}
        }
        None
    }

    fn take_signals(&mut self) -> Option<Frame> {
        let heard = &self.cursor.listening.view.borrow().signals;
        let new = heard.since(std::mem::replace(&mut self.signals_seen, heard.count));
        (!new.is_empty()).then(|| Frame::of_signals(new, self.shared.store.now()))
    }

    async fn read_log(&mut self) -> Result<Option<Frame>, Failure> {
        let limit = Frame::MOST_EVENTS;
        let work = Work::log_read(limit);
        let lane = &self.shared.lane;
        let _pass = match (self.is_far_behind, self.is_for_play) {
            (false, _) => None,
            (true, true) => Some(lane.enter(Traffic::Play, work).await),
            (true, false) => Some(lane.enter_as_stream(&self.account, work).await),
        };
        self.cursor.begin_read();
        let after = self.cursor.at.version;
        let read = match self
            .shared
            .reader
            .events_of(&self.cursor.game, &self.account, after, limit)
            .await
        {
            Err(Failure::GameNotFound) => Err(Failure::HistoryChanged),
            read => read,
        };
        let Some(page) = self.retry.outlast(read).await? else {
            return Ok(None);
        };
        if page.tag_before != Some(self.cursor.at.tag) {
            return Err(Failure::HistoryChanged);
        }
        (self.is_behind, self.is_far_behind) = (false, false);
        Ok((!page.events.is_empty()).then(|| self.send_page(&page, false)))
    }

    fn send_page(&mut self, page: &LogPage, is_first: bool) -> Frame {
        let (snapshot, events) = (&page.snapshot, &page.events);
        self.shared.recent.remember(snapshot);
        if let Some(last) = events.last() {
            self.cursor.at = last.head();
        }
        self.is_behind = self.cursor.at.version < snapshot.state.head.version;
        self.is_far_behind = self.is_behind;
        let is_state_needed = self.presence.is_some() || self.is_for_spectator();
        let state = is_state_needed.then(|| snapshot.state.clone());
        self.note_sent(state, snapshot.state.outcome().filter(|_| !self.is_behind));
        Frame::new(snapshot.lineup(), is_first, events, snapshot.now)
    }
}
