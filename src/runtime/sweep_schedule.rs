//! When this replica visits each partition. Replicas take turns, booked in the store, so a larger
//! fleet makes few more claims. Whoever has the turn also comes back for each deadline within it.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout_at};

use crate::retry;
use crate::store::{Claimed, Visit};

/// If a replica dies, the timeouts of its last turn come up to that much late.
const SHORTEST_TURN: Duration = Duration::from_millis(700);
/// Each partition's turn is this much longer than the one before, so that they do not fall together.
const TURN_STEP: Duration = Duration::from_millis(2);
/// A replica stays on duty a little into the next one's turn.
const OVERLAP: Duration = Duration::from_millis(100);
/// Some replica begins a turn before a deadline that is this far off, and so learns of it.
const SURE_NOTICE: Duration = Duration::from_millis(950);
/// A turn has been missed, so the other bookings are not to be trusted either.
const LONGEST_NEGLECT: Duration = Duration::from_millis(1000);
/// With the longest turn and the neglect, it makes about the two seconds that count as an outage.
const SPOT_CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// Alarms ring only on these ticks, which limits claims and lets them share one write to Redis.
const TICK_MILLIS: u64 = 50;
const RETRY_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct SweepSchedule {
    origin: Instant,
    duties: Vec<Duty>,
}

struct Duty {
    plan: Mutex<Plan>,
    changed: Notify,
}

struct Plan {
    turn: Instant,
    is_turn_booked: bool,
    on_duty_until: Instant,
    alarm: Option<Instant>,
}

impl Plan {
    fn ring_by(&mut self, time: Instant) {
        self.alarm = Some(self.alarm.map_or(time, |alarm| alarm.min(time)));
    }

    fn stay_on_duty(&mut self, until: Instant) {
        self.on_duty_until = self.on_duty_until.max(until + OVERLAP);
    }
}

impl SweepSchedule {
    pub fn new(partitions: usize) -> SweepSchedule {
        let origin = Instant::now();
        let duty = || Duty {
            plan: Mutex::new(Plan {
                turn: origin,
                is_turn_booked: false,
                on_duty_until: origin,
                alarm: None,
            }),
            changed: Notify::new(),
        };
        let duties = (0..partitions).map(|_| duty()).collect();
        SweepSchedule { origin, duties }
    }

    /// Waits until the partition is to be visited.
    pub async fn next_visit(&self, partition: usize) -> Visit {
        let duty = &self.duties[partition];
        loop {
            let wake = {
                let (mut plan, now) = (duty.plan.lock(), Instant::now());
                let wake = plan.alarm.map_or(plan.turn, |alarm| alarm.min(plan.turn));
                if wake <= now {
                    // The claim finds the next deadline, and any later commit sets an alarm anew.
                    plan.alarm = None;
                    let length = SHORTEST_TURN + TURN_STEP * partition as u32;
                    return match (plan.turn <= now, plan.is_turn_booked) {
                        (true, true) => Visit::Turn(length),
                        (true, false) => Visit::FirstTurn(length),
                        (false, _) => Visit::Extra,
                    };
                }
                wake
            };
            let _ = timeout_at(wake, duty.changed.notified()).await;
        }
    }

    pub fn visited(&self, partition: usize, visit: Visit, claimed: &Claimed) {
        let now = Instant::now();
        if let (Visit::Turn(length) | Visit::FirstTurn(length), Some(wait)) =
            (visit, claimed.until_turn)
        {
            self.edit(partition, |plan| {
                (plan.turn, plan.is_turn_booked) = (now + wait, true);
                plan.stay_on_duty(now + length);
            });
        }
        if claimed.has_more {
            self.visit_now(partition);
        } else if let Some(wait) = claimed.until_deadline {
            self.return_if_on_duty(partition, wait);
        }
        if claimed.unvisited_for > LONGEST_NEGLECT && !matches!(visit, Visit::FirstTurn(_)) {
            self.start_over();
        }
    }

    pub fn missed(&self, partition: usize) {
        let retry = Instant::now() + retry::jittered(RETRY_PAUSE);
        self.edit(partition, |plan| {
            (plan.turn, plan.is_turn_booked) = (retry, false);
        });
    }

