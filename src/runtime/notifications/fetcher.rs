//! Claims one partition's notifications for one stream or pull, and checks each against its game.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::DueNotification;
use crate::retry;
use crate::runtime::bulk::{Traffic, Work};
use crate::runtime::hub::Listening;
use crate::runtime::{Failure, Shared, report_unreadable};
use crate::store::{Claimed, Demand, Job, JobKind, NotificationId, Peek, Topic};
use crate::table::{Attendance, Reason};
use crate::vocabulary::stored::Unreadable;

const MOST_A_CLAIM: usize = 32;
/// How long a claimed notification waits for its acknowledgement.
const REDELIVERY: Duration = Duration::from_secs(30);
/// In case a notice is lost.
const LONGEST_REST: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// A pull that has found nothing true gives this, since an empty answer would mean that nothing is due.
const STILL_DUE: Failure = Failure::TooMany("outdated notifications for one pull; pull again");

pub(super) struct Fetcher {
    shared: Arc<Shared>,
    partition: usize,
    listening: Listening<()>,
    /// All fetchers of a stream or pull share it.
    room: Arc<Semaphore>,
    recipient: Recipient,
    inbox: mpsc::Sender<DueNotification>,
    /// Oldest first.
    unacked: Vec<Unacked>,
}

#[derive(Clone, Copy)]
pub(super) enum Recipient {
    /// It gets its room back as notifications are acknowledged.
    Stream,
    /// It uses its room once.
    Pull,
}

struct Unacked {
    job: Job,
    expiry: Instant,
    _room: OwnedSemaphorePermit,
}

enum Finding {
    True(DueNotification),
    /// It will never be true again.
    Outdated,
    /// It is left to come round again, unless it has been withdrawn.
    Unsettled,
}

impl Fetcher {
    pub fn new(
        shared: Arc<Shared>,
        partition: usize,
        room: Arc<Semaphore>,
        recipient: Recipient,
        inbox: mpsc::Sender<DueNotification>,
    ) -> Fetcher {
        Fetcher {
            listening: shared
                .hub
                .listen_for_wake_ups(Topic::Notifications(partition)),
            unacked: Vec::new(),
            shared,
            partition,
            room,
            recipient,
            inbox,
        }
    }

    /// After `closing`, it ends as soon as nothing is due, the room is closed or the store fails.
    pub async fn run_until(mut self, closing: CancellationToken) -> Result<(), Failure> {
        loop {
            match self.make_round(&closing).await {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return Ok(()),
                Err(failure) => {
                    let pause = closing.run_until_cancelled(retry::pause(RETRY_PAUSE));
                    pause.await.ok_or(failure)?;
                }
            }
        }
    }

