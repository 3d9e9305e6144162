//! What nearly every part of a replica needs.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::watch;

use super::archive::Attachment;
use super::bulk::Lane;
use super::hub::Hub;
use super::jobs::{StuckWork, SweepSchedule};
use super::maintenance::KnownMaintenance;
use super::presence::Attendances;
use super::reader::Reader;
use super::recent::Recent;
use super::tasks::Tasks;
use crate::metrics::Metrics;
use crate::store::{JobKind, Store};
use crate::table::Pace;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub pace: Pace,
    pub retention: Duration,
    /// How long after its end an archived game's id stays taken, if that is longer.
    pub id_retention: Option<Duration>,
    pub result_retention: Duration,
    pub heartbeat: Duration,
    pub bot_threads: usize,
    pub analysis_threads: usize,
    pub review_threads: usize,
    pub most_followed_games: usize,
}

pub(crate) struct Shared {
    pub reader: Reader,
    pub attendances: Attendances,
    pub lane: Arc<Lane>,
    pub tasks: Tasks,
    pub metrics: Arc<Metrics>,
    /// Whether the store takes writes.
    pub is_ready: watch::Sender<bool>,
    pub(super) settings: Settings,
    pub(super) store: Arc<dyn Store>,
    pub(super) attachment: Arc<Attachment>,
    pub(super) hub: Arc<Hub>,
    pub(super) maintenance: KnownMaintenance,
    pub(super) recent: Recent,
    pub(super) schedule: Arc<SweepSchedule>,
    pub(super) stuck_work: StuckWork,
}

impl Shared {
    /// Brings up to date the metrics that are read from the store. While that is away, they stay as they are.
    pub async fn measure_backlogs(&self) {
        let (store, metrics) = (&self.store, &self.metrics);
        let (counts, notifications, held) = tokio::join!(
            join_all((0..store.partitions()).map(|it| store.count_running(it))),
            store.whole_backlog(JobKind::Notification),
            store.whole_backlog(JobKind::Archiving)
        );
        if let Some(count) = counts.into_iter().flatten().reduce(|sum, each| sum + each) {
            metrics.running_games.set(count.cast_signed());
        }
        if let Some(backlog) = notifications {
            let longest_wait = backlog.longest_wait.as_secs().cast_signed();
            metrics.notification_backlog.set(backlog.size.cast_signed());
            metrics.notification_wait_seconds.set(longest_wait);
        }
        if let Some(backlog) = held {
            metrics.archive_backlog.set(backlog.size.cast_signed());
        }
    }
}
