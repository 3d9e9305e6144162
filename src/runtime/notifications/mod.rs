//! Hands queued notifications to push gateways. Their streams and pulls claim them, and not the sweep.

mod fetcher;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use self::fetcher::{Fetcher, Recipient};
use super::{Failure, PullWait, Shared, Snapshot, traced};
use crate::store::{JobKind, NotificationId, QueueChange, QueueEdit};
use crate::table::Notification;

const NOTIFICATIONS_A_MESSAGE: usize = 100;
/// After that it may no longer be true, and is left to come round again.
const LONGEST_WAIT_FOR_READER: Duration = Duration::from_secs(5);
/// After its wait, a pull claims for this long, and then gives its slowest partition as long again.
const CLOSING_STEP: Duration = Duration::from_secs(1);

pub(crate) struct DueNotification {
    pub id: NotificationId,
    pub notification: Notification,
    pub game: Snapshot,
    judged: Instant,
}

pub(crate) struct Notifications(pub(super) Arc<Shared>);

impl Notifications {
    pub fn open(&self, max_unacked: usize) -> Inbox {
        self.inbox(max_unacked, Recipient::Stream)
    }

    /// Each partition has a fetcher of its own, so that a sick shard holds up only its own notifications.
    fn inbox(&self, most: usize, recipient: Recipient) -> Inbox {
        let closing = CancellationToken::new();
        let room = Arc::new(Semaphore::new(most));
        let (sender, received) = mpsc::channel(most);
        let fetch = |partition| {
            let fetcher = Fetcher::new(
                self.0.clone(),
                partition,
                room.clone(),
                recipient,
                sender.clone(),
            );
            fetcher.run_until(closing.clone())
        };
        Inbox {
            shared: self.0.clone(),
            received,
            fetchers: (0..self.0.store.partitions()).map(fetch).collect(),
            room,
            closing,
        }
    }

    pub async fn pull(&self, most: usize, wait: PullWait) -> Result<Vec<DueNotification>, Failure> {
        let (mut inbox, mut batch) = (self.inbox(most, Recipient::Pull), Vec::new());
        tokio::select! {
            _ = inbox.received.recv_many(&mut batch, most) => {}
            () = wait.end() => {}
        }
        inbox.closing.cancel();
        let mut ended = timeout(CLOSING_STEP, inbox.gather(&mut batch, most)).await;
        if ended.is_err() {
            // No claim begins after this, and those under way get time to end.
            inbox.room.close();
            ended = timeout(CLOSING_STEP, inbox.gather(&mut batch, most)).await;
        }
        if batch.is_empty() {
            ended.unwrap_or(Err(Failure::SLOW_QUEUES))?;
        }
        inbox.count_as_sent(&batch);
        Ok(batch)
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

/// One gateway's stream or pull.
pub(crate) struct Inbox {
    shared: Arc<Shared>,
    received: mpsc::Receiver<DueNotification>,
    fetchers: JoinSet<Result<(), Failure>>,
    room: Arc<Semaphore>,
    closing: CancellationToken,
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
        self.count_as_sent(&batch);
        batch
    }

    /// Adds all that the fetchers deliver until they have ended. It would otherwise wait to come round again.
    async fn gather(
        &mut self,
        batch: &mut Vec<DueNotification>,
        most: usize,
    ) -> Result<(), Failure> {
        while batch.len() < most {
            let Some(notification) = self.received.recv().await else {
                let endings = std::mem::take(&mut self.fetchers).join_all().await;
                return endings.into_iter().collect();
            };
            batch.push(notification);
        }
        Ok(())
    }

    fn count_as_sent(&self, batch: &[DueNotification]) {
        for notification in batch {
            let reason = notification.id.key.reason.name();
            self.shared.metrics.notification_sent(reason);
        }
    }
}