    /// For a deadline that this replica has just set.
    pub fn expect_deadline(&self, partition: impl FnOnce() -> usize, wait: Duration) {
        if wait < SURE_NOTICE {
            let deadline = Instant::now() + wait;
            self.edit(partition(), |plan| {
                plan.stay_on_duty(deadline);
                plan.ring_by(self.tick_after(deadline));
            });
        }
    }

    pub fn return_if_on_duty(&self, partition: usize, wait: Duration) {
        let Some(time) = Instant::now().checked_add(wait) else {
            return;
        };
        self.edit(partition, |plan| {
            if time <= plan.on_duty_until {
                plan.ring_by(self.tick_after(time));
            }
        });
    }

    /// Takes a turn at every partition at once.
    pub fn start_over(&self) {
        let now = Instant::now();
        for partition in 0..self.duties.len() {
            self.edit(partition, |plan| {
                (plan.turn, plan.is_turn_booked) = (now, false);
            });
        }
    }

    /// In a large fleet a turn is far off, and those booked before it may all have gone.
    pub async fn keep_spot_checking(&self) {
        loop {
            sleep(SPOT_CHECK_INTERVAL).await;
            self.visit_now(rand::random_range(0..self.duties.len()));
        }
    }

    fn visit_now(&self, partition: usize) {
        self.edit(partition, |plan| plan.ring_by(Instant::now()));
    }

    fn edit(&self, partition: usize, edit: impl FnOnce(&mut Plan)) {
        let duty = &self.duties[partition];
        edit(&mut duty.plan.lock());
        duty.changed.notify_one();
    }

    fn tick_after(&self, time: Instant) -> Instant {
        let ticks = time.duration_since(self.origin).as_millis() as u64 / TICK_MILLIS + 1;
        self.origin + Duration::from_millis(ticks * TICK_MILLIS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// The next visit's time since the start, and the visit. The store books a turn ten seconds off.
    async fn visit(
        schedule: &SweepSchedule,
        until_deadline: Option<u64>,
        unvisited_for: u64,
    ) -> (u128, Visit) {
        let visit = schedule.next_visit(0).await;
        let claimed = Claimed {
            until_turn: (visit != Visit::Extra).then_some(millis(10_000)),
            until_deadline: until_deadline.map(millis),
            unvisited_for: millis(unvisited_for),
            ..Claimed::default()
        };
        schedule.visited(0, visit, &claimed);
        (schedule.origin.elapsed().as_millis(), visit)
    }

    const FIRST: Visit = Visit::FirstTurn(SHORTEST_TURN);
    const TURN: Visit = Visit::Turn(SHORTEST_TURN);

    #[tokio::test(start_paused = true)]
    async fn it_comes_back_for_the_deadlines_of_its_own_turn_and_leaves_later_ones() {
        let schedule = &SweepSchedule::new(1);
        assert_eq!(visit(schedule, Some(320), 0).await, (0, FIRST));
        assert_eq!(visit(schedule, Some(600), 0).await, (350, Visit::Extra));
        assert_eq!(visit(schedule, None, 0).await, (10_000, TURN));
    }

    #[tokio::test(start_paused = true)]
    async fn it_meets_the_deadlines_that_it_sets_too_near_for_others_to_learn_of() {
        let schedule = &SweepSchedule::new(1);
        visit(schedule, None, 0).await;
        tokio::time::sleep(millis(2000)).await;
        for wait in [5000, 910, 120] {
            schedule.expect_deadline(|| 0, millis(wait));
        }
        assert_eq!(visit(schedule, Some(760), 0).await, (2150, Visit::Extra));
        assert_eq!(visit(schedule, Some(4050), 0).await, (2950, Visit::Extra));
        assert_eq!(visit(schedule, None, 0).await, (10_000, TURN));
    }

    #[tokio::test(start_paused = true)]
    async fn a_neglected_partition_makes_it_give_up_its_booking() {
        let schedule = &SweepSchedule::new(1);
        visit(schedule, None, 9000).await;
        assert_eq!(visit(schedule, None, 9000).await, (10_000, TURN));
        assert_eq!(visit(schedule, None, 0).await, (10_000, FIRST));
    }
}
