//! What every store must do, run against each of them.

mod amendments;
mod games;
mod index;
mod oversight;
mod presence;
mod pulse;
mod queues;
mod results;
mod retention;

use std::sync::Arc;
use std::time::Duration;

use super::QueueChange::{Add, Remove};
use super::*;
use crate::table::{GameId, Head, PlayerId, Tag, Time};
use crate::testing::servers::{Redis, until};
use crate::vocabulary::Format;

const DEADLINES: Queue = JobKind::Deadline.queue_in(Format::LOWEST);
const OUTBOX: Queue = JobKind::Result.queue_in(Format::LOWEST);
const HOUR: Duration = Duration::from_secs(3600);

async fn redis_store(redis: &Redis) -> RedisStore {
    let options = RedisOptions {
        urls: vec![redis.url()],
        files: Default::default(),
        topology: Topology::Single,
        key_prefix: "meydan".into(),
        wait_replicas: WaitReplicas::Auto,
        allows_volatile: true,
        pubsub: PubSubMode::Broadcast,
        most_waiting_on_sick_shard: usize::MAX,
    };
    RedisStore::connect(options, Arc::new(crate::metrics::Metrics::new(false)))
        .await
        .unwrap()
}

macro_rules! contract {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use crate::store::contract::{EmbeddedStore, Redis, redis_store};

            #[tokio::test]
            async fn in_a_file() {
                let folder = tempfile::tempdir().unwrap();
                let store = EmbeddedStore::open(&folder.path().join("meydan.db")).await;
                super::$name(&store.unwrap()).await;
            }

            #[tokio::test]
            async fn on_redis() {
                let redis = Redis::start();
                super::$name(&redis_store(&redis).await).await;
            }
        }
    )*};
}
use contract;

fn id(text: &str) -> GameId {
    GameId::new(text).unwrap()
}

fn head(version: u32, tag: u32) -> Head {
    Head {
        version,
        tag: Tag::new(tag).unwrap(),
    }
}

async fn head_of(store: &dyn Store, name: &str) -> Option<Head> {
    store.glance(&id(name)).await.unwrap().head
}

fn player() -> PlayerId {
    PlayerId::new("{ayşe} 1").unwrap()
}

fn listing(store: &dyn Store, name: &str) -> Listing {
    let entry = Entry {
        create_time: store.now(),
        uid: uuid::Uuid::from_u128(rand::random()),
        id: id(name),
    };
    Listing::for_one(&entry, &player())
}

/// Its first event has tag 1.
fn creation(listing: &Listing, due: Time) -> Creation {
    let Entry {
        id, create_time, ..
    } = listing.entry.clone();
    Creation {
        records: Records {
            format: Format::LOWEST,
            head: head(1, 1),
            game: b"game\0\xff".into(),
            state: b"first".into(),
            annulment: Vec::new(),
        },
        events: vec![b"created".into()],
        edits: vec![
            DEADLINES.edit(&id, Add(due)),
            JobKind::Unlisting.queue().edit(listing, Remove),
        ],
        latest_arrival: create_time + LONGEST_CREATE,
        id,
    }
}

async fn create(store: &dyn Store, name: &str, due: Time) -> Listing {
    let listing = listing(store, name);
    store.add_listing(&listing).await.unwrap();
    assert_eq!(
        store.create(&creation(&listing, due)).await,
        Ok(Written::Applied)
    );
    listing
}

/// Creates a game and ends it at `head(3, 5)`, with its result overdue.
async fn end(store: &dyn Store, name: &str) -> Listing {
    let listing = create(store, name, Time(0)).await;
    apply(store, commit(name, head(1, 1), 5, (OUTBOX, Time(0)))).await;
    listing
}

async fn apply(store: &dyn Store, commit: Commit) {
    assert_eq!(store.commit(&commit).await, Ok(Written::Applied));
}

/// Two events, and a request key made of the tag.
fn commit(name: &str, after: Head, tag: u8, (queue, due): (Queue, Time)) -> Commit {
    Commit {
        id: id(name),
        after,
        tag: Tag::new(tag.into()).unwrap(),
        state: vec![tag],
        events: vec![vec![tag, 1], vec![tag, 2]],
        receipt: Some(([tag; 16], vec![tag, 9])),
        old_format: Format::LOWEST,
        format: queue.format.unwrap(),
        edits: vec![DEADLINES.edit(&name, Remove), queue.edit(&name, Add(due))],
        notice: vec![tag, 7],
        timing: None,
        attendance: None,
        trail: Vec::new(),
        copies: Copies::Usual,
    }
}

/// The items that one claim in each partition takes from the queue, for an hour.
async fn claim(store: &dyn Store, queue: Queue, limit: usize) -> Vec<String> {
    let (lease, mut items) = (HOUR, Vec::new());
    for partition in 0..store.partitions() {
        let claimed = store
            .claim(
                partition,
                &[Demand {
                    queue,
                    limit,
                    lease,
                }],
            )
            .await;
        let jobs = claimed
            .unwrap()
            .into_iter()
            .flat_map(|claimed| claimed.jobs);
        items.extend(jobs.map(|job| job.item));
    }
    items
}

/// Every item of the queue in that game's partition, earliest first.
async fn queued(store: &dyn Store, name: &str, queue: Queue) -> Vec<String> {
    let (from, to, limit) = (Time(0), Time::NEVER, 99);
    let peek = store.peek(
        store.partition_of(&id(name)),
        queue,
        Peek::Between { from, to, limit },
    );
    peek.await
        .unwrap()
        .into_iter()
        .map(|(job, _)| job.item)
        .collect()
}

const NONE: [&str; 0] = [];
