//! Which primary has which keys, kept up to date through failovers and resharding.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::future::{join_all, select_ok};
use parking_lot::Mutex;
use rand::seq::IteratorRandom;
use redis::cluster_routing::Slot;
use redis::{Cmd, ConnectionInfo, Value, from_redis_value_ref};
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::dial::{CONNECT_TIMEOUT, refuse_unnamed};
use super::replication::WaitPolicy;
use super::{Dialer, Node, RETRY_PAUSE, Topology};
use crate::retry;

/// A Cluster redirects what comes to the wrong node, so it is seldom asked while all is well.
const CLUSTER_INTERVAL: Duration = Duration::from_secs(5);
const INTERVAL: Duration = Duration::from_millis(500);
/// A primary that the Sentinels have replaced goes on taking writes. That must be known before a
/// write gives up waiting for the replica that they promoted. [`RETRY_PAUSE`] comes on top.
const SENTINEL_INTERVAL: Duration = Duration::from_millis(50);

/// The crate keeps a slot's number to itself.
static SLOT_NUMBERS: LazyLock<HashMap<Slot, u16>> = LazyLock::new(|| {
    (0..)
        .map_while(|number| Some((Slot::new(number)?, number)))
        .collect()
});

type Slots = RangeInclusive<u16>;

/// Each range of slots, in order, with its primary. Never empty once Redis is found.
#[derive(Clone, Default)]
pub(in crate::store::redis) struct Layout(Vec<(Slots, Arc<Node>)>);

impl Layout {
    pub fn owner_of(&self, slot: u16) -> Option<&Arc<Node>> {
        let (slots, node) = self.nearest(slot);
        slots.contains(&slot).then_some(node)
    }

    fn nearest(&self, slot: u16) -> &(Slots, Arc<Node>) {
        let index = self.0.partition_point(|(slots, _)| *slots.end() < slot);
        &self.0[index.min(self.0.len() - 1)]
    }

    /// Each primary once.
    pub fn nodes(&self) -> Vec<Arc<Node>> {
        let mut nodes: Vec<Arc<Node>> = self.0.iter().map(|(_, node)| node.clone()).collect();
        nodes.sort_by(|a, b| a.address.cmp(&b.address));
        nodes.dedup_by(|a, b| a.address == b.address);
        nodes
    }

    fn ranges(&self) -> impl Iterator<Item = (&Slots, &str)> {
        self.0.iter().map(|(slots, node)| (slots, &*node.address))
    }
}

type Ranges = Vec<(Slots, ConnectionInfo)>;

struct KeptNode {
    node: Arc<Node>,
    _connecting: AbortOnDropHandle<()>,
}

pub(in crate::store::redis) struct Primaries {
    pub dialer: Arc<Dialer>,
    pub policy: Arc<WaitPolicy>,
    layout: watch::Sender<Layout>,
    /// Those of the layout, and any that a redirection has named since.
    by_address: Mutex<HashMap<String, KeptNode>>,
    /// Every node of the Cluster, in case the seeds and the primaries all go.
    members: Mutex<Vec<ConnectionInfo>>,
    doubt: Notify,
}

impl Primaries {
    pub(super) async fn find(
        dialer: Dialer,
        policy: Arc<WaitPolicy>,
    ) -> anyhow::Result<Arc<Primaries>> {
        let primaries = Primaries {
            dialer: Arc::new(dialer),
            policy,
            layout: watch::Sender::default(),
            by_address: Mutex::default(),
            members: Mutex::default(),
            doubt: Notify::new(),
        };
        let ranges = primaries.locate().await?;
        if primaries.dialer.topology != Topology::Cluster {
            primaries.dialer.connect_primary(&ranges[0].1).await?;
        }
        for (_, primary) in &ranges {
            refuse_unnamed(primary)?;
        }
        primaries.adopt(ranges);
        // A shard that is away must not keep a replica from starting.
        let nodes = primaries.nodes();
        join_all(nodes.iter().map(|node| node.connection(CONNECT_TIMEOUT))).await;
        Ok(Arc::new(primaries))
    }

    pub(super) async fn keep_following(self: Arc<Self>) {
        if self.dialer.topology == Topology::Single {
            return;
        }
        loop {
            let is_settled = !self.nodes().iter().any(|node| node.is_silent());
            let interval = match self.dialer.topology {
                Topology::Cluster if is_settled => CLUSTER_INTERVAL,
                Topology::Sentinel { .. } if is_settled => SENTINEL_INTERVAL,
                _ => INTERVAL,
            };
            let _ = timeout(interval, self.doubt.notified()).await;
            match self.locate().await {
                Ok(ranges) => self.adopt(ranges),
                Err(error) => tracing::warn!(%error, "cannot learn where Redis's primaries are"),
            }
            retry::pause(RETRY_PAUSE).await;
        }
    }

    /// Has the layout asked for soon.
    pub fn doubt_layout(&self) {
        self.doubt.notify_one();
    }

    pub fn layouts(&self) -> watch::Receiver<Layout> {
        self.layout.subscribe()
    }

    pub fn nodes(&self) -> Vec<Arc<Node>> {
        self.layout.borrow().nodes()
    }

