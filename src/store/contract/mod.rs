//! What every store must do, run against each of them.

mod attending;
mod games;
mod holding;
mod results;
mod schedule;

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::table::{GameId, Head, PlayerId, Tag, Time};
use crate::testing::servers::{Redis, until};
use crate::vocabulary::Format;

const DEADLINES: Queue = Queue {
    task: Task::Deadline,
    format: Format::FIRST,
};
const OUTBOX: Queue = Queue {
    task: Task::Result,
    format: Format::FIRST,
};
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
            use crate::store::contract::{MemoryStore, Redis, redis_store};

            #[tokio::test]
            async fn in_memory() {
                super::$name(&MemoryStore::new()).await;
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

/// Its first event has tag 1.
fn creation(store: &dyn Store, name: &str, due: Time) -> Creation {
    let entry = Entry {
        create_time: store.now(),
        uid: uuid::Uuid::from_u128(rand::random()),
        id: id(name),
    };
    Creation {
        listing: Listing {
            entry,
            players: vec![player()],
            group: None,
        },
        indexed: Indexed::Wholly,
        tag: Tag::MIN,
        game: b"game\0\xff".into(),
        state: b"first".into(),
        event: b"created".into(),
        queue: DEADLINES,
        due,
        check: None,
        tolerance: LONGEST_CREATE,
    }
}

async fn create(store: &dyn Store, creation: Creation) -> Listing {
    store.add_listing(&creation.listing).await.unwrap();
    assert_eq!(store.create(&creation).await, Ok(Written::Applied));
    creation.listing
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
        old_queue: DEADLINES,
        queue,
        due,
        notice: vec![tag, 7],
        timing: None,
        check: None,
        attendance: None,
        relisting: None,
        copies: Copies::Usual,
    }
}

const NINE_OF_EACH: Quota = Quota {
    deadlines: 9,
    bot_turns: 9,
    results: 9,
    listings: 9,
};

/// One claim in each partition.
async fn claim(store: &dyn Store, quota: Quota) -> Claimed {
    let mut all = Claimed::default();
    for partition in 0..store.partitions() {
        let claimed = store.claim(partition, Visit::Extra, quota).await.unwrap();
        all.jobs.extend(claimed.jobs);
        all.listings.extend(claimed.listings);
    }
    all
}

async fn jobs(store: &dyn Store) -> Vec<Job> {
    claim(store, NINE_OF_EACH).await.jobs
}

fn job(name: &str, queue: Queue) -> Job {
    Job {
        id: id(name),
        queue,
    }
}
