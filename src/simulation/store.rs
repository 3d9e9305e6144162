//! One replica's store. It does what the Redis store does around its scripts: finds each operation's
//! shard, waits for that shard's replica, and keeps an estimate of the time. Each shard is one partition.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::select_ok;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::journal;
use super::link::Link;
use super::switch::Switch;
use crate::store::*;
use crate::table::{GameId, Head, LeaseId, Outage, PlayerId, Time};
use crate::vocabulary::Format;

const RESULTS_SHARD: usize = 0;
const LONGEST_COPY_WAIT: Duration = Duration::from_secs(1);

pub struct ShardedStore {
    name: usize,
    pub connections: Vec<Connection>,
    /// A frozen replica sends nothing, and reads no answer.
    pub frozen: Arc<Switch>,
    has_copies: bool,
    last_reading: Mutex<(Time, Instant)>,
}

pub struct Connection {
    pub link: Arc<Link>,
    pub subscriptions: Subscriptions,
    store: EmbeddedStore,
    opened: Mutex<Instant>,
}

#[derive(Default)]
pub struct Subscriptions {
    pub wanted: Mutex<HashSet<Topic>>,
    pub held: Mutex<HashSet<Topic>>,
    pub added: Notify,
}

/// How Redis treats an operation.
#[derive(Clone, Copy)]
struct Manner {
    needs_room: bool,
    waits_for_copy: bool,
}

const PLAIN: Manner = Manner {
    needs_room: false,
    waits_for_copy: false,
};
const GROWING: Manner = Manner {
    needs_room: true,
    ..PLAIN
};
const COPIED: Manner = Manner {
    waits_for_copy: true,
    ..PLAIN
};
const GROWING_AND_COPIED: Manner = Manner {
    needs_room: true,
    ..COPIED
};

impl ShardedStore {
    pub fn new(
        name: usize,
        links: &[Arc<Link>],
        frozen: Arc<Switch>,
        has_copies: bool,
        death: &CancellationToken,
    ) -> ShardedStore {
        let connect = |link: &Arc<Link>| {
            let (store, requests) = EmbeddedStore::queued_for(&link.shard.engine.lock());
            tokio::spawn(link.clone().carry_all(requests, death.clone()));
            Connection {
                link: link.clone(),
                subscriptions: Subscriptions::default(),
                store,
                opened: Mutex::new(Instant::now()),
            }
        };
        let connections: Vec<Connection> = links.iter().map(connect).collect();
        ShardedStore {
            last_reading: Mutex::new((connections[0].store.now(), Instant::now())),
            name,
            connections,
            frozen,
            has_copies,
        }
    }

    pub fn shard_of_topic(&self, topic: &Topic) -> usize {
        match topic {
            Topic::Game(id) => self.partition_of(id),
            Topic::Results => RESULTS_SHARD,
            Topic::List(owner) => self.shard_of(owner.name()),
            Topic::Notifications(partition) => *partition,
        }
    }

    fn shard_of(&self, name: &str) -> usize {
        name.bytes().map(usize::from).sum::<usize>() % self.connections.len()
    }

    fn read_clock(&self, time: Time) {
        *self.last_reading.lock() = (time, Instant::now());
    }

    async fn call<T: Debug>(
        &self,
        shard: usize,
        manner: Manner,
        (name, arguments): (&str, String),
        operation: impl Future<Output = StoreResult<T>>,
    ) -> StoreResult<T> {
        self.frozen.until_off().await;
        let sent = Instant::now();
        let outcome = self.connections[shard].send(manner, operation).await;
        self.frozen.until_off().await;
        journal::write(format_args!(
            "replica {} shard {shard} {name} {arguments} took {:?} and gave {}",
            self.name,
            sent.elapsed(),
            journal::brief(&outcome),
        ));
        outcome
    }
}

impl Connection {
    async fn send<T>(
        &self,
        manner: Manner,
        operation: impl Future<Output = StoreResult<T>>,
    ) -> StoreResult<T> {
        let (shard, refusal) = (&self.link.shard, |summary| {
            StoreError::unavailable(summary, "")
        });
        if manner.needs_room && shard.full.is_on() {
            return Err(refusal("the shard is full"));
        }
        let failovers = shard.failovers();
        let answer = operation
            .await
            .inspect_err(|_| *self.opened.lock() = Instant::now())?;
        if manner.waits_for_copy {
            let copied = timeout(LONGEST_COPY_WAIT, shard.lagging.until_off()).await;
            if copied.is_err() || shard.failovers() != failovers {
                return Err(refusal("the shard's replica lacks the write"));
            }
        }
        Ok(answer)
    }
}

