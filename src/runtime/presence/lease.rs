//! A replica's lease in one partition. While it lasts, the streams that the replica has noted count.

use std::time::Duration;

use tokio::time::Instant;

use crate::store::{LeaseChange, PRESENCE_LEASE, Store, StoreResult};
use crate::table::{LeaseId, TIME_TO_RETURN};

const RENEWAL_INTERVAL: Duration = Duration::from_secs(2);
/// Streams are ended this long after the last renewal, which leaves their players time to reach
/// another replica before the lease lapses.
pub(super) const TRUSTED_FOR: Duration = PRESENCE_LEASE.saturating_sub(TIME_TO_RETURN);
/// A replica whose lease lapses has been dead or frozen for at least this long.
pub(super) const SILENCE_BEFORE_LAPSE: Duration = PRESENCE_LEASE.saturating_sub(RENEWAL_INTERVAL);

pub(super) struct Lease {
    pub id: LeaseId,
    /// When the last successful renewal was sent.
    pub renewed: Instant,
    /// How many writes under it the store has acknowledged.
    pub writes: u64,
}

impl Lease {
    /// Each has a new name, so whatever an earlier one left behind is cleared when that lapses.
    pub async fn open(store: &dyn Store, partition: usize) -> StoreResult<Lease> {
        let (id, renewed) = (LeaseId(rand::random_range(1..=u64::MAX)), Instant::now());
        store.change_lease(partition, id, LeaseChange::Open).await?;
        Ok(Lease {
            id,
            renewed,
            writes: 0,
        })
    }

    pub fn renewal_time(&self) -> Instant {
        self.renewed + RENEWAL_INTERVAL
    }

    /// False if it has lapsed, or if the store does not have just the writes that it acknowledged.
    pub async fn renew(&mut self, store: &dyn Store, partition: usize) -> StoreResult<bool> {
        let sent = Instant::now();
        let writes = store.change_lease(partition, self.id, LeaseChange::Renew);
        let holds = writes.await? == Some(self.writes);
        if holds {
            self.renewed = sent;
        }
        Ok(holds)
    }
}
