use std::time::Duration;

use async_trait::async_trait;

use super::games::write_head;
use super::keys::{PARTITIONS, Partition};
use super::{RedisStore, millis, scripts};
use crate::store::holding::DEPARTURE_GRACE;
use crate::store::schedule::{
    DEADLINE_LEASE, JOINABLE_GAP, LONGEST_TURN_WAIT, OUTAGES_KEPT, unrecorded_outage,
};
use crate::store::{
    Claimed, Job, LEASE, LONGEST_RESULT_DELAY, Listing, PRESENCE_LEASE, Queue, Quota, Schedule,
    StoreResult, Visit,
};
use crate::table::{GameId, Head, LeaseId, Outage, SHORTEST_OUTAGE, Time};
use crate::vocabulary::Format;

pub(super) type Members = Vec<Vec<u8>>;
/// As `claim.lua` lists it.
type ClaimReply = (
    Vec<Members>,
    Members,
    Members,
    Members,
    Vec<u8>,
    bool,
    Spans,
);
type Spans = (u64, Option<u64>, Option<u64>);

impl RedisStore {
    /// The ids in one of a partition's queues. One that belongs to another partition is junk.
    pub(super) async fn parse_ids(
        &self,
        partition: &Partition,
        queue: &str,
        members: Members,
    ) -> StoreResult<Vec<GameId>> {
        let game_id = |text: &str| {
            GameId::new(text)
                .ok()
                .filter(|id| self.keys.is_in(partition, id))
        };
        self.parse_members(queue, members, game_id).await
    }

    /// Removes from a sorted set any member that `parse` refuses, or it would be met for ever.
    pub(super) async fn parse_members<T>(
        &self,
        key: &str,
        members: Members,
        parse: impl Fn(&str) -> Option<T>,
    ) -> StoreResult<Vec<T>> {
        let mut parsed = Vec::new();
        for member in members {
            match str::from_utf8(&member).ok().and_then(&parse) {
                Some(value) => parsed.push(value),
                None => {
                    tracing::error!(key, "dropping an unreadable member");
                    self.redis
                        .query::<()>("repair", key, redis::cmd("ZREM").arg(key).arg(member))
                        .await?;
                }
            }
        }
        Ok(parsed)
    }
}

#[async_trait]
impl Schedule for RedisStore {
    fn partitions(&self) -> usize {
        PARTITIONS
    }

    fn partition_of(&self, id: &GameId) -> usize {
        self.keys.number_of(id)
    }

    async fn claim(&self, partition: usize, visit: Visit, quota: Quota) -> StoreResult<Claimed> {
        let partition = &self.keys.partitions[partition];
        let (visit, turn_length) = match visit {
            Visit::FirstTurn(length) => ("first", length),
            Visit::Turn(length) => ("turn", length),
            Visit::Extra => ("extra", Duration::ZERO),
        };
        let queues = Queue::all().map(|queue| partition.queue(queue));
        let held = partition.all_held();
        let script = scripts::Claim {
            sweep: &partition.sweep,
            listings: &partition.listings,
            archived_listings: &partition.archived_listings,
            unindexed: &partition.unindexed,
            news: &partition.news,
            hosts: &partition.hosts,
            leases: &partition.leases,
            queues_and_held: queues.chain(held.iter().map(String::as_str)).collect(),
            formats: held.len(),
            visit,
            turn_length: millis(turn_length),
            longest_wait: millis(LONGEST_TURN_WAIT),
            lease: millis(LEASE),
            deadline_lease: millis(DEADLINE_LEASE),
            mirror_delay: millis(LONGEST_RESULT_DELAY),
            host_lease: millis(PRESENCE_LEASE),
            shortest_outage: millis(SHORTEST_OUTAGE),
            outages_kept: OUTAGES_KEPT,
            joinable_gap: millis(JOINABLE_GAP),
            most_deadlines: quota.deadlines,
            most_bot_turns: quota.bot_turns,
            most_results: quota.results,
            most_listings: quota.listings,
        };
        let reply: ClaimReply = self.redis.run(script).await?;
        let (taken, listings, unindexed, lapsed, outages, has_more, spans) = reply;
        let host = |text: &str| text.parse().ok().map(LeaseId);
        let (unvisited_for, until_turn, until_deadline) = spans;

        let belongs = |listing: &Listing| self.keys.is_in(partition, &listing.entry.id);
        let listing = |text: &str| Listing::parse(text).filter(belongs);
        let mut jobs = Vec::new();
        for (queue, members) in Queue::all().zip(taken) {
            let ids = self
                .parse_ids(partition, partition.queue(queue), members)
                .await?;
            jobs.extend(ids.into_iter().map(|id| Job { id, queue }));
        }
        Ok(Claimed {
            jobs,
            listings: self
                .parse_members(&partition.listings, listings, listing)
                .await?,
            unindexed: self
                .parse_members(&partition.unindexed, unindexed, listing)
                .await?,
            lapsed: self.parse_members(&partition.hosts, lapsed, host).await?,
            outages: read_outages(&outages),
            has_more,
            unvisited_for: Duration::from_millis(unvisited_for),
            until_turn: until_turn.map(Duration::from_millis),
            until_deadline: until_deadline.map(Duration::from_millis),
        })
    }

