//! Reads games from the store, or else the archive. A game leaves the store only once it is in the
//! archive, so reading in that order misses none.
//!
//! Whatever is shown from the store passes [`Reader::clear_to_show`].

use std::sync::Arc;

use uuid::Uuid;

use super::archive::{Attachment, History};
use super::bulk::{Account, Work};
use super::replicated_endings::ReplicatedEndings;
use super::snapshot::LogPage;
use super::{Failure, Snapshot, traced};
use crate::archive::Which;
use crate::codec::stored::{self, Receipt};
use crate::store::{Entry, Log, RequestKey, Store};
use crate::table::{Game, GameId, PlayerId, Trail};

pub(crate) struct Reader {
    store: Arc<dyn Store>,
    history: Option<History>,
    attachment: Arc<Attachment>,
    endings: ReplicatedEndings,
}

impl Reader {
    pub(super) fn new(
        store: Arc<dyn Store>,
        history: Option<History>,
        attachment: Arc<Attachment>,
    ) -> Reader {
        let endings = ReplicatedEndings::new(store.clone());
        Reader {
            store,
            history,
            attachment,
            endings,
        }
    }

    /// `reader` is `None` for a caller with a role.
    pub async fn get(&self, id: &GameId, reader: Option<&PlayerId>) -> Result<Snapshot, Failure> {
        let snapshot = match self.load(id).await {
            Err(Failure::GameNotFound) => return self.get_archived(id, reader).await,
            loaded => loaded?,
        };
        snapshot.check_reader(reader)?;
        self.clear_to_show(&snapshot).await?;
        Ok(snapshot)
    }

    /// For a game that the store does not have.
    pub(super) async fn get_archived(
        &self,
        id: &GameId,
        reader: Option<&PlayerId>,
    ) -> Result<Snapshot, Failure> {
        let snapshot = Box::pin(self.history()?.game(Which::Latest(id.clone()))).await?;
        snapshot.check_reader(reader)?;
        Ok(snapshot)
    }

    pub(super) async fn events(
        &self,
        id: &GameId,
        (reader, account): (Option<&PlayerId>, &Account),
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let log = self.read_log(id, account, after, limit).await?;
        if log.records.is_none() {
            let which = Which::Latest(id.clone());
            return Box::pin(
                self.history()?
                    .events(which, (reader, account), after, limit),
            )
            .await;
        }
        let page = LogPage::read(log, reader, after, limit)?;
        self.clear_to_show(&page.snapshot).await?;
        Ok(page)
    }

    /// More of a game that has been read before, even if another has its id by now.
    pub(super) async fn events_of(
        &self,
        game: &Game,
        account: &Account,
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let log = self.read_log(&game.id, account, after, limit).await?;
        match Snapshot::read(log.records, log.now) {
            Ok(stored) if stored.game.uid == game.uid => {
                let page = LogPage::of(stored, log.tag_before, &log.events, after, limit)?;
                self.clear_to_show(&page.snapshot).await?;
                Ok(page)
            }
            Ok(_) | Err(Failure::GameNotFound) => {
                let which = Which::Uid(game.uid);
                Box::pin(self.history()?.events(which, (None, account), after, limit)).await
            }
            Err(failure) => Err(failure),
        }
    }

    /// The events are charged even if the reader turns out not to be allowed them.
    async fn read_log(
        &self,
        id: &GameId,
        account: &Account,
        after: u32,
        limit: u32,
    ) -> Result<Log, Failure> {
        let log = traced("read_log", self.store.read_log(id, after, limit)).await?;
        account.charge(Work::MESSAGE + Work::events(log.events.len()));
        Ok(log)
    }

    pub async fn trail(&self, id: &GameId) -> Result<Trail, Failure> {
        let log = traced("read_log", self.store.read_log(id, 0, 0)).await?;
        let record = match Snapshot::read(log.records, log.now) {
            Err(Failure::GameNotFound) => self.history()?.trail(Which::Latest(id.clone())).await?,
            found => self.clear_to_show(&found?).await.map(|()| log.trail)?,
        };
        Ok(stored::read_trail(&record)?)
    }

    /// A game that has left the store.
    pub(super) async fn archived_by_uid(&self, uid: Uuid) -> Result<Snapshot, Failure> {
        Box::pin(self.history()?.game_without_room(Which::Uid(uid))).await
    }

    fn history(&self) -> Result<&History, Failure> {
        self.history_if_any()?.ok_or(Failure::GameNotFound)
    }

    /// It fails if the store has an archive that this replica lacks.
    pub(super) fn history_if_any(&self) -> Result<Option<&History>, Failure> {
        match self.history.is_none() && self.attachment.is_archiving() {
            true => Err(Failure::ArchiveUnavailable),
            false => Ok(self.history.as_ref()),
        }
    }

    /// For the service's own use. It never asks the archive.
    pub(super) async fn load(&self, id: &GameId) -> Result<Snapshot, Failure> {
        Ok(self.load_with_receipt(id, None).await?.0)
    }

    /// The game that an index entry names. `None` if it has gone, even if another has its id.
    pub(super) async fn load_entry(&self, entry: &Entry) -> Result<Option<Snapshot>, Failure> {
        match self.load(&entry.id).await {
            Err(Failure::GameNotFound) => Ok(None),
            found => Ok(Some(found?).filter(|found| found.game.uid == entry.uid)),
        }
    }

    pub(super) async fn load_with_receipt(
        &self,
        id: &GameId,
        request: Option<RequestKey>,
    ) -> Result<(Snapshot, Option<Receipt>), Failure> {
        let loaded = traced("load", self.store.load(id, request)).await?;
        let snapshot = Snapshot::read(loaded.records, loaded.now)?;
        let receipt = loaded.receipt.as_deref().map(Receipt::read).transpose()?;
        Ok((snapshot, receipt))
    }

    /// An ending is shown only once it is replicated. If a failover lost it, the game would go on
    /// without the players who had seen it end, and perhaps with a seed that they know.
    pub(super) async fn clear_to_show(&self, snapshot: &Snapshot) -> Result<(), Failure> {
        if snapshot.state.has_ended() && self.store.waits_for_replicas() {
            self.endings.confirm(snapshot).await?;
        }
        Ok(())
    }
}
