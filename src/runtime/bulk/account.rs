//! What a player's work has cost. It is charged as it is done, and time pays it off.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::work::Work;

/// A player may owe the work of this much time.
const CREDIT: Duration = Duration::from_secs(10);
/// Less, so that a player's streams leave some for their calls.
const STREAMS_CREDIT: Duration = Duration::from_secs(5);
/// Catching up with their own games is never refused, and can cost a player more than that.
const MOST_OWED: Duration = Duration::from_secs(60);
/// A stream that was silent for much longer would be taken for dead.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Account(Option<Arc<Debt>>);

struct Debt {
    calls_a_second: NonZeroU32,
    paid_off: Mutex<Instant>,
}

impl Account {
    /// For callers with a role, and the service itself.
    pub const UNLIMITED: &Account = &Account(None);

    pub fn new(calls_a_second: NonZeroU32) -> Account {
        Account(Some(Arc::new(Debt {
            calls_a_second,
            paid_off: Mutex::new(Instant::now()),
        })))
    }

    pub fn charge(&self, work: Work) {
        if let Some(debt) = &self.0 {
            let mut paid_off = debt.paid_off.lock();
            let owed = (*paid_off - Instant::now()) + debt.time_to_pay(work);
            *paid_off = Instant::now() + owed.min(MOST_OWED);
        }
    }

    /// If there is no credit for it, this gives the wait until there is.
    pub fn charge_call(&self) -> Result<(), Duration> {
        let Some(debt) = &self.0 else { return Ok(()) };
        let wait = (self.owed() + debt.time_to_pay(Work::CALL)).saturating_sub(CREDIT);
        if !wait.is_zero() {
            return Err(wait);
        }
        self.charge(Work::CALL);
        Ok(())
    }

    pub fn has_credit(&self) -> bool {
        self.owed() < STREAMS_CREDIT
    }

    /// A stream is slowed where a call would be refused.
    pub(super) async fn await_credit(&self) {
        let wait = self.owed().saturating_sub(STREAMS_CREDIT);
        if !wait.is_zero() {
            sleep(wait.min(LONGEST_WAIT)).await;
        }
    }

    /// The time until all is paid off.
    pub fn owed(&self) -> Duration {
        let owed = |debt: &Arc<Debt>| *debt.paid_off.lock() - Instant::now();
        self.0.as_ref().map_or(Duration::ZERO, owed)
    }
}

impl Debt {
    fn time_to_pay(&self, work: Work) -> Duration {
        let calls = work.0 as f64 / Work::CALL.0 as f64;
        Duration::from_secs_f64(calls / f64::from(self.calls_a_second.get()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn calls_come_in_a_burst_of_ten_seconds_and_work_past_it_is_waited_off() {
        let account = Account::new(NonZeroU32::new(2).unwrap());
        let burst = std::iter::from_fn(|| account.charge_call().ok());
        assert_eq!(burst.take(100).count(), 20);
        account.charge(Work::events(4 * 64));
        let wait = account.charge_call().unwrap_err();
        assert_eq!(wait, Duration::from_millis(2500));
        sleep(wait).await;
        assert_eq!(account.charge_call(), Ok(()));
        account.await_credit().await;
        assert_eq!(account.owed(), STREAMS_CREDIT);
    }
}