    async fn outages(&self, partition: usize, now: Time) -> StoreResult<Vec<Outage>> {
        let sweep = &self.keys.partitions[partition].sweep;
        let command = redis::cmd("HMGET").arg((sweep, "beat", "outages")).take();
        let (heartbeat, recorded): (Option<u64>, Option<Vec<u8>>) =
            self.redis.query("outages", sweep, &command).await?;
        let mut outages = read_outages(&recorded.unwrap_or_default());
        outages.extend(unrecorded_outage(heartbeat.map(Time::from_millis), now));
        Ok(outages)
    }

    async fn report_outage(&self, partition: usize, length: Duration) -> StoreResult<()> {
        let script = scripts::ReportOutage {
            sweep: &self.keys.partitions[partition].sweep,
            length: millis(length),
            outages_kept: OUTAGES_KEPT,
            joinable_gap: millis(JOINABLE_GAP),
        };
        self.redis.run(script).await
    }

    async fn postpone(
        &self,
        Job { id, queue }: &Job,
        until: Time,
        if_at: Option<Head>,
    ) -> StoreResult<()> {
        let (partition, head) = (self.keys.of(id), if_at.map(write_head));
        let script = scripts::Postpone {
            game: &partition.game(id),
            queue: partition.queue(*queue),
            mirror: partition.mirror(*queue),
            id: id.as_str(),
            due: until.millis(),
            head: head.as_ref().map(|head| head.as_slice()),
        };
        self.redis.run(script).await
    }

    async fn move_to_outbox(&self, Job { id, queue }: &Job, head: Head) -> StoreResult<()> {
        let partition = self.keys.of(id);
        let outbox = Queue::outbox(queue.format);
        let script = scripts::MoveToOutbox {
            game: &partition.game(id),
            old_queue: partition.queue(*queue),
            outbox: partition.queue(outbox),
            mirror: partition.mirror(outbox),
            id: id.as_str(),
            head: &write_head(head),
        };
        self.redis.run(script).await
    }

    async fn retire(
        &self,
        listing: &Listing,
        format: Format,
        head: Head,
        expiry: Time,
    ) -> StoreResult<()> {
        let id = &listing.entry.id;
        let partition = self.keys.of(id);
        let script = scripts::Retire {
            game: &partition.game(id),
            log: &partition.events(id),
            requests: &partition.requests(id),
            listings: &partition.listings,
            archived_listings: &partition.archived_listings,
            leaving: &partition.leaving,
            held: &partition.held(format),
            outbox: partition.queue(Queue::outbox(format)),
            last_queue: partition.last_queue(format),
            id: id.as_str(),
            head: &write_head(head),
            listing: &listing.text(),
            expiry: expiry.millis(),
            latest: (expiry + DEPARTURE_GRACE).millis(),
        };
        self.redis.run(script).await
    }
}

fn read_outages(bytes: &[u8]) -> Vec<Outage> {
    let read_time = |bytes: &[u8; 8]| Time::from_millis(u64::from_be_bytes(*bytes));
    let times: Vec<Time> = bytes.as_chunks().0.iter().map(read_time).collect();
    times
        .as_chunks()
        .0
        .iter()
        .map(|&[start, end]| Outage { start, end })
        .collect()
}
