//! Hands the news that attendance has posted to push gateways.

mod fetcher;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use self::fetcher::Fetcher;
use super::presence::Attendances;
use super::reader::Reader;
use super::streams::{Hub, Streams};
use super::{Failure, Snapshot, traced};
use crate::metrics::Metrics;
use crate::store::{Backlog, NotificationId, Store};
use crate::table::Notification;

const NOTIFICATIONS_A_MESSAGE: usize = 100;
/// After that it may no longer be true, and is left to come round again.
const LONGEST_WAIT_FOR_READER: Duration = Duration::from_secs(5);

pub(crate) struct DueNotification {
    pub id: NotificationId,
    pub notification: Notification,
    pub game: Snapshot,
    judged: Instant,
}

pub(crate) struct Notifications {
    store: Arc<dyn Store>,
    reader: Reader,
    attendances: Arc<Attendances>,
    hub: Arc<Hub>,
    metrics: Arc<Metrics>,
    heartbeat: Duration,
}

impl Notifications {
    pub(super) fn new(streams: &Streams, metrics: Arc<Metrics>) -> Arc<Notifications> {
        Arc::new(Notifications {
            store: streams.store.clone(),
            reader: streams.reader.clone(),
            attendances: streams.attendances.clone(),
            hub: streams.hub.clone(),
            heartbeat: streams.heartbeat,
            metrics,
        })
    }

    /// Each partition has a courier of its own, so that a sick shard holds up only its own news.
    pub fn open(self: &Arc<Self>, max_unacked: usize) -> Inbox {
        let room = Arc::new(Semaphore::new(max_unacked));
        let (sender, received) = mpsc::channel(max_unacked);
        let fetcher =
            |partition| Fetcher::new(self.clone(), partition, room.clone(), sender.clone()).run();
        Inbox {
            notifications: self.clone(),
            received,
            _fetchers: (0..self.store.partitions()).map(fetcher).collect(),
        }
    }

    pub async fn ack(&self, ids: Vec<NotificationId>) -> Result<(), Failure> {
        let mut by_partition: BTreeMap<usize, Vec<NotificationId>> = BTreeMap::new();
        for id in ids {
            let partition = self.store.partition_of(&id.game);
            by_partition.entry(partition).or_default().push(id);
        }
        let drops = by_partition
            .iter()
            .map(|(&partition, ids)| self.store.drop_news(partition, ids));
        // All are tried, so that one sick shard does not bring back the others' news.
        let dropped = traced("ack", join_all(drops)).await;
        Ok(dropped.into_iter().collect::<Result<_, _>>()?)
    }

    pub async fn backlog(&self) -> Result<Backlog, Failure> {
        let partitions = 0..self.store.partitions();
        let backlogs = try_join_all(partitions.map(|partition| self.store.news_backlog(partition)));
        let add = |sum: Backlog, each: Backlog| Backlog {
            size: sum.size + each.size,
            longest_wait: sum.longest_wait.max(each.longest_wait),
        };
        Ok(backlogs.await?.into_iter().fold(Backlog::default(), add))
    }
}

/// One gateway's stream.
pub(crate) struct Inbox {
    notifications: Arc<Notifications>,
    received: mpsc::Receiver<DueNotification>,
    _fetchers: JoinSet<()>,
}

impl Inbox {
    /// The next notifications, or none for a heartbeat.
    pub async fn next(&mut self) -> Vec<DueNotification> {
        let Notifications {
            heartbeat, metrics, ..
        } = &*self.notifications;
        let (heartbeat, mut batch) = (Instant::now() + *heartbeat, Vec::new());
        while batch.is_empty() {
            let receive = self.received.recv_many(&mut batch, NOTIFICATIONS_A_MESSAGE);
            if !matches!(timeout_at(heartbeat, receive).await, Ok(1..)) {
                break;
            }
            batch.retain(|notification| notification.judged.elapsed() < LONGEST_WAIT_FOR_READER);
        }
        for notification in &batch {
            metrics.notification_sent(notification.id.key.reason.name());
        }
        batch
    }
}
