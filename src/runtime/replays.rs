//! Works out a game's past states from its log.

use std::sync::Arc;

use quick_cache::sync::Cache;

use super::bulk::{Account, Traffic, Work};
use super::log_pages::{EVENTS_A_READ, LogPages};
use super::snapshot::{LogPage, StateKey};
use super::{Failure, Shared, Snapshot};
use crate::table::{self, Event, GameId, PlayerId, State};
use crate::vocabulary::Refusal;

/// The latest version whose state is worked out. A usual game has a few hundred.
const MOST_RETRACED: u32 = 20_000;
const CHECKPOINTS_KEPT: usize = 4096;

pub(crate) struct Replays {
    shared: Arc<Shared>,
    log_pages: LogPages,
    /// States from which a later page can start, by the game and their stretch of the log.
    /// They are without their replacements, which name players who may be erased.
    checkpoints: Cache<(StateKey, u32), State>,
}

impl Replays {
    pub(super) fn new(shared: Arc<Shared>) -> Replays {
        Replays {
            log_pages: LogPages(shared.clone()),
            checkpoints: Cache::new(CHECKPOINTS_KEPT),
            shared,
        }
    }

    /// A page of the log, and the state after each call that ends on it.
    pub async fn page(
        &self,
        id: &GameId,
        (reader, account): (Option<&PlayerId>, &Account),
        after: u32,
        limit: u32,
    ) -> Result<(LogPage, Vec<State>), Failure> {
        let snapshot = self.start(id, reader).await?;
        let latest = snapshot.state.head.version;
        if after > latest {
            return Err(Failure::HistoryChanged);
        }
        let last = after.saturating_add(limit).min(latest);
        check_reach("with_states", last)?;
        let (mut events, mut states) = self.retrace(&snapshot, account, after, last).await?;
        events.retain(|event| event.version <= last);
        states.retain(|state| state.head.version <= last);
        // For encoding them.
        let work = Work::states(states.len());
        account.charge(work);
        self.shared.lane.enter(Traffic::ReadsUnderWay, work).await;
        let page = LogPage {
            snapshot,
            tag_before: None,
            events,
        };
        Ok((page, states))
    }

    /// The state after the call that made that event.
    pub async fn state_at(&self, id: &GameId, version: u32) -> Result<State, Failure> {
        check_reach("at_version", version)?;
        let found = self.start(id, None).await?;
        let latest = found.state.head.version;
        if !(1..=latest).contains(&version) {
            return Err(Refusal::unfit("at_version", format!("must be 1 to {latest}")).into());
        }
        let (_, states) = self
            .retrace(&found, Account::UNLIMITED, version - 1, version)
            .await?;
        states.into_iter().next().ok_or(Failure::CONTENDED)
    }

    async fn start(&self, id: &GameId, reader: Option<&PlayerId>) -> Result<Snapshot, Failure> {
        let _pass = self
            .shared
            .lane
            .enter(Traffic::Reads, Work::log_read(EVENTS_A_READ))
            .await;
        self.shared.reader.get(id, reader).await
    }

    /// The events and states after the version `after`, to the end of the call that made `last` or a little further.
    async fn retrace(
        &self,
        of: &Snapshot,
        account: &Account,
        after: u32,
        last: u32,
    ) -> Result<(Vec<Event>, Vec<State>), Failure> {
        let (mut events, mut states) = (Vec::new(), Vec::new());
        let mut reached = self.checkpoint(of, after);
        // The start of a call whose end is still to be read.
        let mut pending: Vec<Event> = Vec::new();
        while reached.as_ref().is_none_or(|it| it.head.version < last) {
            let reached_head = reached.as_ref().map(|state| state.head);
            let at = pending.last().map(Event::head).or(reached_head);
            let more = self
                .log_pages
                .next_events(of, account, at, u32::MAX)
                .await?;
            events.extend(more.iter().filter(|it| it.version > after).cloned());
            // To retrace an event costs about as much as to read it.
            account.charge(Work::events(more.len()));
            pending.extend(more);
            for call in table::retrace(of.lineup(), reached.clone(), &pending) {
                let state = reached.insert(call?.state);
                states.extend((state.head.version > after).then(|| state.clone()));
            }
            if let Some(state) = &reached {
                pending.retain(|event| event.version > state.head.version);
                self.keep_checkpoint(of, state);
            }
        }
        Ok((events, states))
    }

    fn keep_checkpoint(&self, of: &Snapshot, state: &State) {
        if of.state.head.version > EVENTS_A_READ {
            let key = (of.key(), state.head.version / EVENTS_A_READ);
            let replacements = Vec::new();
            self.checkpoints.insert(
                key,
                State {
                    replacements,
                    ..state.clone()
                },
            );
        }
    }

    /// The latest that is kept, up to that version.
    fn checkpoint(&self, of: &Snapshot, version: u32) -> Option<State> {
        let in_stretch = |stretch| self.checkpoints.get(&(of.key(), stretch));
        let mut kept = (0..=version / EVENTS_A_READ).rev().filter_map(in_stretch);
        let mut state = kept.find(|state| state.head.version <= version)?;
        state.replacements = of.state.replacements.clone();
        state
            .replacements
            .retain(|it| it.version <= state.head.version);
        Some(state)
    }
}

pub(super) fn check_reach(field: &'static str, version: u32) -> Result<(), Refusal> {
    if version > MOST_RETRACED {
        let problem = format!("only a game's first {MOST_RETRACED} events can be replayed");
        return Err(Refusal::unfit(field, problem));
    }
    Ok(())
}
