use std::time::Duration;

use async_trait::async_trait;
use rusqlite::Result;

use super::EmbeddedStore;
use super::session::Session;
use crate::store::pulse::{
    JOINABLE_GAP, LONGEST_SHIFT_WAIT, OUTAGES_KEPT, outages_at, unrecorded_outage,
};
use crate::store::{Beat, JobKind, Pulses, StoreResult, Visit};
use crate::table::{Maintenance, Outage, SHORTEST_OUTAGE, Time};

/// A beat this young stands in for an extra beat or a probe. So an idle server syncs only once a shift.
const FRESH_BEAT: Duration = Duration::from_millis(800);

struct Pulse {
    last_beat: Option<Time>,
    resumed: Time,
    last_shift: Time,
}

impl Session<'_> {
    pub fn has_gap_since(&self, since: Time) -> Result<bool> {
        let pulse = self.pulse()?;
        let maintenance_end = self.maintenance_span()?.map(|span| span.end);
        let resumed = pulse.resumed.max(maintenance_end.unwrap_or_default());
        Ok(resumed > since || unrecorded_outage(pulse.last_beat, self.now).is_some())
    }

    pub fn maintenance(&self) -> Result<Option<Maintenance>> {
        let span = self.maintenance_span()?.filter(|span| self.now < span.end);
        Ok(span.map(|span| Maintenance { until: span.end }))
    }

    /// Makes an outage of the maintenance, if there is any.
    pub fn end_maintenance(&self) -> Result<()> {
        let Some(span) = self.maintenance_span()? else {
            return Ok(());
        };
        self.execute("UPDATE maintenance SET start = NULL, finish = NULL", [])?;
        self.execute("UPDATE pulse SET resumed = ?", [self.now])?;
        self.record_outage(span.start.min(self.now), span.end)
    }

    /// Its end may have passed since the last beat.
    fn maintenance_span(&self) -> Result<Option<Outage>> {
        let (start, end): (Option<Time>, _) =
            self.row("SELECT start, finish FROM maintenance", [])?;
        Ok(start.zip(end).map(|(start, end)| Outage { start, end }))
    }

    /// With one server, every player was cut off however briefly it was away.
    pub fn record_time_away(&self) -> Result<()> {
        self.pulse()?
            .last_beat
            .map_or(Ok(()), |last| self.record_gap(last))
    }

    pub fn probe(&self) -> Result<()> {
        if !self.is_fresh(self.pulse()?.last_beat) {
            self.execute("UPDATE pulse SET last_probe = ?", [self.now])?;
        }
        Ok(())
    }

    fn is_fresh(&self, beat: Option<Time>) -> bool {
        beat.is_some_and(|beat| (beat..beat + FRESH_BEAT).contains(&self.now))
    }

    fn pulse(&self) -> Result<Pulse> {
        let sql = "SELECT last_beat, resumed, last_shift FROM pulse";
        let (last_beat, resumed, last_shift) = self.row(sql, [])?;
        Ok(Pulse {
            last_beat,
            resumed,
            last_shift,
        })
    }

    fn beat(&self, visit: Visit) -> Result<Beat> {
        let (now, last) = (self.now, self.pulse()?.last_beat);
        let last_or_now = last.unwrap_or(now);
        let (unvisited_for, set_back_by) = (now.since(last_or_now), last_or_now.since(now));
        let maintenance = self.maintenance()?;
        if maintenance.is_none() {
            self.end_maintenance()?;
        }
        if unvisited_for.max(set_back_by) >= SHORTEST_OUTAGE {
            self.record_gap(last_or_now)?;
        }
        if set_back_by >= SHORTEST_OUTAGE {
            self.bring_jobs_forward(set_back_by)?;
        }
        if visit != Visit::Extra || !self.is_fresh(last) {
            self.execute("UPDATE pulse SET last_beat = ?", [now])?;
            self.delete_some_expired()?;
        }
        Ok(Beat {
            time: now,
            until_shift: self.book_shift(visit)?,
            outages: self.outages()?,
            unvisited_for,
            maintenance,
        })
    }

    /// Gives the wait for the shift.
    fn book_shift(&self, visit: Visit) -> Result<Option<Duration>> {
        let wait = match visit {
            Visit::Shift(length) => self.pulse()?.last_shift.since(self.now) + length,
            Visit::FirstShift(length) => length,
            Visit::Extra => return Ok(None),
        };
        let wait = wait.min(LONGEST_SHIFT_WAIT);
        self.execute("UPDATE pulse SET last_shift = ?", [self.now + wait])?;
        Ok(Some(wait))
    }

    fn bring_jobs_forward(&self, by: Duration) -> Result<()> {
        let kinds = JobKind::ALL.iter().filter(|kind| !kind.follows_expiry());
        for queue in kinds.flat_map(|kind| kind.queues()) {
            let sql = "UPDATE jobs SET due = max(due - ?, 0) WHERE queue = ?";
            self.execute(sql, (Time(0) + by, queue))?;
        }
        Ok(())
    }

    fn outages(&self) -> Result<Vec<Outage>> {
        let rows = self.rows("SELECT start, finish FROM outages ORDER BY start", [])?;
        Ok(rows
            .into_iter()
            .map(|(start, end)| Outage { start, end })
            .collect())
    }

    pub fn record_gap(&self, since: Time) -> Result<()> {
        self.execute("UPDATE pulse SET resumed = ?1, last_shift = ?1", [self.now])?;
        self.record_outage(since.min(self.now), self.now)
    }

    /// It takes in each outage that ends after its start, and cuts off any that lies in the future.
    fn record_outage(&self, mut start: Time, mut end: Time) -> Result<()> {
        let mut outages = self.outages()?;
        while let Some(overlapped) = outages.pop_if(|last| last.end >= start) {
            (start, end) = (start.min(overlapped.start), end.max(overlapped.end));
        }
        outages.push(Outage {
            start,
            end: end.min(self.now),
        });
        if outages.len() > OUTAGES_KEPT {
            make_room(&mut outages);
        }
        self.execute("DELETE FROM outages", [])?;
        for Outage { start, end } in outages {
            self.execute("INSERT INTO outages VALUES (?, ?)", [start, end])?;
        }
        Ok(())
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
impl Pulses for EmbeddedStore {
    async fn beat(&self, _: usize, visit: Visit) -> StoreResult<Beat> {
        self.database.write(move |db| db.beat(visit)).await
    }

    async fn outages(&self, _: usize, now: Time) -> StoreResult<Vec<Outage>> {
        let reading = self.database.read(move |db| {
            let (last_beat, maintenance) = (db.pulse()?.last_beat, db.maintenance_span()?);
            Ok(outages_at(now, db.outages()?, last_beat, maintenance))
        });
        reading.await
    }

    async fn report_outage(&self, _: usize, length: Duration) -> StoreResult<()> {
        self.database
            .write(move |db| db.record_outage(db.now.earlier_by(length), db.now))
            .await
    }
}
