//! The Redis servers that a schedule of faults runs on. Each primary has one replica, which
//! `--wait-replicas 1` makes sure has every acknowledged write.

use rand::RngExt;
use rand::rngs::StdRng;

use crate::support::*;

const DURABLE: &str = "appendonly yes\nappendfsync always";

pub enum Site {
    Single(Redis),
    Sentinel(SentinelGroup),
    Cluster(Cluster),
}

impl Site {
    pub fn single() -> Site {
        Site::Single(Redis::with(DURABLE, &[]))
    }

    pub async fn sentinel() -> Site {
        Site::Sentinel(SentinelGroup::with(DURABLE, 1).await)
    }

    pub async fn cluster() -> Site {
        let config =
            format!("{DURABLE}\ncluster-node-timeout 1000\ncluster-replica-validity-factor 0");
        Site::Cluster(Cluster::with(&config, &[Some(0), Some(1), Some(2)]).await)
    }

    /// The flags of `meydan serve`. A single Redis is reached through a proxy.
    pub fn flags(&self, proxy: Option<&Proxy>) -> Vec<String> {
        let mut flags = match self {
            Site::Single(_) => return vec![format!("--redis-url={}", proxy.unwrap().url)],
            Site::Sentinel(group) => {
                vec![
                    format!("--redis-url={}", group.urls()),
                    "--redis-sentinel=games".into(),
                ]
            }
            Site::Cluster(cluster) => cluster.flags().into(),
        };
        flags.push("--wait-replicas=1".into());
        flags
    }

    pub fn nodes(&mut self) -> &mut [Redis] {
        match self {
            Site::Single(redis) => std::slice::from_mut(redis),
            Site::Sentinel(group) => &mut group.nodes,
            Site::Cluster(cluster) => &mut cluster.nodes,
        }
    }

    pub fn any_node(&mut self, rng: &mut StdRng) -> &mut Redis {
        let nodes = self.nodes();
        &mut nodes[rng.random_range(0..nodes.len())]
    }

    fn with_role(&mut self, role: &str) -> Vec<usize> {
        let nodes = self.nodes();
        (0..nodes.len())
            .filter(|&index| nodes[index].info("role") == role)
            .collect()
    }

    pub fn any_primary(&mut self, rng: &mut StdRng) -> usize {
        let primaries = self.with_role("master");
        primaries[rng.random_range(0..primaries.len())]
    }

    /// Kills or hangs a primary until its replica is promoted, and then brings it back.
    pub async fn fail_over(&mut self, rng: &mut StdRng) {
        let (primary, is_killed) = (self.any_primary(rng), rng.random());
        let (standbys, nodes) = (self.with_role("slave"), self.nodes());
        nodes[primary]
            .process
            .signal(if is_killed { "KILL" } else { "STOP" });
        until("a replica is promoted", async || {
            standbys
                .iter()
                .any(|&index| nodes[index].info("role") == "master")
        })
        .await;
        if is_killed {
            nodes[primary].restart();
        } else {
            nodes[primary].process.signal("CONT");
        }
    }

    /// Moves the slot of a partition that has running games, if the chosen primary has any.
    pub async fn reshard(&mut self, rng: &mut StdRng) {
        let mut primaries = self.with_role("master");
        let [from, to] = [3, 2].map(|left| primaries.remove(rng.random_range(0..left)));
        let Site::Cluster(cluster) = self else {
            unreachable!("only a Cluster has slots")
        };
        let keys = ["*:due:2", "*:sweep"].map(|pattern| cluster.nodes[from].keys(pattern));
        if let Some(key) = keys.concat().first() {
            cluster.move_slot(cluster.slot_of(key), from, to).await;
        }
    }

    /// Waits until each primary has its replica, and all agree on who is who.
    pub async fn heal(&mut self) {
        until("Redis has healed", async || self.is_well()).await;
    }

    fn is_well(&self) -> bool {
        let synced = |nodes: &[Redis]| {
            let is_synced = |node: &&Redis| node.info("master_link_status") == "up";
            let has_replica = |node: &&Redis| node.info("slave0").contains("state=online");
            let half = nodes.len() / 2;
            nodes.iter().filter(is_synced).count() == half
                && nodes.iter().filter(has_replica).count() == half
        };
        match self {
            Site::Single(_) => true,
            Site::Sentinel(SentinelGroup { nodes, sentinels }) => {
                let primary = nodes.iter().find(|node| node.info("role") == "master");
                let agrees = |sentinel: &Redis| {
                    let view = sentinel.info("master0");
                    let is_named = |node: &Redis| view.contains(&node.port.address());
                    view.contains("status=ok") && primary.is_some_and(is_named)
                };
                synced(nodes) && sentinels.iter().all(agrees)
            }
            Site::Cluster(Cluster { nodes, .. }) => {
                let views: Vec<_> = nodes.iter().map(view_of_cluster).collect();
                synced(nodes) && views.iter().all(|view| view.is_some() && *view == views[0])
            }
        }
    }
}

/// Each node's id, primary and slots. `None` while this node has doubts.
fn view_of_cluster(node: &Redis) -> Option<Vec<String>> {
    let info: String = node.try_run("CLUSTER INFO").ok()?;
    let members: String = node.try_run("CLUSTER NODES").ok()?;
    let describe = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        format!("{} {} {:?}", words[0], words[3], &words[8..])
    };
    let mut view: Vec<String> = members.lines().map(describe).collect();
    view.sort();
    (info.contains("cluster_state:ok") && !members.contains("fail")).then_some(view)
}