    async fn make_round(
        &mut self,
        closing: &CancellationToken,
    ) -> Result<ControlFlow<()>, Failure> {
        self.listening.view.mark_unchanged();
        // While its shard is away, this partition leaves its room to the others.
        let settled = self.forget_what_is_settled().await;
        settled.inspect_err(|_| self.unacked.clear())?;
        let until_next = self.claim(0).await?.map(|it| it.until_next);
        let is_due = until_next == Some(Duration::ZERO);
        let rest = until_next.filter(|_| !is_due).unwrap_or(LONGEST_REST);
        let mut wake = Instant::now() + rest.min(LONGEST_REST);
        if let Some(oldest) = self.unacked.first() {
            wake = wake.min(oldest.expiry);
        }
        tokio::select! {
            biased;
            room = self.room.clone().acquire_owned(), if is_due => {
                self.deliver(room.map_err(|_closed| STILL_DUE)?).await?;
            }
            () = closing.cancelled(), if !is_due => return Ok(ControlFlow::Break(())),
            _ = timeout_at(wake, self.listening.view.changed()) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    async fn claim(&self, limit: usize) -> Result<Option<Claimed>, Failure> {
        let (queue, lease) = (JobKind::Notification.queue(), REDELIVERY);
        let demand = [Demand {
            queue,
            limit,
            lease,
        }];
        let mut claimed = self.shared.store.claim(self.partition, &demand).await?;
        Ok(claimed.pop())
    }

    async fn forget_what_is_settled(&mut self) -> Result<(), Failure> {
        self.unacked.retain(|it| Instant::now() < it.expiry);
        if self.unacked.is_empty() {
            return Ok(());
        }
        let items = Vec::from_iter(self.unacked.iter().map(|it| it.job.item.clone()));
        let (queue, among) = (JobKind::Notification.queue(), Peek::Among(&items));
        let queued = self.shared.store.peek(self.partition, queue, among).await?;
        self.unacked
            .retain(|it| queued.iter().any(|(job, _)| *job == it.job));
        Ok(())
    }

    async fn deliver(&mut self, room: OwnedSemaphorePermit) -> Result<(), Failure> {
        let more_room = std::iter::from_fn(|| self.room.clone().try_acquire_owned().ok());
        let room: Vec<_> = more_room.take(MOST_A_CLAIM - 1).chain([room]).collect();
        let expiry = Instant::now() + REDELIVERY;
        let claimed = self.claim(room.len()).await?;
        let jobs = claimed.map(|claimed| claimed.jobs).unwrap_or_default();
        let judged = join_all(jobs.iter().map(|job| self.judge_or_drop(job))).await;
        for ((job, due), room) in jobs.into_iter().zip(judged).zip(room) {
            if let Some(due) = due {
                match self.recipient {
                    Recipient::Stream => self.unacked.push(Unacked {
                        job,
                        expiry,
                        _room: room,
                    }),
                    Recipient::Pull => room.forget(),
                }
                let _ = self.inbox.send(due).await;
            }
        }
        Ok(())
    }

    /// `None` unless it is true. After a failure it comes round again.
    async fn judge_or_drop(&self, job: &Job) -> Option<DueNotification> {
        let Shared {
            store,
            metrics,
            lane,
            ..
        } = &*self.shared;
        let _pass = lane.enter(Traffic::Play, Work::MESSAGE).await;
        let id: NotificationId = store.item_of(job).await.ok()??;
        match self.judge(&id).await {
            Ok(Finding::True(due)) => return Some(due),
            Ok(Finding::Outdated) | Err(Failure::GameNotFound) => {}
            Err(Failure::Unreadable(error @ Unreadable::Corrupt(_))) => {
                report_unreadable(metrics, &id.game, error);
            }
            Ok(Finding::Unsettled) | Err(_) => return None,
        }
        store.ack(job, None).await.ok()?;
        metrics.notifications_outdated.inc();
        None
    }

    async fn judge(&self, id: &NotificationId) -> Result<Finding, Failure> {
        let (attendances, reader) = (&self.shared.attendances, &self.shared.reader);
        let (found, attendance) = match attendances.load_by_uid(&id.game, id.uid).await? {
            Some(attended) => {
                reader.clear_to_show(&attended.snapshot).await?;
                (attended.snapshot, attended.attendance)
            }
            None if id.key.reason == Reason::GameEnded => {
                (reader.archived_by_uid(id.uid).await?, Attendance::default())
            }
            None => return Ok(Finding::Outdated),
        };
        let true_now = attendance.notifications(found.lineup());
        let queued = true_now.into_iter().find(|it| it.key == id.key);
        let seat = found.game.seats().find(|&seat| seat == id.key.seat);
        let has_come =
            seat.is_some_and(|seat| attendance.has_stream(found.lineup().person_in(seat)));
        Ok(match queued {
            Some(notification) if notification.has_expired(found.now) => Finding::Outdated,
            Some(notification) if notification.due > found.now => Finding::Unsettled,
            Some(notification) => Finding::True(DueNotification {
                id: id.clone(),
                notification,
                game: found,
                judged: Instant::now(),
            }),
            // The arrival has withdrawn it, and an abrupt departure may post it again.
            None if has_come => Finding::Unsettled,
            None => Finding::Outdated,
        })
    }
}
