//! Opens a stream of one game.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Hub;
use super::company::Company;
use super::watcher::Watcher;
use crate::codec::api::Frame;
use crate::runtime::presence::{Desks, Register, Stay};
use crate::runtime::reader::Reader;
use crate::runtime::recent::Recent;
use crate::runtime::snapshot::Page;
use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, NewsId, Store, Topic};
use crate::table::{Attendance, Game, GameId, NewsKey, PlayerId, Reason, State, Tag};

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
    pub(super) stay: OnceLock<Stay>,
}

impl Visitor {
    fn new(player: PlayerId, close_connection: CancellationToken) -> Visitor {
        let stay = OnceLock::new();
        Visitor {
            player,
            close_connection,
            stay,
        }
    }

    /// The service has ended the stream.
    pub fn cut_short(&self) {
        if let Some(stay) = self.stay.get() {
            stay.cut_short();
        }
    }
}

pub(crate) struct Streams {
    pub(in crate::runtime) store: Arc<dyn Store>,
    pub(in crate::runtime) reader: Reader,
    pub(in crate::runtime) hub: Arc<Hub>,
    pub(in crate::runtime) recent: Arc<Recent>,
    pub(in crate::runtime) register: Arc<Register>,
    pub(in crate::runtime) desks: Arc<Desks>,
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
        let following = self.hub.follow(Topic::Game(id.clone()));
        let (read_serial, attendance_serial) = {
            let view = following.view.borrow();
            (view.serial(), view.attendance.serial)
        };
        let page = self.first_page(id, viewer.reader, resume).await?;
        let mut watcher = Watcher::new(self.clone(), following, &page.snapshot, read_serial);
        if page.snapshot.game.tracks_presence() {
            let Snapshot { game, state, .. } = &page.snapshot;
            let visitor = |player| Arc::new(Visitor::new(player, viewer.close_connection.clone()));
            watcher.visitor = viewer.player.map(visitor);
            let attendance = Box::pin(self.attend(game, state, watcher.visitor.as_deref())).await?;
            let company =
                |attendance| Company::new(attendance, attendance_serial, state.clone().into());
            watcher.company = attendance.map(|attendance| company(attendance).into());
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
        let stay_matters = is_running || game.terms.notifications.is_some();
        let sitting =
            visitor.and_then(|visitor| Some((visitor, lineup.sitting_of(&visitor.player)?)));
        let Some((visitor, sitting)) = sitting.filter(|_| stay_matters) else {
            let roll = match is_running {
                true => self.register.load_entry(&entry).await?,
                false => None,
            };
            return Ok(roll.map(|roll| roll.attendance.into()));
        };
        let (stay, attendance) = self
            .desks
            .arrive(
                game,
                sitting,
                self.heartbeat,
                visitor.close_connection.clone(),
            )
            .await?;
        visitor.stay.get_or_init(|| stay);
        if let (None, Some(seat)) = (&attendance, lineup.seat_of(&visitor.player)) {
            // The game is in the archive, and has no attendance to withdraw the news by.
            let key = NewsKey {
                seat,
                reason: Reason::GameEnded,
                version: state.head.version,
            };
            let partition = self.store.partition_of(&game.id);
            self.store
                .drop_news(partition, &[NewsId::new(&entry, key)])
                .await?;
        }
        Ok(attendance.filter(|_| is_running))
    }

    async fn first_page(
        &self,
        id: &GameId,
        reader: Option<&PlayerId>,
        resume: Option<Resume>,
    ) -> Result<Page, Failure> {
        let Some(Resume {
            after_version,
            after_tag,
        }) = resume
        else {
            let snapshot = self.reader.get(id, reader).await?;
            return Ok(Page {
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
