//! Reads a game's log from its start, and gives its past states.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::snapshot::LogPage;
use super::{Failure, Shared};
use crate::table::{self, GameId, PlayerId, State};
use crate::vocabulary::Refusal;

/// The latest version whose state is worked out. A usual game has a few hundred.
const MOST_RETRACED: u32 = 20_000;
const EVENTS_A_READ: u32 = 1000;
/// No call makes more: a chain has at most 255 throws, and a move for each.
const MOST_EVENTS_A_CALL: u32 = 520;
/// Replays at once of logs that take more than one read.
const MOST_LONG_REPLAYS: usize = 4;

pub(crate) struct Replays {
    shared: Arc<Shared>,
    long_replays: Arc<Semaphore>,
}

/// A game's first events.
struct LogStart {
    page: LogPage,
    /// A long log holds it until it has been retraced, even if its caller has gone.
    permit: Option<OwnedSemaphorePermit>,
}

impl Replays {
    pub(super) fn new(shared: Arc<Shared>) -> Replays {
        Replays {
            shared,
            long_replays: Arc::new(Semaphore::new(MOST_LONG_REPLAYS)),
        }
    }

    /// A page of the log, and the state after each call that ends on it.
    pub async fn page(
        &self,
        id: &GameId,
        player: Option<&PlayerId>,
        after: u32,
        limit: u32,
    ) -> Result<(LogPage, Vec<State>), Failure> {
        let last = after.saturating_add(limit);
        // The next event shows whether the last one ends its call.
        let log = self.log(id, player, last.min(MOST_RETRACED) + 1).await?;
        let latest = log.page.snapshot.state.head.version;
        if after > latest {
            return Err(Failure::HistoryChanged);
        }
        check_reach("with_states", last.min(latest))?;
        let (mut page, states) = states_in(log, after + 1..=last).await?;
        page.events.truncate(last as usize);
        page.events.drain(..after as usize);
        Ok((page, states))
    }

    /// The state after the call that made that event.
    pub async fn state_at(&self, id: &GameId, version: u32) -> Result<State, Failure> {
        check_reach("at_version", version)?;
        let log = self.log(id, None, version + MOST_EVENTS_A_CALL).await?;
        let latest = log.page.snapshot.state.head.version;
        let (_, states) = states_in(log, version..=u32::MAX).await?;
        let found = states.into_iter().next().filter(|_| version > 0);
        let unknown = || Refusal::unfit("at_version", format!("must be 1 to {latest}"));
        Ok(found.ok_or_else(unknown)?)
    }

    /// The whole log of an ended game.
    pub async fn ended_game(
        &self,
        id: &GameId,
        player: Option<&PlayerId>,
    ) -> Result<LogPage, Failure> {
        let reader = &self.shared.reader;
        let first = reader.events(id, player, 0, EVENTS_A_READ).await?;
        if !first.snapshot.state.has_ended() {
            return Err(Failure::TooSoonToReview(id.clone()));
        }
        check_reach("game_id", first.snapshot.state.head.version)?;
        Ok(self.read_on(first, MOST_RETRACED).await?.page)
    }

    /// The first `count` events, or all that there are.
    async fn log(
        &self,
        id: &GameId,
        player: Option<&PlayerId>,
        count: u32,
    ) -> Result<LogStart, Failure> {
        let limit = count.min(EVENTS_A_READ);
        let first = self.shared.reader.events(id, player, 0, limit).await?;
        self.read_on(first, count).await
    }

    async fn read_on(&self, mut log: LogPage, count: u32) -> Result<LogStart, Failure> {
        let is_long = count.min(log.snapshot.state.head.version) > EVENTS_A_READ;
        let permit = is_long.then(|| self.long_replays.clone().try_acquire_owned());
        let permit = permit.transpose().map_err(|_| Failure::TooManyReplays)?;
        while let Some(last) = log.events.last()
            && last.version < count.min(log.snapshot.state.head.version)
        {
            let limit = EVENTS_A_READ.min(count - last.version);
            let (reader, game) = (&self.shared.reader, &log.snapshot.game);
            match reader.events_of(game, last.version, limit).await {
                Ok(more) if more.tag_before == Some(last.tag) => {
                    log.events.extend(more.events);
                    log.snapshot = more.snapshot;
                }
                // A failover has set the game back since the first read.
                Ok(_) | Err(Failure::HistoryChanged) => return Err(Failure::CONTENDED),
                Err(failure) => return Err(failure),
            }
        }
        Ok(LogStart { page: log, permit })
    }
}

/// A long log would hold up moves, so it is retraced on another thread.
async fn states_in(
    LogStart { page: log, permit }: LogStart,
    versions: RangeInclusive<u32>,
) -> Result<(LogPage, Vec<State>), Failure> {
    let retrace = move || {
        let mut states = Vec::new();
        for call in table::retrace(log.snapshot.lineup(), &log.events) {
            states.extend(Some(call?.state).filter(|state| versions.contains(&state.head.version)));
        }
        drop(permit);
        Ok((log, states))
    };
    tokio::task::spawn_blocking(retrace)
        .await
        .map_err(|_| Failure::Stopping)?
}

fn check_reach(field: &'static str, version: u32) -> Result<(), Refusal> {
    if version > MOST_RETRACED {
        let problem = format!("only a game's first {MOST_RETRACED} events can be replayed");
        return Err(Refusal::unfit(field, problem));
    }
    Ok(())
}
