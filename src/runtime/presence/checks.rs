//! The sweep's work on attendance: absence limits, news that has fallen due, and replicas that died.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::time::Instant;

use super::attendances::{ATTEMPTS, Attendances};
use super::lease::SILENCE_BEFORE_LAPSE;
use crate::runtime::Failure;
use crate::runtime::games::Games;
use crate::runtime::tasks::{BoundedTasks, Tasks};
use crate::store::{Guest, Noted, Store};
use crate::table::{GameId, LeaseId, Outage};

/// In each partition.
const HOSTS_AT_ONCE: usize = 8;
const GUESTS_AT_ONCE: usize = 32;

pub(in crate::runtime) struct Checks {
    store: Arc<dyn Store>,
    attendances: Arc<Attendances>,
    games: Arc<Games>,
    /// One for each partition.
    releases: Vec<BoundedTasks>,
}

impl Checks {
    pub fn new(
        store: Arc<dyn Store>,
        attendances: Arc<Attendances>,
        games: Arc<Games>,
        tasks: &Tasks,
    ) -> Arc<Checks> {
        let releases = (0..store.partitions()).map(|_| tasks.bounded(HOSTS_AT_ONCE));
        Arc::new(Checks {
            releases: releases.collect(),
            store,
            attendances,
            games,
        })
    }

    /// If it fails, the check's lease brings it back.
    pub async fn check(
        &self,
        id: &GameId,
        outages: &[Outage],
        outages_known_until: Instant,
    ) -> Result<(), Failure> {
        for _ in 0..ATTEMPTS {
            let attended = self.attendances.load(id).await?;
            if Instant::now() > outages_known_until {
                break;
            }
            let game = &attended.snapshot;
            if self.games.set_clock_back(game).await? {
                continue;
            }
            let mut attendance = attended.attendance_to_edit();
            attendance.excuse(game.lineup(), outages, game.now);
            let is_done = if let Some(seat) = attendance.returned_seat(game.lineup()) {
                self.games
                    .hand_back(game, seat, Some(attended.record))
                    .await?
            } else if let Some(leaving) = attendance.overdue(game.lineup(), game.now) {
                self.games
                    .leave(game, leaving, attended.record, outages)
                    .await?
            } else {
                self.attendances
                    .save(&attended, &mut attendance, None)
                    .await?
                    == Noted::Done
            };
            if is_done {
                break;
            }
        }
        Ok(())
    }

    /// Marks the players of a host whose lease has lapsed as gone.
    pub fn release_soon(self: &Arc<Self>, partition: usize, lease: LeaseId) {
        let checks = self.clone();
        self.releases[partition].spawn(async move {
            // The host stays listed until this succeeds, so a later sweep goes on with it.
            let _ = checks.release(partition, lease).await;
        });
    }

    async fn release(&self, partition: usize, lease: LeaseId) -> Result<(), Failure> {
        loop {
            let guests = self.store.guests(partition, lease, GUESTS_AT_ONCE).await?;
            if guests.is_empty() {
                return Ok(self.store.forget_host(partition, lease).await?);
            }
            let releases = guests.iter().map(|entry| {
                self.attendances
                    .edit(entry, (lease, Guest::Released), |attendance, game| {
                        let silent_since = game.now.earlier_by(SILENCE_BEFORE_LAPSE);
                        attendance.drop_lease(lease, silent_since, game.now);
                    })
            });
            for released in join_all(releases).await {
                released?;
            }
        }
    }
}
