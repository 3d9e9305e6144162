//! Clients that retry as the docs say and record all that they see, and the checker of that record.
//! The runs with real processes and the simulation share them.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod audience;
mod callers;
mod checker;
mod hall;
mod leavers;
mod regulars;
mod tables;
mod turns;

pub use self::callers::Callers;
pub use self::checker::*;
pub use self::regulars::Allowance;
pub use self::tables::Tables;
use super::support::{self, Client, PLAYERS, until};

/// All of them at once.
pub struct Workloads {
    pub tables: Tables,
    audience: audience::Audience,
    hall: hall::Hall,
    regulars: regulars::Regulars,
    leavers: leavers::Leavers,
    callers: Callers,
}

pub struct Conditions {
    pub seed: u64,
    /// Of a replica that is not stopped. Catching up after a broken stream would mend a follower's miss.
    pub spared: Client,
    /// With several shards, a new game is not listed at once if the index's shard is away.
    pub is_listed_at_once: bool,
    pub allowance: Allowance,
}

impl Workloads {
    pub async fn start(callers: &Callers, conditions: Conditions) -> Workloads {
        let audience = audience::Audience::start(callers, conditions.spared);
        let mut tables = Tables::start(callers, conditions.seed).await;
        tables.start_listing(conditions.is_listed_at_once);
        Workloads {
            tables,
            audience,
            hall: hall::Hall::start(callers, conditions.seed),
            regulars: regulars::Regulars::start(callers, conditions.allowance),
            leavers: leavers::Leavers::start(callers),
            callers: callers.clone(),
        }
    }

    /// The tables' games that may leave the store: no request will be repeated, and no follower needs them.
    pub fn settled_games(&self) -> Vec<String> {
        let mut settled = self.tables.settled_games();
        settled.retain(|id| self.audience.has_seen_ending_of(id));
        settled
    }

    /// Call it once the faults have ended.
    pub async fn finish(self) -> History {
        let (mut history, ruled, attended, erasures, turns_announced) = tokio::join!(
            self.tables.finish(),
            self.hall.finish(),
            self.regulars.finish(),
            self.leavers.finish(),
            self.audience.end_games(),
        );
        (history.ruled, history.attended) = (ruled, attended);
        (history.erasures, history.turns_announced) = (erasures, turns_announced);
        let count_listed = async || self.callers.list_all(PLAYERS[0]).await.len();
        until("every game is listed", async || {
            count_listed().await == history.games.len()
        })
        .await;
        history.followed = self.audience.finish().await;
        history
    }
}
