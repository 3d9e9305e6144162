//! Lets bulk work through in small rounds. Between two rounds the replica does all else that is ready,
//! so a move waits for one round, however much reading there is.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::timeout;

use super::work::Work;

/// For each thread. It takes about half a millisecond.
const WORK_A_ROUND: usize = 512;
/// Work that takes longer is waiting for something else, such as a sick shard or a slow reader.
const LONGEST_ROUND: Duration = Duration::from_millis(2);

/// Bursts, reads and streams wait apart, so that none holds up another.
#[derive(Clone, Copy)]
pub(crate) enum Traffic {
    /// The calls of a player who has many in flight.
    Bursts,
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
    /// Of bursts, reads and streams. The limits on calls and streams bound them.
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

    fn add_waiter(&self, traffic: Traffic, waiter: Waiter) {
        let [bursts, reads, streams] = &mut *self.waiters.lock();
        match traffic {
            Traffic::Bursts => bursts.push_back(waiter),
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
        let mut kinds = (0..3).cycle();
        loop {
            while !self.has_waiters() {
                self.arrival.notified().await;
            }
            let (round, mut end_of_round) = mpsc::channel(1);
            let mut granted = 0;
            while granted < work_a_round
                && let Some((work, waiter)) = self.next_waiter(&mut kinds)
            {
                let _round = Some(round.clone());
                if waiter.send(Pass { _round }).is_ok() {
                    granted += work.0;
                }
            }
            drop(round);
            let _ = timeout(LONGEST_ROUND, end_of_round.recv()).await;
            tokio::task::yield_now().await;
        }
    }

    fn next_waiter(&self, kinds: &mut impl Iterator<Item = usize>) -> Option<Waiter> {
        let mut waiters = self.waiters.lock();
        kinds.take(3).find_map(|kind| waiters[kind].pop_front())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_call_gets_past_waiting_streams_and_passes_that_are_kept_hold_up_one_round() {
        let (lane, start) = (Arc::new(Lane::default()), Instant::now());
        tokio::spawn(lane.clone().run());
        let enter = async |traffic| {
            let pass = lane.enter(traffic, Work(WORK_A_ROUND / 2)).await;
            (start.elapsed().div_duration_f32(LONGEST_ROUND), pass)
        };
        let mut traffic = vec![Traffic::Streams; 5];
        traffic.push(Traffic::Reads);
        let entered = join_all(traffic.into_iter().map(enter)).await;
        let rounds = Vec::from_iter(entered.iter().map(|(round, _)| *round as u8));
        assert_eq!(rounds, [0, 1, 1, 2, 2, 0]);
    }
}
