//! Lets bulk work through in small rounds. Between two rounds the replica does all else that is ready,
//! so a move waits for two rounds, however much reading there is.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::timeout;

use super::account::Account;
use super::work::Work;

/// For each thread. It takes about half a millisecond.
const WORK_A_ROUND: usize = 512;
/// So that the replica is not idle while one waits for the store.
const ROUNDS_AT_ONCE: usize = 2;
/// Work that takes longer is waiting for something else, such as a sick shard or a slow reader.
const LONGEST_ROUND: Duration = Duration::from_millis(2);

/// Play, reads and streams wait apart, and get equal shares of the lane.
#[derive(Clone, Copy)]
pub(crate) enum Traffic {
    /// Notifications, a player who catches up with their game, and one who has many calls in flight.
    Play,
    Reads,
    /// The further steps of a read. They go first, so that few reads hold memory at once.
    ReadsUnderWay,
    Streams,
}

/// Its round lasts until it is dropped.
pub(crate) struct Pass {
    _round: Option<mpsc::Sender<Infallible>>,
}

type Waiter = (Work, oneshot::Sender<Pass>);

#[derive(Default)]
pub(crate) struct Lane {
    /// Of play, reads and streams. The limits on calls and streams bound them.
    waiters: Mutex<[VecDeque<Waiter>; 3]>,
    arrival: Notify,
}

impl Lane {
    pub async fn enter(&self, traffic: Traffic, work: Work) -> Pass {
        let (sender, pass) = oneshot::channel();
        self.add_waiter(traffic, (work, sender));
        self.arrival.notify_one();
        pass.await.unwrap_or(Pass { _round: None })
    }

    /// A stream first waits until its player has credit.
    pub async fn enter_as_stream(&self, account: &Account, work: Work) -> Pass {
        account.await_credit().await;
        self.enter(Traffic::Streams, work).await
    }

    fn add_waiter(&self, traffic: Traffic, waiter: Waiter) {
        let [play, reads, streams] = &mut *self.waiters.lock();
        match traffic {
            Traffic::Play => play.push_back(waiter),
            Traffic::Reads => reads.push_back(waiter),
            Traffic::ReadsUnderWay => reads.push_front(waiter),
            Traffic::Streams => streams.push_back(waiter),
        }
    }

    pub fn has_waiters(&self) -> bool {
        self.waiters.lock().iter().any(|kind| !kind.is_empty())
    }

    pub(in crate::runtime) async fn run(self: Arc<Self>) {
        let work_a_round = WORK_A_ROUND * Handle::current().metrics().num_workers();
        let (mut rounds, mut leads) = (FuturesUnordered::new(), [0; 3]);
        loop {
            while !self.has_waiters() {
                self.arrival.notified().await;
            }
            let (round, mut end_of_round) = mpsc::channel(1);
            let mut granted = 0;
            while granted < work_a_round
                && let Some((work, waiter)) = self.next_waiter(&mut leads)
            {
                let _round = Some(round.clone());
                if waiter.send(Pass { _round }).is_ok() {
                    granted += work.0;
                }
            }
            drop(round);
            rounds.push(timeout(
                LONGEST_ROUND,
                async move { end_of_round.recv().await },
            ));
            if rounds.len() == ROUNDS_AT_ONCE {
                rounds.next().await;
            }
            tokio::task::yield_now().await;
        }
    }

    /// Of the kind that has had least. `leads` is how much more each has had than that one.
    fn next_waiter(&self, leads: &mut [usize; 3]) -> Option<Waiter> {
        let mut waiters = self.waiters.lock();
        let waiting = (0..leads.len()).filter(|&kind| !waiters[kind].is_empty());
        let kind = waiting.min_by_key(|&kind| leads[kind])?;
        let (work, waiter) = waiters[kind].pop_front()?;
        let least = leads[kind];
        *leads = leads.map(|lead| lead.saturating_sub(least));
        leads[kind] += work.0;
        Some((work, waiter))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_call_gets_past_waiting_streams_and_passes_that_are_kept_hold_up_little() {
        let (lane, start) = (Arc::new(Lane::default()), Instant::now());
        tokio::spawn(lane.clone().run());
        let enter = async |traffic| {
            let pass = lane.enter(traffic, Work(WORK_A_ROUND)).await;
            (start.elapsed().div_duration_f32(LONGEST_ROUND), pass)
        };
        let mut traffic = vec![Traffic::Streams; 5];
        traffic.push(Traffic::Reads);
        let entered = join_all(traffic.into_iter().map(enter)).await;
        let rounds = Vec::from_iter(entered.iter().map(|(round, _)| *round as u8));
        assert_eq!(rounds, [0, 1, 1, 2, 2, 0]);
    }
}
