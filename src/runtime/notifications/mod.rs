//! Hands queued notifications to push gateways. Their streams claim them, and not the sweep.

mod fetcher;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use self::fetcher::Fetcher;
use super::{Failure, Shared, Snapshot, traced};
use crate::store::{JobKind, NotificationId, QueueChange, QueueEdit};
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

pub(crate) struct Notifications(pub(super) Arc<Shared>);

impl Notifications {
    /// Each partition has a fetcher of its own, so that a sick shard holds up only its own notifications.
    pub fn open(&self, max_unacked: usize) -> Inbox {
        let room = Arc::new(Semaphore::new(max_unacked));
        let (sender, received) = mpsc::channel(max_unacked);
        let fetch =
            |partition| Fetcher::new(self.0.clone(), partition, room.clone(), sender.clone()).run();
        Inbox {
            shared: self.0.clone(),
            received,
            _fetchers: (0..self.0.store.partitions()).map(fetch).collect(),
        }
    }

    pub async fn ack(&self, ids: Vec<NotificationId>) -> Result<(), Failure> {
        let (store, mut by_partition) = (&self.0.store, BTreeMap::<usize, Vec<QueueEdit>>::new());
        for id in ids {
            let edits = by_partition
                .entry(store.partition_of(&id.game))
                .or_default();
            edits.push(JobKind::Notification.queue().edit(&id, QueueChange::Remove));
        }
        let acks = by_partition.iter();
        let acks = acks.map(|(&partition, edits)| store.edit_queues(partition, edits, None));
        // All are tried, so that one sick shard does not bring back the others' notifications.
        let acked = traced("ack", join_all(acks)).await;
        Ok(acked.into_iter().collect::<Result<_, _>>()?)
    }
}

/// One gateway's stream.
pub(crate) struct Inbox {
    shared: Arc<Shared>,
    received: mpsc::Receiver<DueNotification>,
    _fetchers: JoinSet<()>,
}

impl Inbox {
    /// The next notifications, or none for a heartbeat.
    pub async fn next(&mut self) -> Vec<DueNotification> {
        let (heartbeat, mut batch) = (Instant::now() + self.shared.settings.heartbeat, Vec::new());
        while batch.is_empty() {
            let receive = self.received.recv_many(&mut batch, NOTIFICATIONS_A_MESSAGE);
            if !matches!(timeout_at(heartbeat, receive).await, Ok(1..)) {
                break;
            }
            batch.retain(|notification| notification.judged.elapsed() < LONGEST_WAIT_FOR_READER);
        }
        for notification in &batch {
            self.shared
                .metrics
                .notification_sent(notification.id.key.reason.name());
        }
        batch
    }
}
