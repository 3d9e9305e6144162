//! A stream's part in a game that tracks presence: it makes its player present, and shows who is absent.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Streams;
use super::shown_presence::ShownPresence;
use crate::codec::api::Frame;
use crate::runtime::hub::HeardAttendance;
use crate::runtime::presence::{PresenceGuard, PresenceWriter};
use crate::runtime::{Account, Failure, Shared, Snapshot};
use crate::store::{Entry, JobKind, NotificationId};
use crate::table::{Attendance, Game, NotificationKey, Outcome, PlayerId, Reason, State};

/// Who is at the other end of a stream.
pub(crate) struct Viewer<'a> {
    /// `None` for a caller with a role.
    pub reader: Option<&'a PlayerId>,
    pub account: &'a Account,
    /// The player whom the stream makes present, if they have a seat.
    pub player: Option<PlayerId>,
    /// The quiet after which they want a heartbeat, if that is sooner than the replica's own.
    pub heartbeat: Option<Duration>,
    /// Has the client make its next calls on a new connection.
    pub close_connection: &'a CancellationToken,
}

impl Viewer<'_> {
    pub(super) fn heartbeat_on(&self, replica: &Shared) -> Duration {
        let longest = replica.settings.heartbeat;
        self.heartbeat.map_or(longest, |asked| asked.min(longest))
    }
}

pub(crate) struct WatchingPlayer {
    id: PlayerId,
    heartbeat: Duration,
    close_connection: CancellationToken,
    /// Set once they have a seat, which a spectator may yet be given.
    guard: OnceLock<PresenceGuard>,
}

impl WatchingPlayer {
    /// The service has ended the stream, so its player gets time to come back.
    pub fn cut_short(&self) {
        let Some(guard) = self.guard.get() else {
            return;
        };
        guard.cut_short();
        if guard.evicted.is_cancelled() {
            self.close_connection.cancel();
        }
    }

    pub fn fell_silent(&self) {
        if let Some(guard) = self.guard.get() {
            guard.fell_silent();
        }
    }
}

pub(super) struct StreamPresence {
    shared: Arc<Shared>,
    writer: Arc<PresenceWriter>,
    game: Arc<Game>,
    pub player: Option<Arc<WatchingPlayer>>,
    /// Only while the game is running.
    shown: Option<ShownPresence>,
}

impl StreamPresence {
    /// `heard_serial` is the hub's from before the game was read.
    pub async fn open(
        streams: &Streams,
        Snapshot { game, state, .. }: &Snapshot,
        viewer: Viewer<'_>,
        heard_serial: u64,
    ) -> Result<Box<StreamPresence>, Failure> {
        let heartbeat = viewer.heartbeat_on(&streams.shared);
        let player = viewer.player.map(|id| WatchingPlayer {
            id,
            heartbeat,
            close_connection: viewer.close_connection.clone(),
            guard: OnceLock::new(),
        });
        let mut presence = Box::new(StreamPresence {
            shared: streams.shared.clone(),
            writer: streams.presence_writer.clone(),
            game: game.clone(),
            player: player.map(Arc::new),
            shown: None,
        });
        let attendance = presence.arrive(state).await?;
        let show = |attendance| ShownPresence::new(attendance, heard_serial, state.clone());
        presence.shown = attendance.filter(|_| !state.has_ended()).map(show);
        Ok(presence)
    }

    /// Makes the player present if they have a seat, and gives the game's attendance.
    async fn arrive(&self, state: &State) -> Result<Option<Arc<Attendance>>, Failure> {
        let (store, attendances) = (&self.shared.store, &self.shared.attendances);
        let (game, entry, lineup) = (&self.game, Entry::of(&self.game), state.lineup(&self.game));
        // To look at an ended game only spares its player the notification of that.
        if state.has_ended() && game.terms.notifications.is_none() {
            return Ok(None);
        }
        let player = self.player.as_deref();
        let Some((player, sitting)) = player.and_then(|it| Some((it, lineup.sitting_of(&it.id)?)))
        else {
            let attended = attendances.load_entry(&entry).await?;
            return Ok(attended.map(|attended| attended.attendance.into()));
        };
        let (guard, attendance) = self.writer.arrive(game, sitting, player.heartbeat).await?;
        player.guard.get_or_init(|| guard);
        if let (None, Some(seat)) = (&attendance, lineup.seat_of(&player.id)) {
            // The game is in the archive, and has no attendance to withdraw the notification by.
            let (reason, version) = (Reason::GameEnded, state.head.version);
            let id = NotificationId::new(
                &entry,
                NotificationKey {
                    seat,
                    reason,
                    version,
                },
            );
            let job = store.job(JobKind::Notification.queue(), &game.id, &id);
            store.ack(&job, None).await?;
        }
        Ok(attendance)
    }

    fn guard(&self) -> Option<&PresenceGuard> {
        self.player.as_ref()?.guard.get()
    }

    /// Cancelled once this replica can no longer vouch for the stream.
    pub fn eviction(&self) -> Option<&CancellationToken> {
        self.guard().map(|guard| &guard.evicted)
    }

    /// Ends a stream that has been evicted, and makes present a spectator who has been given a seat.
    pub async fn keep_present(&self) -> Result<(), Failure> {
        if self.eviction().is_some_and(CancellationToken::is_cancelled) {
            return Err(Failure::UNVOUCHED);
        }
        if let (Some(player), None, Some(shown)) = (&self.player, self.guard(), &self.shown)
            && !shown.state.has_ended()
            && shown.state.lineup(&self.game).names(&player.id)
        {
            Box::pin(self.arrive(&shown.state)).await?;
        }
        Ok(())
    }

    /// Whether only [`StreamPresence::read`] can tell which attendance is right.
    pub fn is_in_doubt(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.is_in_doubt)
    }

    pub async fn read(&mut self) -> Result<(), Failure> {
        let entry = Entry::of(&self.game);
        match (
            self.shared.attendances.load_entry(&entry).await?,
            &mut self.shown,
        ) {
            (Some(attended), Some(shown)) => shown.read(attended.attendance),
            _ => self.shown = None,
        }
        Ok(())
    }

    /// A change of presence goes with the frame, or in one of its own. It also gives the wait for the
    /// next change that time alone will bring.
    pub fn add_to(
        &mut self,
        frame: &mut Option<Frame>,
        heard: &HeardAttendance,
    ) -> Option<Duration> {
        let (shown, now) = (self.shown.as_mut()?, self.shared.store.now());
        shown.hear(heard);
        if let Some(absences) = shown.change(&self.game, now) {
            let bare = || Frame::bare(now);
            *frame = Some(frame.take().unwrap_or_else(bare).with_presence(absences));
        }
        Some(shown.next_change(&self.game, now)?.since(now))
    }

    /// For a frame that brings the stream up to that version and state.
    pub fn sent(&mut self, version: u32, state: Option<Arc<State>>, outcome: Option<Outcome>) {
        if let Some(guard) = self.guard() {
            guard.sent(version, outcome);
        }
        self.shown.take_if(|_| outcome.is_some());
        if let (Some(shown), Some(state)) = (&mut self.shown, state) {
            shown.state = state;
        }
    }
}
