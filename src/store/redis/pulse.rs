//! A partition's pulse, in its `sweep` hash. The fields are part of the stored format:
//!
//! - `beat`: the time of the last beat.
//! - `probe`: written by the readiness probe.
//! - `turn`: the last shift that has been booked.
//! - `resumed`: the end of the last gap in the pulse.
//! - `outages`: the latest outages, each a start and an end in 8 bytes.
//! - `maintenance_start` and `maintenance_end`: kept until that time is among the outages. The
//!   scripts that create and commit read this hash, so maintenance costs them no round trip.
//! - `maintenance_serial`: the serial of the order that stands.
//! - `index_in_doubt`: set while `playing` may lack games.

use std::time::Duration;

use async_trait::async_trait;

use super::RedisStore;
use super::oversight::maintenance_until;
use super::record::{Output, record};
use super::script::script;
use crate::store::pulse::{JOINABLE_GAP, LONGEST_SHIFT_WAIT, OUTAGES_KEPT, outages_at};
use crate::store::{Beat, JobKind, Pulses, StoreResult, Visit};
use crate::table::{Outage, SHORTEST_OUTAGE, Time};

#[async_trait]
impl Pulses for RedisStore {
    async fn beat(&self, partition: usize, visit: Visit) -> StoreResult<Beat> {
        let partition = &self.keys.partitions[partition];
        let shift = match visit {
            Visit::Shift(length) | Visit::FirstShift(length) => Some(record! {
                length: length,
                is_first: matches!(visit, Visit::FirstShift(_)),
                longest_wait: LONGEST_SHIFT_WAIT,
            }),
            Visit::Extra => None,
        };
        let kinds = JobKind::ALL.iter().filter(|kind| !kind.follows_expiry());
        let queues = kinds.flat_map(|kind| kind.queues());
        let script = script!("beat" using "outages" {
            sweep: partition.sweep(),
            queues: Vec::from_iter(queues.map(|queue| partition.queue(queue))),
            shift: shift,
            shortest_outage: SHORTEST_OUTAGE,
            outages_kept: OUTAGES_KEPT,
            joinable_gap: JOINABLE_GAP,
        });
        let mut output: Output = self.redis.run(script).await?;
        let until_shift: Option<u64> = output.take("until_shift")?;
        Ok(Beat {
            time: Time::from_millis(output.take("time")?),
            outages: read_outages(&output.take::<Vec<u8>>("outages")?),
            unvisited_for: Duration::from_millis(output.take("unvisited_for")?),
            until_shift: until_shift.map(Duration::from_millis),
            maintenance: maintenance_until(output.take("maintenance_end")?),
        })
    }

    async fn outages(&self, partition: usize, now: Time) -> StoreResult<Vec<Outage>> {
        type Millis = Option<u64>;
        let sweep = self.keys.partitions[partition].sweep();
        let fields = ("outages", "beat", "maintenance_start", "maintenance_end");
        let (recorded, beat, start, end): (Option<Vec<u8>>, Millis, Millis, Millis) =
            self.redis.query("outages", "HMGET", &sweep, fields).await?;
        let [beat, start, end] = [beat, start, end].map(|it| it.map(Time::from_millis));
        let maintenance = start.zip(end).map(|(start, end)| Outage { start, end });
        let recorded = read_outages(&recorded.unwrap_or_default());
        Ok(outages_at(now, recorded, beat, maintenance))
    }

    async fn report_outage(&self, partition: usize, length: Duration) -> StoreResult<()> {
        let script = script!("report_outage" using "outages" {
            sweep: self.keys.partitions[partition].sweep(),
            length: length,
            outages_kept: OUTAGES_KEPT,
            joinable_gap: JOINABLE_GAP,
        });
        self.redis.run(script).await
    }
}

fn read_outages(bytes: &[u8]) -> Vec<Outage> {
    let read_time = |bytes: &[u8; 8]| Time::from_millis(u64::from_be_bytes(*bytes));
    let times: Vec<Time> = bytes.as_chunks().0.iter().map(read_time).collect();
    let pairs = times.as_chunks().0.iter();
    pairs.map(|&[start, end]| Outage { start, end }).collect()
}