/// Calls the embedded store's method of that name, on that shard.
macro_rules! call {
    ($this:ident[$shard:expr].$name:ident($($argument:expr),*), $manner:expr) => {{
        let (shard, arguments) = ($shard, journal::brief(&($(&$argument,)*)));
        let operation = $this.connections[shard].store.$name($($argument),*);
        $this.call(shard, $manner, (stringify!($name), arguments), operation)
    }};
}

/// Implements a trait. The methods of the first block only make such a call.
macro_rules! implement {
    ($trait:ident for $this:ident {
        $($name:ident($($argument:ident: $type:ty),*) -> $answer:ty = $shard:expr, $manner:ident;)*
    } $({ $($other:tt)* })?) => {
        #[async_trait]
        impl $trait for ShardedStore {
            $(async fn $name(&self, $($argument: $type),*) -> StoreResult<$answer> {
                let $this = self;
                call!($this[$shard].$name($($argument),*), $manner).await
            })*
            $($($other)*)?
        }
    };
}

impl Store for ShardedStore {}

implement!(Amendments for store {
    add_to_trail(id: &GameId, entries: &[u8], latest: Time) -> () = store.partition_of(id), GROWING;
    queue_annulment(job: &Job, due: Time) -> Written = job.partition, GROWING_AND_COPIED;
    annul(id: &GameId, head: Head, proposed: &[u8]) -> Option<Vec<u8>> = store.partition_of(id), COPIED;
});

implement!(Oversight for store {
    maintenance(partition: usize) -> MaintenanceOrder = partition, PLAIN;
    count_running(partition: usize) -> u64 = partition, PLAIN;
    set_maintenance(partition: usize, order: MaintenanceOrder) -> bool = partition, COPIED;
    running_games(partition: usize, after: Option<&Place>, limit: usize) -> Vec<Place> = partition, PLAIN;
});

implement!(Facts for store {
    fact(fact: Fact) -> Option<String> = RESULTS_SHARD, PLAIN;
    establish_fact(fact: Fact, proposed: &str) -> String = RESULTS_SHARD, COPIED;
    replace_fact(fact: Fact, value: Option<&str>) -> () = RESULTS_SHARD, COPIED;
});

implement!(GameRecords for store {
    glance(id: &GameId) -> Glance = store.partition_of(id), PLAIN;
    create(creation: &Creation) -> Written = store.partition_of(&creation.id), GROWING_AND_COPIED;
    commit(commit: &Commit) -> Written = store.partition_of(&commit.id), GROWING_AND_COPIED;
    file_receipt(id: &GameId, head: Head, request: RequestKey, receipt: &[u8]) -> Written
        = store.partition_of(id), GROWING_AND_COPIED;
    send_signal(id: &GameId, seat: u8, notice: &[u8]) -> bool = store.partition_of(id), GROWING;
} {
    fn now(&self) -> Time {
        let (time, taken) = *self.last_reading.lock();
        time + taken.elapsed()
    }

    async fn probe(&self) -> StoreResult<()> {
        let probe = |shard: usize| call!(self[shard].probe(), GROWING_AND_COPIED).boxed();
        select_ok((0..self.partitions()).map(probe)).await?;
        self.read_clock(self.connections[0].store.now());
        Ok(())
    }

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded> {
        let loaded = call!(self[self.partition_of(id)].load(id, request), PLAIN).await;
        loaded.inspect(|loaded| self.read_clock(loaded.now))
    }

    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log> {
        let log = call!(self[self.partition_of(id)].read_log(id, after, limit), PLAIN).await;
        log.inspect(|log| self.read_clock(log.now))
    }

    fn waits_for_replicas(&self) -> bool {
        self.has_copies
    }

    async fn confirm(&self, id: &GameId, head: Head, _: Copies) -> StoreResult<()> {
        if !self.has_copies {
            return Ok(());
        }
        let log = call!(self[self.partition_of(id)].read_log(id, head.version, 0), COPIED).await?;
        let lost = StoreError::unavailable("the shard failed over", "the event is gone");
        (log.tag_before == Some(head.tag)).then_some(()).ok_or(lost)
    }

    async fn confirm_ending(&self, id: &GameId, _: Format, head: Head, copies: Copies) -> StoreResult<()> {
        self.confirm(id, head, copies).await
    }
});

implement!(Pulses for store {
    beat(partition: usize, visit: Visit) -> Beat = partition, GROWING;
    outages(partition: usize, now: Time) -> Vec<Outage> = partition, PLAIN;
    report_outage(partition: usize, length: Duration) -> () = partition, PLAIN;
});

