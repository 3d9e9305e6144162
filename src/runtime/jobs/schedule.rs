//! When this replica visits each partition. Replicas work in shifts, booked in the store, so a larger
//! fleet makes few more claims. Whoever has the shift also comes back for each deadline within it.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};

use crate::retry;
use crate::store::{Beat, QueueEdit, Visit};
use crate::table::Time;

/// If a replica dies, the timeouts of its last shift come up to that much late.
const SHORTEST_SHIFT: Duration = Duration::from_millis(700);
/// Each partition's shift is this much longer than the one before, so that they do not fall together.
const SHIFT_STEP: Duration = Duration::from_millis(2);
/// A replica stays on shift a little into the next one's shift.
const OVERLAP: Duration = Duration::from_millis(100);
/// Some replica begins a shift before a deadline that is this far off, and so learns of it.
const SURE_NOTICE: Duration = Duration::from_millis(950);
/// A shift has been missed, so the other bookings are not to be trusted either.
const LONGEST_NEGLECT: Duration = Duration::from_millis(1000);
/// With the longest shift and the neglect, it makes about the two seconds that count as an outage.
const SPOT_CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// Alarms ring only on these ticks, which limits claims and lets them share one write to Redis.
const TICK_MILLIS: u64 = 50;
const RETRY_PAUSE: Duration = Duration::from_millis(500);

pub(in crate::runtime) struct SweepSchedule {
    origin: Instant,
    /// One for each partition.
    plans: Vec<watch::Sender<Plan>>,
}

#[derive(Clone, Copy)]
struct Plan {
    shift: Instant,
    is_shift_booked: bool,
    on_shift_until: Instant,
    alarm: Option<Instant>,
}

impl Plan {
    fn ring_by(&mut self, time: Instant) {
        self.alarm = Some(self.alarm.map_or(time, |alarm| alarm.min(time)));
    }

    fn stay_on_shift(&mut self, until: Instant) {
        self.on_shift_until = self.on_shift_until.max(until + OVERLAP);
    }
}

impl SweepSchedule {
    pub fn new(partitions: usize) -> SweepSchedule {
        let origin = Instant::now();
        let plan = Plan {
            shift: origin,
            is_shift_booked: false,
            on_shift_until: origin,
            alarm: None,
        };
        let plans = (0..partitions).map(|_| watch::Sender::new(plan)).collect();
        SweepSchedule { origin, plans }
    }

    /// Waits until the partition is to be visited.
    pub async fn next_visit(&self, partition: usize) -> Visit {
        let mut changes = self.plans[partition].subscribe();
        loop {
            let plan = *changes.borrow_and_update();
            let wake = plan.alarm.map_or(plan.shift, |alarm| alarm.min(plan.shift));
            if wake <= Instant::now() {
                break;
            }
            let _ = timeout_at(wake, changes.changed()).await;
        }
        // The claim finds the next deadline, and any later commit sets an alarm anew.
        self.edit(partition, |plan| plan.alarm = None);
        let (plan, length) = (
            *changes.borrow(),
            SHORTEST_SHIFT + SHIFT_STEP * partition as u32,
        );
        match (plan.shift <= Instant::now(), plan.is_shift_booked) {
            (true, true) => Visit::Shift(length),
            (true, false) => Visit::FirstShift(length),
            (false, _) => Visit::Extra,
        }
    }

    pub fn visited(&self, partition: usize, visit: Visit, beat: &Beat) {
        let now = Instant::now();
        if let (Visit::Shift(length) | Visit::FirstShift(length), Some(wait)) =
            (visit, beat.until_shift)
        {
            self.edit(partition, |plan| {
                (plan.shift, plan.is_shift_booked) = (now + wait, true);
                plan.stay_on_shift(now + length);
            });
        }
        if beat.unvisited_for > LONGEST_NEGLECT && !matches!(visit, Visit::FirstShift(_)) {
            self.start_over();
        }
    }

    pub fn missed(&self, partition: usize) {
        let retry = Instant::now() + retry::jittered(RETRY_PAUSE);
        self.edit(partition, |plan| {
            (plan.shift, plan.is_shift_booked) = (retry, false);
        });
    }

    /// For the jobs that this replica has just queued, in a write that was judged at `now`.
    pub fn expect(&self, partition: impl Fn() -> usize, edits: &[QueueEdit], now: Time) {
        let punctual = edits.iter().filter(|edit| edit.queue.kind.is_punctual());
        let waits = punctual.filter_map(|edit| Some(edit.change.due()?.since(now)));
        for wait in waits.filter(|&wait| wait < SURE_NOTICE) {
            let deadline = Instant::now() + wait;
            self.edit(partition(), |plan| {
                plan.stay_on_shift(deadline);
                plan.ring_by(self.tick_after(deadline));
            });
        }
    }

