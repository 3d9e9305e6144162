use std::time::Duration;

use async_trait::async_trait;

use super::MemoryStore;
use crate::store::pulse::{JOINABLE_GAP, LONGEST_SHIFT_WAIT, OUTAGES_KEPT, unrecorded_outage};
use crate::store::{Beat, GameRecords, Pulses, StoreResult, Visit};
use crate::table::{Outage, Time};

#[derive(Default)]
pub(super) struct Pulse {
    last: Option<Time>,
    /// The end of its latest gap.
    resumed: Time,
    last_shift: Time,
    outages: Vec<Outage>,
}

impl Pulse {
    pub fn has_gap_since(&self, since: Time, now: Time) -> bool {
        self.resumed > since || unrecorded_outage(self.last, now).is_some()
    }

    /// Gives the wait for the shift.
    fn book_shift(&mut self, visit: Visit, now: Time) -> Option<Duration> {
        let wait = match visit {
            Visit::Shift(length) => self.last_shift.since(now) + length,
            Visit::FirstShift(length) => length,
            Visit::Extra => return None,
        };
        self.last_shift = now + wait.min(LONGEST_SHIFT_WAIT);
        Some(self.last_shift.since(now))
    }

    fn record(&mut self, mut outage: Outage) {
        while let Some(overlapped) = self.outages.pop_if(|last| last.end >= outage.start) {
            outage.start = outage.start.min(overlapped.start);
        }
        self.outages.push(outage);
        if self.outages.len() > OUTAGES_KEPT {
            make_room(&mut self.outages);
        }
    }
}

/// Joins the closest two, or else forgets the oldest.
fn make_room(outages: &mut Vec<Outage>) {
    let gaps = outages
        .windows(2)
        .map(|pair| pair[1].start.since(pair[0].end));
    let closest = gaps.zip(0..).min().filter(|&(gap, _)| gap < JOINABLE_GAP);
    if let Some((_, at)) = closest {
        outages[at + 1].start = outages[at].start;
    }
    outages.remove(closest.map_or(0, |(_, at)| at));
}

#[async_trait]
impl Pulses for MemoryStore {
    async fn beat(&self, _: usize, visit: Visit) -> StoreResult<Beat> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        // Redis expires keys by itself, and this is the one call that comes regularly.
        data.taken_ids.take_due(now, usize::MAX);
        for id in data.expiries.take_due(now, usize::MAX) {
            data.games.remove(&id);
        }

        let pulse = &mut data.pulse;
        let last = pulse.last.replace(now);
        if let Some(outage) = unrecorded_outage(last, now) {
            pulse.resumed = now;
            pulse.record(outage);
        }
        Ok(Beat {
            until_shift: pulse.book_shift(visit, now),
            outages: pulse.outages.clone(),
            unvisited_for: now.since(last.unwrap_or(now)),
        })
    }

    async fn outages(&self, _: usize, now: Time) -> StoreResult<Vec<Outage>> {
        let pulse = &self.data.lock().pulse;
        let latest = unrecorded_outage(pulse.last, now);
        Ok(pulse.outages.iter().copied().chain(latest).collect())
    }

    async fn report_outage(&self, _: usize, length: Duration) -> StoreResult<()> {
        let end = self.now();
        let start = end.earlier_by(length);
        self.data.lock().pulse.record(Outage { start, end });
        Ok(())
    }
}