implement!(Indexes for store {
    queue_unlisting(listing: &Listing, due: Time) -> () = store.partition_of(&listing.entry.id), GROWING;
    secure_entry(owner: &Owner, scope: Scope, entry: &Entry, may_add: bool) -> bool
        = store.shard_of(owner.name()), GROWING_AND_COPIED;
    remove_entry(owner: &Owner, scope: Scope, entry: &Entry) -> () = store.shard_of(owner.name()), PLAIN;
    entries(owner: &Owner, scope: Scope, span: Span<'_>, limit: usize) -> Vec<Entry>
        = store.shard_of(owner.name()), PLAIN;
    note_late(owner: &Owner, entry: &Entry, unless_since: Option<Time>) -> ()
        = store.shard_of(owner.name()), GROWING_AND_COPIED;
    late_entries(owner: &Owner, after: Time, limit: usize) -> Vec<(Time, Entry)>
        = store.shard_of(owner.name()), PLAIN;
    announce_entry(owner: &Owner, entry: &Entry) -> () = store.shard_of(owner.name()), PLAIN;
} {
    fn is_sharded(&self) -> bool {
        self.partitions() > 1
    }

    fn may_have_just_woken(&self, owner: &Owner) -> bool {
        let opened = *self.connections[self.shard_of(owner.name())].opened.lock();
        opened.elapsed() < INDEX_CHECK_DELAY
    }

    async fn add_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()> {
        let adding = call!(self[self.shard_of(owner.name())].add_entry(owner, scope, entry), GROWING);
        if !self.is_sharded() {
            return adding.await;
        }
        let added = timeout(LONGEST_INDEX_WAIT, adding).await;
        added.map_err(|error| StoreError::unavailable("an index's shard is silent", error))?
    }
});

implement!(Presence for store {
    write_attendance(write: AttendanceWrite<'_>) -> AttendanceWritten = store.partition_of(&write.entry.id), PLAIN;
    change_lease(partition: usize, lease: LeaseId, change: LeaseChange) -> Option<u64> = partition, PLAIN;
    games_under(partition: usize, lease: LeaseId, from: Option<&Entry>, limit: usize) -> Vec<Entry>
        = partition, PLAIN;
    forget_game_under(lease: LeaseId, entry: &Entry) -> () = store.partition_of(&entry.id), PLAIN;
});

implement!(Queues for store {
    claim(partition: usize, demands: &[Demand]) -> Vec<Claimed> = partition, PLAIN;
    edit_queues(partition: usize, edits: &[QueueEdit], if_at: Option<IfAt<'_>>) -> () = partition, PLAIN;
    peek(partition: usize, queue: Queue, peek: Peek<'_>) -> Vec<(Job, Time)> = partition, PLAIN;
    backlog(partition: usize, queue: Queue) -> Backlog = partition, PLAIN;
} {
    fn partitions(&self) -> usize {
        self.connections.len()
    }

    fn partition_of(&self, id: &GameId) -> usize {
        self.shard_of(id.as_str())
    }
});

implement!(Renaming for store {
    pseudonym_for(player: &PlayerId, proposed: &PlayerId) -> PlayerId = store.shard_of(player.as_str()), COPIED;
    finish_erasure(player: &PlayerId) -> bool = store.shard_of(player.as_str()), COPIED;
    rename(rename: Rename<'_>) -> Renamed = store.partition_of(&rename.listing.entry.id), COPIED;
});

implement!(Results for store {
    append_result(record: &[u8]) -> () = RESULTS_SHARD, GROWING_AND_COPIED;
    put_subscription(name: &SubscriptionName, ack_timeout: Duration) -> bool = RESULTS_SHARD, COPIED;
    subscriptions() -> Vec<Subscription> = RESULTS_SHARD, PLAIN;
    delete_subscription(name: &SubscriptionName) -> bool = RESULTS_SHARD, PLAIN;
    fetch_results(fetch: Fetch<'_>) -> Option<Vec<Delivery>> = RESULTS_SHARD, PLAIN;
    ack_results(name: &SubscriptionName, ids: &[ResultId]) -> bool = RESULTS_SHARD, PLAIN;
    note_erasure(player: &PlayerId, pseudonym: &PlayerId) -> () = RESULTS_SHARD, COPIED;
    erasures(players: &[&PlayerId]) -> Vec<Option<Erasure>> = RESULTS_SHARD, PLAIN;
    trim_results(before: Time) -> () = RESULTS_SHARD, PLAIN;
});

implement!(Retention for store {
    retire(game: Ended<'_>, expiry: Time) -> () = store.partition_of(&game.listing.entry.id), PLAIN;
    hold(game: Ended<'_>) -> () = store.partition_of(&game.listing.entry.id), PLAIN;
    hold_expiring(entry: &Entry, listing: &str) -> bool = store.partition_of(&entry.id), PLAIN;
    mark_archived(game: Archived<'_>) -> () = store.partition_of(&game.listing.entry.id), PLAIN;
    settle_removal(entry: &Entry, hold_in: Option<Format>) -> () = store.partition_of(&entry.id), PLAIN;
    is_id_taken(id: &GameId) -> bool = store.partition_of(id), PLAIN;
});
