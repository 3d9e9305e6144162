//! Pub/sub. Each topic is heard on the primary that has its key, so a sick shard silences only its own.

mod connection;
mod wanted_topics;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use self::connection::{Kind, PubSubConnection};
use self::wanted_topics::WantedTopics;
use super::RedisStore;
use super::link::{Layout, Node};
use crate::store::{NoticeSink, Notices, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum PubSubMode {
    /// A Cluster sends each move to every node
    Broadcast,
    /// The step between the other two in a rollout
    Both,
    /// A move stays on its own shard
    Sharded,
}

impl PubSubMode {
    /// As the flag and the scripts spell it.
    pub(super) fn name(self) -> &'static str {
        match self {
            PubSubMode::Broadcast => "broadcast",
            PubSubMode::Both => "both",
            PubSubMode::Sharded => "sharded",
        }
    }

    pub(super) fn is_sharded(self) -> bool {
        self != PubSubMode::Broadcast
    }

    fn kinds(self) -> &'static [Kind] {
        match self {
            PubSubMode::Broadcast => &[Kind::Plain],
            PubSubMode::Both => &[Kind::Plain, Kind::Sharded],
            PubSubMode::Sharded => &[Kind::Sharded],
        }
    }

    pub(super) fn publishing_commands(self) -> &'static [&'static str] {
        match self {
            PubSubMode::Broadcast => &["PUBLISH"],
            PubSubMode::Both => &["PUBLISH", "SPUBLISH"],
            PubSubMode::Sharded => &["SPUBLISH"],
        }
    }

    /// The commands that an ACL must allow.
    pub(super) fn commands(self) -> impl Iterator<Item = &'static str> {
        self.kinds().iter().flat_map(|kind| kind.commands())
    }
}

#[derive(Default)]
pub(super) struct Topics(Mutex<Routes>);

#[derive(Default)]
struct Routes {
    wanted_by_slot: HashMap<u16, HashSet<Topic>>,
    /// `None` until the relay runs.
    layout: Option<Layout>,
    /// One for each of that primary's connections.
    topics_by_address: HashMap<String, Vec<Arc<WantedTopics>>>,
}

impl Routes {
    fn want(&mut self, slot: u16, topic: Topic, is_wanted: bool) {
        self.tell(self.owner_of(slot), &topic, is_wanted);
        let wanted = self.wanted_by_slot.entry(slot).or_default();
        if is_wanted {
            wanted.insert(topic);
        } else {
            wanted.remove(&topic);
        }
    }

    /// A slot without one is not subscribed to anywhere, since a refusal would break that node's connection.
    fn owner_of(&self, slot: u16) -> Option<&Arc<Node>> {
        self.layout.as_ref()?.owner_of(slot)
    }

    fn tell(&self, node: Option<&Arc<Node>>, topic: &Topic, is_wanted: bool) {
        let connections = node.and_then(|node| self.topics_by_address.get(&node.address));
        for wanted_topics in connections.into_iter().flatten() {
            wanted_topics.want(topic.clone(), is_wanted);
        }
    }

    /// Moves the topics of each slot that has a new primary.
    fn adopt(&mut self, layout: Layout) {
        for (&slot, topics) in &self.wanted_by_slot {
            let (old, new) = (self.owner_of(slot), layout.owner_of(slot));
            if old.map(Arc::as_ptr) == new.map(Arc::as_ptr) {
                continue;
            }
            for topic in topics {
                self.tell(old, topic, false);
                self.tell(new, topic, true);
            }
        }
        self.layout = Some(layout);
    }
}

#[async_trait]
impl Notices for RedisStore {
    fn subscribe(&self, topic: Topic) {
        self.want(topic, true);
    }

    fn unsubscribe(&self, topic: Topic) {
        self.want(topic, false);
    }

    async fn relay(&self, sink: Arc<dyn NoticeSink>) {
        let mut layouts = self.redis.primaries.layouts();
        let mut running: Vec<(Arc<Node>, AbortOnDropHandle<()>)> = Vec::new();
        layouts.mark_changed();
        while layouts.changed().await.is_ok() {
            let layout = layouts.borrow_and_update().clone();
            let nodes = layout.nodes();
            let mut routes = self.topics.0.lock();
            running.retain(|(node, _)| nodes.iter().any(|kept| Arc::ptr_eq(node, kept)));
            let is_running =
                |address: &String| running.iter().any(|(node, _)| node.address == *address);
            routes
                .topics_by_address
                .retain(|address, _| is_running(address));

            for node in nodes {
                if routes.topics_by_address.contains_key(&node.address) {
                    continue;
                }
                let mut of_node = Vec::new();
                for &kind in self.pubsub.kinds() {
                    let connection = self.connection(&node, kind, &sink);
                    of_node.push(connection.wanted_topics.clone());
                    let task = AbortOnDropHandle::new(tokio::spawn(connection.keep_open()));
                    running.push((node.clone(), task));
                }
                let address = node.address.clone();
                routes.topics_by_address.insert(address, of_node);
            }
            routes.adopt(layout);
        }
    }
}

impl RedisStore {
    fn want(&self, topic: Topic, is_wanted: bool) {
        let slot = self.redis.primaries.slot_of(&self.keys.channel(&topic));
        self.topics.0.lock().want(slot, topic, is_wanted);
    }

    fn connection(
        &self,
        node: &Arc<Node>,
        kind: Kind,
        sink: &Arc<dyn NoticeSink>,
    ) -> PubSubConnection {
        PubSubConnection {
            kind,
            node: node.clone(),
            primaries: self.redis.primaries.clone(),
            keys: self.keys.clone(),
            sink: sink.clone(),
            wanted_topics: Arc::default(),
        }
    }
}
