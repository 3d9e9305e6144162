//! Lets callers that arrive together share one request. It has no task of its own: the first caller
//! of each batch sends it.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

/// It bounds how long one request keeps its server from other clients.
const LARGEST_BATCH: usize = 64;

type Pending<Item, Answer> = (Item, oneshot::Sender<Answer>);

pub(crate) struct Batches<Item, Answer> {
    /// It has one [`SendGuard`] for each batch that it fills or begins.
    pending: Mutex<VecDeque<Pending<Item, Answer>>>,
    in_flight: Semaphore,
    gathering_time: Duration,
}

impl<Item, Answer> Batches<Item, Answer> {
    /// While `most_in_flight` batches are unanswered, the next one grows. With no `gathering_time`, a caller
    /// who comes alone waits for nobody.
    pub fn new(most_in_flight: usize, gathering_time: Duration) -> Self {
        Batches {
            pending: Mutex::default(),
            in_flight: Semaphore::new(most_in_flight),
            gathering_time,
        }
    }

    /// `send` is called if this caller is a batch's first. It answers each item, in order. `None` if the
    /// batch's first caller has given up.
    pub async fn submit<Sent: Future<Output = Vec<Answer>>>(
        &self,
        item: Item,
        send: impl FnOnce(Vec<Item>) -> Sent,
    ) -> Option<Answer> {
        let (sender, answer) = oneshot::channel();
        if let Some(guard) = self.enqueue((item, sender)) {
            // The other calls that are ready to run get to join.
            tokio::task::yield_now().await;
            let _permit = self.in_flight.acquire().await;
            if !self.gathering_time.is_zero() {
                tokio::time::sleep(self.gathering_time).await;
            }
            let (items, senders): (Vec<_>, Vec<_>) = guard.take_batch().into_iter().unzip();
            // Boxed, since most callers never send.
            let answers = Box::pin(send(items)).await;
            for (sender, answer) in senders.into_iter().zip(answers) {
                let _ = sender.send(answer);
            }
        }
        answer.await.ok()
    }

    fn enqueue(&self, entry: Pending<Item, Answer>) -> Option<SendGuard<'_, Item, Answer>> {
        let mut pending = self.pending.lock();
        let begins_batch = pending.len().is_multiple_of(LARGEST_BATCH);
        pending.push_back(entry);
        begins_batch.then(|| SendGuard(Some(self)))
    }

    fn take_batch(&self) -> Vec<Pending<Item, Answer>> {
        let mut pending = self.pending.lock();
        let size = pending.len().min(LARGEST_BATCH);
        pending.drain(..size).collect()
    }
}

/// To send one batch. If it is dropped instead, that batch fails.
struct SendGuard<'a, Item, Answer>(Option<&'a Batches<Item, Answer>>);

impl<Item, Answer> SendGuard<'_, Item, Answer> {
    fn take_batch(mut self) -> Vec<Pending<Item, Answer>> {
        self.0.take().map(Batches::take_batch).unwrap_or_default()
    }
}

impl<Item, Answer> Drop for SendGuard<'_, Item, Answer> {
    fn drop(&mut self) {
        drop(self.0.map(Batches::take_batch));
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    async fn double(
        batches: &Batches<u32, u32>,
        item: u32,
        sizes: &Mutex<Vec<usize>>,
    ) -> Option<u32> {
        let send = async |items: Vec<u32>| {
            sizes.lock().push(items.len());
            items.iter().map(|item| 2 * item).collect()
        };
        batches.submit(item, send).await
    }

    #[tokio::test]
    async fn callers_that_come_together_share_a_call_and_get_their_own_answers() {
        let (batches, sizes) = (Batches::new(1, Duration::ZERO), Mutex::default());
        let answers = join_all((0..150).map(|item| double(&batches, item, &sizes))).await;
        assert!(answers.into_iter().eq((0..150).map(|item| Some(2 * item))));
        assert_eq!(*sizes.lock(), [64, 64, 22]);
    }

    #[tokio::test]
    async fn a_first_caller_who_gives_up_fails_that_batch_and_no_later_one() {
        let (batches, sizes) = (Batches::new(1, Duration::ZERO), Mutex::default());
        let mut calls = [1, 2].map(|item| Box::pin(double(&batches, item, &sizes)));
        for call in &mut calls {
            assert_eq!(call.now_or_never(), None);
        }
        let [first, second] = calls;
        drop(first);
        assert_eq!(second.await, None);
        assert_eq!(double(&batches, 3, &sizes).await, Some(6));
        assert_eq!(*sizes.lock(), [1]);
    }
}
