//! Each partition's pulse, whose gaps are its outages, and the shifts that replicas book to keep it up.

use std::time::Duration;

use async_trait::async_trait;

use super::StoreResult;
use crate::table::{Maintenance, Outage, SHORTEST_OUTAGE, Time};

/// In a fleet so large that a shift would lie further off, shifts overlap.
pub(super) const LONGEST_SHIFT_WAIT: Duration = Duration::from_secs(60);
pub(super) const OUTAGES_KEPT: usize = 64;
/// To make room, two outages with less than this between them become one. So a spell of many short
/// ones does not push out a long one that still counts.
pub(super) const JOINABLE_GAP: Duration = Duration::from_secs(60);

/// The outage since a partition's last beat, if that lies so far back.
pub(super) fn unrecorded_outage(pulse: Option<Time>, now: Time) -> Option<Outage> {
    let start = pulse.filter(|&last| now.since(last) >= SHORTEST_OUTAGE)?;
    Some(Outage { start, end: now })
}

/// The recorded outages, with those that a beat at `now` would record and any maintenance so far.
pub(super) fn outages_at(
    now: Time,
    mut outages: Vec<Outage>,
    last_beat: Option<Time>,
    maintenance: Option<Outage>,
) -> Vec<Outage> {
    outages.extend(unrecorded_outage(last_beat, now));
    outages.extend(maintenance.map(|Outage { start, end }| Outage {
        start: start.min(now),
        end: end.min(now),
    }));
    outages.sort_by_key(|outage| outage.start);
    // Or the time that two share would be given back twice.
    outages.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    outages
}

/// Replicas sweep each partition in shifts, so that more of them do not mean more claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    /// Begins a shift of that length, and books the one after the last that any replica has booked.
    Shift(Duration),
    /// Likewise, but books the very next one, in case those who booked earlier have gone.
    FirstShift(Duration),
    /// Books nothing.
    Extra,
}

#[derive(Debug, Default)]
pub(crate) struct Beat {
    pub time: Time,
    /// The partition's latest outages, oldest first.
    pub outages: Vec<Outage>,
    /// The time since the partition's last beat.
    pub unvisited_for: Duration,
    /// The wait for the shift that this visit has booked.
    pub until_shift: Option<Duration>,
    /// It is not among the outages until it has ended.
    pub maintenance: Option<Maintenance>,
}

#[async_trait]
pub(crate) trait Pulses {
    /// Leaves a beat, and records any outage since the last one. If the store's clock has been set
    /// back since, all that is queued comes that much sooner. A full store refuses it, which is an outage.
    async fn beat(&self, partition: usize, visit: Visit) -> StoreResult<Beat>;

    /// The partition's latest outages, with any that a beat would record at `now`, and any maintenance so far.
    async fn outages(&self, partition: usize, now: Time) -> StoreResult<Vec<Outage>>;

    /// Records an outage that no beat shows, of that length up to the present.
    async fn report_outage(&self, partition: usize, length: Duration) -> StoreResult<()>;
}
