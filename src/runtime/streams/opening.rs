//! Opens a stream of one game.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Hub;
use super::shown_presence::ShownPresence;
use super::watcher::Watcher;
use crate::codec::api::Frame;
use crate::runtime::presence::{Attendances, PlayerStream, PresenceWriter};
use crate::runtime::reader::Reader;
use crate::runtime::recent::Recent;
use crate::runtime::snapshot::LogPage;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, NotificationId, Store, Topic};
use crate::table::{Attendance, Game, GameId, NotificationKey, PlayerId, Reason, State, Tag};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resume {
    pub after_version: u32,
    pub after_tag: Option<Tag>,
}

/// Who is at the other end of a stream.
pub(crate) struct Viewer<'a> {
    /// `None` for a caller with a role.
    pub reader: Option<&'a PlayerId>,
    /// The player whom the stream makes present, if they have a seat.
    pub player: Option<PlayerId>,
    /// Has the client make its next calls on a new connection.
    pub close_connection: &'a CancellationToken,
}

/// The player of a stream of a game that tracks presence.
pub(crate) struct Visitor {
    pub(super) player: PlayerId,
    close_connection: CancellationToken,
    /// Set once they have a seat, which a spectator may yet be given.
    pub(super) player_stream: OnceLock<PlayerStream>,
}

impl Visitor {
    fn new(player: PlayerId, close_connection: CancellationToken) -> Visitor {
        let player_stream = OnceLock::new();
        Visitor {
            player,
            close_connection,
            player_stream,
        }
    }

    /// The service has ended the stream.
    pub fn cut_short(&self) {
        if let Some(player_stream) = self.player_stream.get() {
            player_stream.cut_short();
        }
    }
}

pub(crate) struct Streams {
    pub(in crate::runtime) store: Arc<dyn Store>,
    pub(in crate::runtime) reader: Reader,
    pub(in crate::runtime) hub: Arc<Hub>,
    pub(in crate::runtime) recent: Arc<Recent>,
    pub(in crate::runtime) attendances: Arc<Attendances>,
    pub(in crate::runtime) presence_writer: Arc<PresenceWriter>,
    pub(in crate::runtime) heartbeat: Duration,
}

impl Streams {
    /// The stream's first message, and the source of the rest.
    pub async fn watch(
        self: &Arc<Self>,
        id: &GameId,
        viewer: Viewer<'_>,
        resume: Option<Resume>,
    ) -> Result<(Frame, Watcher), Failure> {
        let listening = self.hub.listen(Topic::Game(id.clone()));
        let (read_serial, attendance_serial) = {
            let view = listening.view.borrow();
            (view.serial(), view.attendance.serial)
        };
        let page = self.first_page(id, viewer.reader, resume).await?;
        let mut watcher = Watcher::new(self.clone(), listening, &page.snapshot, read_serial);
        if page.snapshot.game.tracks_presence() {
            let Snapshot { game, state, .. } = &page.snapshot;
            let visitor = |player| Arc::new(Visitor::new(player, viewer.close_connection.clone()));
            watcher.visitor = viewer.player.map(visitor);
            let attendance = Box::pin(self.attend(game, state, watcher.visitor.as_deref())).await?;
            let shown_presence = |attendance| {
                ShownPresence::new(attendance, attendance_serial, state.clone().into())
            };
            watcher.shown_presence = attendance.map(|attendance| shown_presence(attendance).into());
        }
        Ok((watcher.first(&page), watcher))
    }

    /// For a game that tracks presence. Gives its attendance if it is running.
    pub(super) async fn attend(
        &self,
        game: &Game,
        state: &State,
        visitor: Option<&Visitor>,
    ) -> Result<Option<Arc<Attendance>>, Failure> {
        let (entry, lineup, is_running) = (Entry::of(game), state.lineup(game), !state.has_ended());
        // To look at an ended game only spares its player the news of that.
        let presence_matters = is_running || game.terms.notifications.is_some();
        let sitting =
            visitor.and_then(|visitor| Some((visitor, lineup.sitting_of(&visitor.player)?)));
        let Some((visitor, sitting)) = sitting.filter(|_| presence_matters) else {
            let attended = match is_running {
                true => self.attendances.load_entry(&entry).await?,
                false => None,
            };
            return Ok(attended.map(|attended| attended.attendance.into()));
        };
        let (player_stream, attendance) = self
            .presence_writer
            .arrive(
                game,
                sitting,
                self.heartbeat,
                visitor.close_connection.clone(),
            )
            .await?;
        visitor.player_stream.get_or_init(|| player_stream);
        if let (None, Some(seat)) = (&attendance, lineup.seat_of(&visitor.player)) {
            // The game is in the archive, and has no attendance to withdraw the news by.
            let key = NotificationKey {
                seat,
                reason: Reason::GameEnded,
                version: state.head.version,
            };
            let partition = self.store.partition_of(&game.id);
            self.store
                .drop_news(partition, &[NotificationId::new(&entry, key)])
                .await?;
        }
        Ok(attendance.filter(|_| is_running))
    }

    async fn first_page(
        &self,
        id: &GameId,
        reader: Option<&PlayerId>,
        resume: Option<Resume>,
    ) -> Result<LogPage, Failure> {
        let Some(Resume {
            after_version,
            after_tag,
        }) = resume
        else {
            let snapshot = self.reader.get(id, reader).await?;
            return Ok(LogPage {
                snapshot,
                tag_before: None,
                events: Vec::new(),
            });
        };
        let page = self
            .reader
            .events(id, reader, after_version, Frame::MOST_EVENTS)
            .await?;
        if after_tag.is_some() && after_tag != page.tag_before {
            return Err(Failure::HistoryChanged);
        }
        Ok(page)
    }
}
