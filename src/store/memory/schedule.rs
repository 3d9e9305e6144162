use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;

use super::MemoryStore;
use crate::store::holding::DEPARTURE_GRACE;
use crate::store::schedule::{
    DEADLINE_LEASE, JOINABLE_GAP, LONGEST_TURN_WAIT, OUTAGES_KEPT, unrecorded_outage,
};
use crate::store::{
    Claimed, Entry, Games, Job, LEASE, Listing, PRESENCE_LEASE, Queue, Quota, Schedule,
    StoreResult, Task, Visit,
};
use crate::table::{GameId, Head, LeaseId, Outage, Time};
use crate::vocabulary::Format;

#[derive(Default)]
pub(super) struct Timetable {
    queues: HashMap<Queue, Timers<GameId>>,
    held: HashMap<Format, Timers<GameId>>,
    pub listings: Timers<String>,
    pub hosts: Timers<LeaseId>,
    /// The count of rewrites of each host whose lease has not lapsed.
    pub leases: HashMap<LeaseId, u64>,
    expiries: Timers<GameId>,
    pub leaving: Timers<Entry>,
    pub taken_ids: Timers<GameId>,
    /// The end of the latest gap in the heartbeat.
    resumed: Time,
    heartbeat: Option<Time>,
    last_turn: Option<Time>,
    outages: Vec<Outage>,
}

impl Timetable {
    pub fn queue(&mut self, queue: Queue) -> &mut Timers<GameId> {
        self.queues.entry(queue).or_default()
    }

    pub fn held(&mut self, format: Format) -> &mut Timers<GameId> {
        self.held.entry(format).or_default()
    }

    pub fn is_retired(&mut self, id: &GameId, format: Format) -> bool {
        self.queue(Queue::outbox(format)).time_of(id).is_none()
    }

    pub fn schedule_departure(&mut self, listing: &Listing, expiry: Time) {
        self.leaving.set(listing.entry.clone(), expiry);
        self.expire_at(listing, expiry + DEPARTURE_GRACE);
    }

    /// Stops the expiry of a game that is due to leave, and gives its listing.
    pub fn take_leaving(&mut self, entry: &Entry, now: Time) -> Option<String> {
        self.leaving.time_of(entry).filter(|&due| due <= now)?;
        self.leaving.remove(entry);
        let text = entry.to_string();
        let (listing, _) = self.listings.times.range(text.clone()..).next()?;
        let listing = listing.starts_with(&text).then(|| listing.clone())?;
        self.listings.remove(&listing);
        self.expiries.remove(&entry.id).then_some(listing)
    }

    fn expire_at(&mut self, listing: &Listing, expiry: Time) {
        self.expiries.set(listing.entry.id.clone(), expiry);
        self.listings.set(listing.text(), expiry);
    }

    /// Gives the wait for the turn.
    fn book_turn(&mut self, visit: Visit, now: Time) -> Option<Duration> {
        let wait = match visit {
            Visit::Turn(length) => self.last_turn.unwrap_or(now).since(now) + length,
            Visit::FirstTurn(length) => length,
            Visit::Extra => return None,
        };
        let wait = wait.min(LONGEST_TURN_WAIT);
        self.last_turn = Some(now + wait);
        Some(wait)
    }

    fn next_deadline(&self) -> Option<Time> {
        let queues = self.queues.iter().filter(|(queue, _)| is_timely(queue));
        queues.filter_map(|(_, timers)| timers.first_time()).min()
    }

    fn take_lapsed(&mut self, now: Time, most: usize) -> Vec<LeaseId> {
        if (self.outages.last()).is_some_and(|last| now < last.end + PRESENCE_LEASE) {
            return Vec::new();
        }
        let lapsed = self.hosts.lease(now, LEASE, most);
        self.leases.retain(|host, _| !lapsed.contains(host));
        lapsed
    }

    fn beat(&mut self, now: Time) {
        if let Some(outage) = unrecorded_outage(self.heartbeat.replace(now), now) {
            self.resumed = now;
            self.record(outage);
        }
    }

