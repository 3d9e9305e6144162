//! The job of a presence lease that has lapsed: its replica is dead or cut off, so its players have gone.

use async_trait::async_trait;
use futures_util::future::join_all;

use super::lease::SILENCE_BEFORE_LAPSE;
use crate::runtime::jobs::{Assignment, Handler, Policy};
use crate::runtime::{Failure, Snapshot};
use crate::store::{LeaseChange, LeaseUse, PRESENCE_LEASE};
use crate::table::{Attendance, Outage};

const GAMES_AT_ONCE: usize = 32;

pub(in crate::runtime) struct LapsedLeases;

#[async_trait]
impl Handler for LapsedLeases {
    fn policy(&self) -> Policy {
        Policy {
            most_running: 1024,
            ..Policy::USUAL
        }
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(lease) = assignment.item().await? else {
            return Ok(());
        };
        let (shared, partition) = (&assignment.shared, assignment.job.partition);
        let (store, attendances) = (&shared.store, &shared.attendances);
        // After an outage, every replica gets a whole lease's time to renew.
        let is_long_past = |outage: &Outage| store.now() >= outage.end + PRESENCE_LEASE;
        let outages = assignment.outages(store.now());
        if !outages.is_some_and(|all| all.iter().all(is_long_past)) {
            return Ok(());
        }
        let revoking = store.change_lease(partition, lease, LeaseChange::Revoke);
        if revoking.await?.is_some() {
            return Ok(());
        }

        let drop_lease = |attendance: &mut Attendance, game: &Snapshot| {
            let silent_since = game.now.earlier_by(SILENCE_BEFORE_LAPSE);
            attendance.drop_lease(lease, silent_since, game.now);
        };
        let some_games = || store.games_under(partition, lease, None, GAMES_AT_ONCE);
        while let games = some_games().await?
            && !games.is_empty()
        {
            let edit = |entry| attendances.edit(entry, (lease, LeaseUse::Lapsed), None, drop_lease);
            for edited in join_all(games.iter().map(edit)).await {
                edited?;
            }
        }
        Ok(store.ack(&assignment.job, None).await?)
    }
}