    /// Outside a Cluster, all keys share one.
    pub fn slot_of(&self, key: &str) -> u16 {
        match self.dialer.topology {
            Topology::Cluster => SLOT_NUMBERS[&Slot::for_key(key)],
            Topology::Single | Topology::Sentinel { .. } => 0,
        }
    }

    /// A slot that no range has goes to a neighbour, which redirects or refuses the command.
    pub fn owner_of(&self, key: &str) -> Arc<Node> {
        self.layout.borrow().nearest(self.slot_of(key)).1.clone()
    }

    /// A Cluster's primary stops taking writes by itself, but one under Sentinels does not.
    pub(super) fn has_replaced(&self, node: &Node) -> bool {
        matches!(self.dialer.topology, Topology::Sentinel { .. })
            && self.layout.borrow().nearest(0).1.address != node.address
    }

    pub(super) fn node_at(&self, info: ConnectionInfo) -> Arc<Node> {
        let mut nodes = self.by_address.lock();
        let kept = nodes.entry(info.addr().to_string()).or_insert_with(|| {
            let node = Arc::new(Node::new(self.dialer.clone(), self.policy.clone(), info));
            let connecting = tokio::spawn(node.clone().keep_connected());
            KeptNode {
                node,
                _connecting: AbortOnDropHandle::new(connecting),
            }
        });
        kept.node.clone()
    }

    fn adopt(&self, ranges: Ranges) {
        let owners = ranges
            .into_iter()
            .map(|(slots, primary)| (slots, self.node_at(primary)));
        let layout = Layout(owners.collect());
        if !self.layout.borrow().ranges().eq(layout.ranges()) {
            self.layout.send_replace(layout.clone());
        }
        let is_owner = |address: &str| layout.ranges().any(|(_, owner)| owner == address);
        let mut nodes = self.by_address.lock();
        nodes.retain(|address, _| is_owner(address));
    }

    async fn locate(&self) -> anyhow::Result<Ranges> {
        let primary = match &self.dialer.topology {
            Topology::Single => self.dialer.seeds[0].clone(),
            Topology::Sentinel { primary_name } => self.dialer.ask_sentinels(primary_name).await?,
            Topology::Cluster => return self.ask_cluster().await,
        };
        Ok(vec![(0..=u16::MAX, primary)])
    }

    /// Any one node may be behind the others, so each time it asks another.
    async fn ask_cluster(&self) -> anyhow::Result<Ranges> {
        let answering = self.nodes().into_iter().filter(|node| !node.is_silent());
        let chosen = answering.choose(&mut rand::rng());
        if let Some(node) = chosen
            && let Ok(Ok(answer)) = timeout(INTERVAL, node.ask(cluster_slots())).await
            && let Ok(ranges) = self.read_slots(&answer, &node.info)
        {
            return Ok(ranges);
        }
        let mut candidates = self.members.lock().clone();
        candidates.extend(self.dialer.seeds.iter().cloned());
        let questions = candidates
            .iter()
            .map(|node| Box::pin(self.ask_on_new_connection(node)));
        Ok(select_ok(questions).await?.0)
    }

    async fn ask_on_new_connection(&self, node: &ConnectionInfo) -> anyhow::Result<Ranges> {
        let mut connection = self.dialer.connect_primary(node).await?;
        let question = cluster_slots();
        let answer = timeout(CONNECT_TIMEOUT, question.query_async(&mut *connection));
        self.read_slots(&answer.await.context("timed out")??, node)
    }

    /// Also remembers the members that the answer names.
    fn read_slots(&self, answer: &Value, asked: &ConnectionInfo) -> anyhow::Result<Ranges> {
        const UNREADABLE: &str = "its answer to CLUSTER SLOTS is unreadable";
        let (mut ranges, mut members) = (Ranges::new(), HashMap::new());
        for range in answer.as_sequence().context(UNREADABLE)? {
            let (slots, holders) = read_range(range, asked).context(UNREADABLE)?;
            // The primary comes before its replicas.
            ranges.push((slots, holders.first().context(UNREADABLE)?.clone()));
            let named = |node: ConnectionInfo| (node.addr().to_string(), node);
            members.extend(holders.into_iter().map(named));
        }
        ensure!(!ranges.is_empty(), "no node of the Cluster has any slots");
        ranges.sort_by_key(|(slots, _)| *slots.end());
        *self.members.lock() = members.into_values().collect();
        Ok(ranges)
    }
}

fn cluster_slots() -> Cmd {
    redis::cmd("CLUSTER").arg("SLOTS").take()
}

fn read_range(range: &Value, asked: &ConnectionInfo) -> Option<(Slots, Vec<ConnectionInfo>)> {
    let [first, last, holders @ ..] = range.as_sequence()? else {
        return None;
    };
    let read_holder = |holder: &Value| {
        let [host, port, ..] = holder.as_sequence()? else {
            return None;
        };
        let host: Option<String> = from_redis_value_ref(host).ok()?;
        let port = from_redis_value_ref(port).ok()?;
        Some(super::dial::beside(asked, host.unwrap_or_default(), port))
    };
    let holders = holders.iter().map(read_holder).collect::<Option<_>>()?;
    let [first, last] = [first, last].map(|slot| from_redis_value_ref(slot).ok());
    Some((first?..=last?, holders))
}