    pub fn has_gap_since(&self, since: Time, now: Time) -> bool {
        self.resumed > since || unrecorded_outage(self.heartbeat, now).is_some()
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

fn is_timely(queue: &Queue) -> bool {
    matches!(queue.task, Task::Deadline | Task::Check)
}

/// At most one time for each key.
pub(super) struct Timers<K> {
    times: BTreeMap<K, Time>,
    order: BTreeSet<(Time, K)>,
}

impl<K> Default for Timers<K> {
    fn default() -> Self {
        Timers {
            times: BTreeMap::new(),
            order: BTreeSet::new(),
        }
    }
}

impl<K: Ord + Clone> Timers<K> {
    pub fn set(&mut self, key: K, time: Time) {
        self.remove(&key);
        self.times.insert(key.clone(), time);
        self.order.insert((time, key));
    }

    pub fn remove(&mut self, key: &K) -> bool {
        self.times
            .remove_entry(key)
            .is_some_and(|(key, time)| self.order.remove(&(time, key)))
    }

    pub fn time_of(&self, key: &K) -> Option<Time> {
        self.times.get(key).copied()
    }

    pub fn first_time(&self) -> Option<Time> {
        self.order.first().map(|(time, _)| *time)
    }

    /// Earliest first.
    pub fn after(&self, time: Time) -> impl DoubleEndedIterator<Item = &(Time, K)> {
        self.order.iter().filter(move |(each, _)| *each > time)
    }

    pub fn count(&self) -> usize {
        self.times.len()
    }

    pub fn due_by(&self, latest: Time) -> impl Iterator<Item = &K> {
        let due = self
            .order
            .iter()
            .take_while(move |(time, _)| *time <= latest);
        due.map(|(_, key)| key)
    }

    pub fn lease(&mut self, now: Time, lease: Duration, limit: usize) -> Vec<K> {
        let keys: Vec<K> = self.due_by(now).take(limit).cloned().collect();
        keys.iter()
            .for_each(|key| self.set(key.clone(), now + lease));
        keys
    }
}

#[async_trait]
impl Schedule for MemoryStore {
    fn partitions(&self) -> usize {
        1
    }

    fn partition_of(&self, _: &GameId) -> usize {
        0
    }

    async fn claim(&self, _: usize, visit: Visit, quota: Quota) -> StoreResult<Claimed> {
        let (now, data) = (self.now(), &mut *self.data.lock());
        let schedule = &mut data.schedule;
        let mut claimed = Claimed {
            unvisited_for: now.since(schedule.heartbeat.unwrap_or(now)),
            until_turn: schedule.book_turn(visit, now),
            ..Claimed::default()
        };
        schedule.beat(now);
        for id in schedule.expiries.lease(now, LEASE, usize::MAX) {
            schedule.expiries.remove(&id);
            data.games.remove(&id);
        }
        for id in schedule.taken_ids.lease(now, LEASE, usize::MAX) {
            schedule.taken_ids.remove(&id);
        }

        for queue in Queue::all() {
            let (most, lease) = match queue.task {
                Task::Deadline => (quota.deadlines, DEADLINE_LEASE),
                Task::BotTurn => (quota.bot_turns, LEASE),
                Task::Result => (quota.results, LEASE),
                Task::Check => (quota.deadlines, LEASE),
            };
            let ids = schedule.queue(queue).lease(now, lease, most);
            claimed.has_more |= most > 0 && ids.len() == most;
            claimed
                .jobs
                .extend(ids.into_iter().map(|id| Job { id, queue }));
        }
        let listings = schedule.listings.lease(now, LEASE, quota.listings);
        claimed.has_more |= quota.listings > 0 && listings.len() == quota.listings;
        claimed.listings = listings
            .iter()
            .filter_map(|text| Listing::parse(text))
            .collect();
        claimed.lapsed = schedule.take_lapsed(now, quota.deadlines);
        if claimed.jobs.iter().any(|job| is_timely(&job.queue)) {
            claimed.outages.clone_from(&schedule.outages);
        }
        claimed.until_deadline = schedule.next_deadline().map(|time| time.since(now));
        Ok(claimed)
    }

    async fn outages(&self, _: usize, now: Time) -> StoreResult<Vec<Outage>> {
        let schedule = &self.data.lock().schedule;
        let latest = unrecorded_outage(schedule.heartbeat, now);
        Ok(schedule.outages.iter().copied().chain(latest).collect())
    }

    async fn report_outage(&self, _: usize, length: Duration) -> StoreResult<()> {
        let schedule = &mut self.data.lock().schedule;
        let end = self.now();
        let start = end.earlier_by(length);
        schedule.record(Outage { start, end });
        Ok(())
    }

    async fn postpone(
        &self,
        Job { id, queue }: &Job,
        until: Time,
        if_at: Option<Head>,
    ) -> StoreResult<()> {
        let data = &mut *self.data.lock();
        let head = data.games.get(id).map(|game| game.records.head);
        if head.zip(if_at).is_some_and(|(head, wanted)| head != wanted) {
            return Ok(());
        }
        let queue = data.schedule.queue(*queue);
        if queue.remove(id) && head.is_some() {
            queue.set(id.clone(), until);
        }
        Ok(())
    }

    /// No other release ever writes to this store.
    async fn move_to_outbox(&self, _: &Job, _: Head) -> StoreResult<()> {
        Ok(())
    }

    async fn retire(
        &self,
        listing: &Listing,
        format: Format,
        head: Head,
        expiry: Time,
    ) -> StoreResult<()> {
        let (id, data) = (&listing.entry.id, &mut *self.data.lock());
        let is_at_head = data
            .games
            .get(id)
            .is_some_and(|game| game.records.head == head);
        let has_left_outbox = is_at_head && data.schedule.queue(Queue::outbox(format)).remove(id);
        if has_left_outbox && data.schedule.held(format).time_of(id).is_none() {
            match data.games[id].is_archived {
                true => data.schedule.schedule_departure(listing, expiry),
                false => data.schedule.expire_at(listing, expiry),
            }
        }
        Ok(())
    }
}