    pub fn return_if_on_shift(&self, partition: usize, wait: Duration) {
        let Some(time) = Instant::now().checked_add(wait) else {
            return;
        };
        self.edit(partition, |plan| {
            if time <= plan.on_shift_until {
                plan.ring_by(self.tick_after(time));
            }
        });
    }

    /// Takes a shift at every partition at once.
    pub fn start_over(&self) {
        let now = Instant::now();
        for partition in 0..self.plans.len() {
            self.edit(partition, |plan| {
                (plan.shift, plan.is_shift_booked) = (now, false);
            });
        }
    }

    /// In a large fleet a shift is far off, and those booked before it may all have gone.
    pub async fn keep_spot_checking(&self) {
        loop {
            sleep(SPOT_CHECK_INTERVAL).await;
            self.visit_now(rand::random_range(0..self.plans.len()));
        }
    }

    pub fn visit_now(&self, partition: usize) {
        self.edit(partition, |plan| plan.ring_by(Instant::now()));
    }

    pub fn visit_all_now(&self) {
        (0..self.plans.len()).for_each(|partition| self.visit_now(partition));
    }

    fn edit(&self, partition: usize, edit: impl FnOnce(&mut Plan)) {
        self.plans[partition].send_modify(edit);
    }

    fn tick_after(&self, time: Instant) -> Instant {
        let ticks = time.duration_since(self.origin).as_millis() as u64 / TICK_MILLIS + 1;
        self.origin + Duration::from_millis(ticks * TICK_MILLIS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{JobKind, QueueChange};
    use crate::vocabulary::Format;

    const fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// The next visit's time since the start, and the visit. The store books a shift ten seconds off.
    async fn visit(
        schedule: &SweepSchedule,
        until_deadline: Option<u64>,
        unvisited_for: u64,
    ) -> (u128, Visit) {
        let visit = schedule.next_visit(0).await;
        let beat = Beat {
            until_shift: (visit != Visit::Extra).then_some(millis(10_000)),
            unvisited_for: millis(unvisited_for),
            time: Time(0),
            outages: Vec::new(),
            maintenance: None,
        };
        schedule.visited(0, visit, &beat);
        if let Some(wait) = until_deadline {
            schedule.return_if_on_shift(0, millis(wait));
        }
        (schedule.origin.elapsed().as_millis(), visit)
    }

    const FIRST: Visit = Visit::FirstShift(SHORTEST_SHIFT);
    const SHIFT: Visit = Visit::Shift(SHORTEST_SHIFT);

    #[tokio::test(start_paused = true)]
    async fn it_comes_back_for_the_deadlines_of_its_own_shift_and_leaves_later_ones() {
        let schedule = &SweepSchedule::new(1);
        assert_eq!(visit(schedule, Some(320), 0).await, (0, FIRST));
        assert_eq!(visit(schedule, Some(600), 0).await, (350, Visit::Extra));
        assert_eq!(visit(schedule, None, 0).await, (10_000, SHIFT));
    }

    #[tokio::test(start_paused = true)]
    async fn it_meets_the_deadlines_that_it_sets_too_near_for_others_to_learn_of() {
        let schedule = &SweepSchedule::new(1);
        visit(schedule, None, 0).await;
        tokio::time::sleep(millis(2000)).await;
        let deadlines = JobKind::Deadline.queue_in(Format::LOWEST);
        let edit = |wait| deadlines.edit(&"g", QueueChange::Add(Time::from_millis(wait)));
        schedule.expect(|| 0, &[5000, 910, 120].map(edit), Time(0));
        assert_eq!(visit(schedule, Some(760), 0).await, (2150, Visit::Extra));
        assert_eq!(visit(schedule, Some(4050), 0).await, (2950, Visit::Extra));
        assert_eq!(visit(schedule, None, 0).await, (10_000, SHIFT));
    }

    #[tokio::test(start_paused = true)]
    async fn a_neglected_partition_makes_it_give_up_its_booking() {
        let schedule = &SweepSchedule::new(1);
        visit(schedule, None, 9000).await;
        assert_eq!(visit(schedule, None, 9000).await, (10_000, SHIFT));
        assert_eq!(visit(schedule, None, 0).await, (10_000, FIRST));
    }
}
