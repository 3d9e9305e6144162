//! Takes one partition's news for one stream, and checks each piece against its game.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{Instant, timeout_at};

use super::{DueNotification, Notifications};
use crate::retry;
use crate::runtime::jobs::report_unreadable;
use crate::runtime::streams::Listening;
use crate::runtime::{Failure, Snapshot};
use crate::store::{NotificationId, REDELIVERY, Topic};
use crate::table::{Attendance, Notification, Reason};
use crate::vocabulary::stored::Unreadable;

const NEWS_A_CLAIM: usize = 32;
/// In case a notice is lost.
const LONGEST_REST: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Fetcher {
    notifications: Arc<Notifications>,
    partition: usize,
    listening: Listening,
    /// The stream's `max_unacked`, which all its couriers share.
    room: Arc<Semaphore>,
    inbox: mpsc::Sender<DueNotification>,
    /// Oldest first.
    unacked: Vec<Unacked>,
}

struct Unacked {
    id: NotificationId,
    expiry: Instant,
    _room: OwnedSemaphorePermit,
}

#[expect(clippy::large_enum_variant, reason = "most notifications are true")]
enum Finding {
    True(Notification, Snapshot),
    /// It will never be true again.
    Outdated,
    /// It is left to come round again, unless it has been withdrawn.
    Unsettled,
}

impl Fetcher {
    pub fn new(
        notifications: Arc<Notifications>,
        partition: usize,
        room: Arc<Semaphore>,
        inbox: mpsc::Sender<DueNotification>,
    ) -> Fetcher {
        Fetcher {
            listening: notifications.hub.listen(Topic::Notification(partition)),
            unacked: Vec::new(),
            notifications,
            partition,
            room,
            inbox,
        }
    }

    pub async fn run(mut self) {
        loop {
            if self.make_round().await.is_err() {
                retry::pause(RETRY_PAUSE).await;
            }
        }
    }

    async fn make_round(&mut self) -> Result<(), Failure> {
        self.listening.view.mark_unchanged();
        let until_next = self.forget_what_is_settled().await?;
        let is_due = until_next == Some(Duration::ZERO);
        let rest = until_next
            .filter(|_| !is_due)
            .map_or(LONGEST_REST, |wait| wait.min(LONGEST_REST));
        let wake = Instant::now() + rest;
        let wake = self
            .unacked
            .first()
            .map_or(wake, |oldest| oldest.expiry.min(wake));
        tokio::select! {
            biased;
            Ok(room) = self.room.clone().acquire_owned(), if is_due => self.deliver(room).await,
            _ = timeout_at(wake, self.listening.view.changed()) => Ok(()),
        }
    }

    /// Gives the wait for the next news.
    async fn forget_what_is_settled(&mut self) -> Result<Option<Duration>, Failure> {
        self.unacked
            .retain(|unacked| Instant::now() < unacked.expiry);
        let ids: Vec<NotificationId> = self
            .unacked
            .iter()
            .map(|unacked| unacked.id.clone())
            .collect();
        let peek = self
            .notifications
            .store
            .peek_news(self.partition, &ids)
            .await;
        // While its shard is away, this partition's news leaves its room to the others'.
        let peek = peek.inspect_err(|_| self.unacked.clear())?;
        let mut are_queued = peek.are_queued.into_iter();
        self.unacked.retain(|_| are_queued.next() == Some(true));
        Ok(peek.until_next)
    }

    async fn deliver(&mut self, room: OwnedSemaphorePermit) -> Result<(), Failure> {
        let more_room = std::iter::from_fn(|| self.room.clone().try_acquire_owned().ok());
        let room: Vec<_> = more_room.take(NEWS_A_CLAIM - 1).chain([room]).collect();
        let Notifications { store, metrics, .. } = &*self.notifications;
        let expiry = Instant::now() + REDELIVERY;
        let ids = store.claim_news(self.partition, room.len()).await?;
        let findings = join_all(ids.iter().map(|id| self.notifications.judge(id))).await;
        let mut outdated = Vec::new();
        for ((id, finding), _room) in ids.into_iter().zip(findings).zip(room) {
            match finding {
                Finding::True(notification, game) => {
                    self.unacked.push(Unacked {
                        id: id.clone(),
                        expiry,
                        _room,
                    });
                    let _ = self
                        .inbox
                        .send(DueNotification {
                            id,
                            notification,
                            game,
                            judged: Instant::now(),
                        })
                        .await;
                }
                Finding::Outdated => outdated.push(id),
                Finding::Unsettled => {}
            }
        }
        if !outdated.is_empty() {
            store.drop_news(self.partition, &outdated).await?;
            metrics.notifications_outdated.inc_by(outdated.len() as u64);
        }
        Ok(())
    }
}

impl Notifications {
    async fn judge(&self, id: &NotificationId) -> Finding {
        match self.try_judge(id).await {
            Ok(finding) => finding,
            Err(Failure::GameNotFound) => Finding::Outdated,
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(&self.metrics, &id.game, error);
                Finding::Outdated
            }
            Err(_) => Finding::Unsettled,
        }
    }

    async fn try_judge(&self, id: &NotificationId) -> Result<Finding, Failure> {
        let (found, attendance) = match self.attendances.load_by_uid(&id.game, id.uid).await? {
            Some(attended) => {
                self.reader.confirm_if_ended(&attended.snapshot).await?;
                (attended.snapshot, attended.attendance)
            }
            None if id.key.reason == Reason::GameEnded => (
                self.reader.archived_by_uid(id.uid).await?,
                Attendance::default(),
            ),
            None => return Ok(Finding::Outdated),
        };
        let true_now = attendance.notifications(found.lineup());
        let seat = found.game.seats().find(|&seat| seat == id.key.seat);
        let has_come =
            seat.is_some_and(|seat| attendance.has_stream(found.lineup().person_in(seat)));
        Ok(
            match true_now
                .into_iter()
                .find(|notification| notification.key == id.key)
            {
                Some(notification) if notification.has_expired(found.now) => Finding::Outdated,
                Some(notification) if notification.due > found.now => Finding::Unsettled,
                Some(notification) => Finding::True(notification, found),
                // The arrival has withdrawn it, and an abrupt departure may post it again.
                None if has_come => Finding::Unsettled,
                None => Finding::Outdated,
            },
        )
    }
}
