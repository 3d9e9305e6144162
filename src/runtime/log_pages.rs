//! Reads a game's log for a call, a little at a time.

use std::sync::Arc;

use super::bulk::{Account, Traffic, Work};
use super::snapshot::LogPage;
use super::{Failure, Shared, Snapshot};
use crate::table::{Event, GameId, Head, PlayerId};

pub(super) const EVENTS_A_READ: u32 = 256;

pub(crate) struct LogPages(pub(super) Arc<Shared>);

impl LogPages {
    pub async fn page(
        &self,
        id: &GameId,
        (reader, account): (Option<&PlayerId>, &Account),
        after: u32,
        limit: u32,
    ) -> Result<LogPage, Failure> {
        let (shared, count) = (&self.0, limit.min(EVENTS_A_READ));
        let pass = shared
            .lane
            .enter(Traffic::Reads, Work::log_read(count))
            .await;
        let mut page = shared
            .reader
            .events(id, (reader, account), after, count)
            .await?;
        drop(pass);
        let last = after.saturating_add(limit);
        self.read_on(&page.snapshot, account, &mut page.events, last)
            .await?;
        Ok(page)
    }

    /// Adds the events that follow, up to the version `last`.
    async fn read_on(
        &self,
        of: &Snapshot,
        account: &Account,
        events: &mut Vec<Event>,
        last: u32,
    ) -> Result<(), Failure> {
        while let Some(at) = events.last().map(Event::head)
            && at.version < last.min(of.state.head.version)
        {
            events.extend(self.next_events(of, account, Some(at), last).await?);
        }
        Ok(())
    }

    pub(super) async fn whole(
        &self,
        of: &Snapshot,
        account: &Account,
    ) -> Result<Vec<Event>, Failure> {
        let mut events = self.next_events(of, account, None, u32::MAX).await?;
        self.read_on(of, account, &mut events, u32::MAX).await?;
        Ok(events)
    }

    /// One read, of the events that follow `at`. It stops at the version `last`, and at the snapshot's.
    pub(super) async fn next_events(
        &self,
        of: &Snapshot,
        account: &Account,
        at: Option<Head>,
        last: u32,
    ) -> Result<Vec<Event>, Failure> {
        let (after, latest) = (at.map_or(0, |at| at.version), of.state.head.version);
        let count = EVENTS_A_READ.min(last.min(latest) - after);
        let _pass = self
            .0
            .lane
            .enter(Traffic::ReadsUnderWay, Work::log_read(count))
            .await;
        let follows = |more: &LogPage| {
            more.tag_before == at.map(|at| at.tag) && more.snapshot.state.head.version >= latest
        };
        match self
            .0
            .reader
            .events_of(&of.game, account, after, count)
            .await
        {
            Ok(more) if follows(&more) => Ok(more.events),
            // A failover has set the game back since the first read.
            Ok(_) | Err(Failure::HistoryChanged) => Err(Failure::CONTENDED),
            Err(failure) => Err(failure),
        }
    }
}
