use sha2::{Digest, Sha256};

use super::{Port, Redis, Replica, eventually, until};

pub const RESULTS_KEY: &str = "meydan:{results}:stream";
const QUICK_SYNC: &str = "repl-diskless-sync-delay 0";

async fn await_sync(replica: &Redis) {
    until("a Redis replica has synced", async || {
        replica.info("master_link_status") == "up"
    })
    .await;
}

impl Redis {
    pub fn primary() -> Redis {
        Redis::with(QUICK_SYNC, &[])
    }

    pub async fn add_replica(&self) -> Redis {
        self.add_replica_with("").await
    }

    async fn add_replica_with(&self, config: &str) -> Redis {
        let replica = Redis::with(
            &format!(
                "{config}\nreplicaof 127.0.0.1 {}\n{QUICK_SYNC}",
                self.port.number
            ),
            &[],
        );
        await_sync(&replica).await;
        let online = format!("port={},state=online", replica.port.number);
        until("the primary lists it", async || {
            self.run::<String>("INFO replication").contains(&online)
        })
        .await;
        replica
    }
}

/// A primary, its replicas and three Sentinels.
pub struct SentinelGroup {
    pub nodes: Vec<Redis>,
    pub sentinels: Vec<Redis>,
}

impl SentinelGroup {
    pub async fn start() -> SentinelGroup {
        SentinelGroup::with("", 2).await
    }

    /// `config` is for the primary and its replicas.
    pub async fn with(config: &str, replica_count: usize) -> SentinelGroup {
        let primary = Redis::with(&format!("{config}\n{QUICK_SYNC}"), &[]);
        let mut replicas = Vec::new();
        for _ in 0..replica_count {
            replicas.push(primary.add_replica_with(config).await);
        }
        let config = format!(
            "sentinel monitor games 127.0.0.1 {} 2\nsentinel down-after-milliseconds games 1000\n\
             sentinel failover-timeout games 3000",
            primary.port.number
        );
        let sentinels: Vec<Redis> = (0..3)
            .map(|_| Redis::with(&config, &["--sentinel"]))
            .collect();
        let members = format!("slaves={replica_count},sentinels=3");
        let knows_all = |sentinel: &Redis| sentinel.info("master0").ends_with(&members);
        until("the Sentinels know the group", async || {
            sentinels.iter().all(knows_all)
        })
        .await;
        SentinelGroup {
            nodes: [primary].into_iter().chain(replicas).collect(),
            sentinels,
        }
    }

    pub fn urls(&self) -> String {
        self.sentinels
            .iter()
            .map(Redis::url)
            .collect::<Vec<_>>()
            .join(",")
    }
}

/// Three primaries that share the slots, and then any other nodes.
pub struct Cluster {
    pub nodes: Vec<Redis>,
    _bus_ports: Vec<Port>,
}

impl Cluster {
    /// The first primary has two replicas, and the others one each.
    pub async fn start() -> Cluster {
        Cluster::with("", &[Some(0), Some(0), Some(1), Some(2)]).await
    }

    pub async fn without_replicas() -> Cluster {
        Cluster::with("", &[]).await
    }

    /// Each of `others` is a replica of that primary, or else a primary without slots.
    pub async fn with(config: &str, others: &[Option<usize>]) -> Cluster {
        let bus_ports: Vec<Port> = (0..3 + others.len()).map(|_| Port::reserve()).collect();
        let node = |bus: &Port| {
            let usual = "cluster-enabled yes\ncluster-node-timeout 2000\n\
                         cluster-allow-replica-migration no\ncluster-require-full-coverage no";
            Redis::with(
                &format!(
                    "{usual}\n{config}\ncluster-port {}\n{QUICK_SYNC}",
                    bus.number
                ),
                &[],
            )
        };
        let nodes: Vec<Redis> = bus_ports.iter().map(node).collect();
        for (index, slots) in ["0 5460", "5461 10922", "10923 16383"].iter().enumerate() {
            nodes[index].run::<()>(&format!("CLUSTER SET-CONFIG-EPOCH {}", index + 1));
            nodes[index].run::<()>(&format!("CLUSTER ADDSLOTSRANGE {slots}"));
        }
        for node in &nodes[1..] {
            node.run::<()>(&format!(
                "CLUSTER MEET 127.0.0.1 {} {}",
                nodes[0].port.number, bus_ports[0].number
            ));
        }
        let followers = nodes[3..].iter().zip(others);
        let replicas: Vec<_> = followers
            .filter_map(|(node, followed)| Some((node, &nodes[(*followed)?])))
            .collect();
        for (replica, primary) in &replicas {
            let follow = format!("CLUSTER REPLICATE {}", id(primary));
            eventually("the nodes have met", async || {
                replica.try_run::<()>(&follow).ok()
            })
            .await;
        }
        for (replica, _) in &replicas {
            await_sync(replica).await;
        }
        let is_settled = |node: &Redis| {
            let roles = node.run::<String>("CLUSTER NODES");
            let info = node.run::<String>("CLUSTER INFO");
            info.contains("cluster_state:ok")
                && info.contains("cluster_slots_ok:16384")
                && roles.matches(" connected").count() == nodes.len()
                && roles.matches("slave").count() == replicas.len()
        };
        until("the Cluster is up", async || nodes.iter().all(is_settled)).await;
        Cluster {
            nodes,
            _bus_ports: bus_ports,
        }
    }

    /// The flags of `meydan serve`.
    pub fn flags(&self) -> [String; 2] {
        let urls: Vec<String> = self.nodes.iter().map(Redis::url).collect();
        [
            format!("--redis-url={}", urls.join(",")),
            "--redis-cluster".into(),
        ]
    }

    pub async fn serve(&self, flags: &[&str]) -> Replica {
        let [urls, topology] = self.flags();
        Replica::start(&[&[&*urls, &topology], flags].concat()).await
    }

    pub fn slot_of(&self, key: &str) -> u16 {
        self.nodes[0].call(("CLUSTER", "KEYSLOT", key)).unwrap()
    }

    /// The index of the primary that has that key's slot.
    pub fn owner_of(&self, key: &str) -> usize {
        let has_it = |node: &Redis| node.call::<()>(("EXISTS", key)).is_ok();
        self.nodes.iter().position(has_it).expect("a node has it")
    }

    /// Ids that begin with `prefix`, of games that would lie on one of the first three nodes.
    pub fn game_ids_for(node: usize, prefix: &str) -> impl Iterator<Item = String> {
        let partitions = [0..21, 22..42, 43..64][node].clone();
        let ids = (0..).map(move |number| format!("{prefix}{node}-{number}"));
        ids.filter(move |id| partitions.contains(&(Sha256::digest(id)[0] % 64)))
    }

    /// A player both of whose indexes lie on that node.
    pub fn player_on(&self, node: usize) -> String {
        let is_there = |player: &String| {
            let indexes = ["games", "running"].map(|kind| format!("meydan:{kind}:{player}"));
            indexes.iter().all(|index| self.owner_of(index) == node)
        };
        let mut players = (0..).map(|number| format!("player{number}."));
        players.find(is_there).unwrap()
    }

    /// The ids of the games that one node has.
    pub fn games_on(&self, node: usize) -> Vec<String> {
        let keys = self.nodes[node].keys("*:game:*").into_iter();
        keys.map(|key| key.rsplit(':').next().unwrap().into())
            .collect()
    }

    /// Moves a slot a few keys at a time, as `redis-cli --cluster reshard` does.
    pub async fn move_slot(&self, slot: u16, from: usize, to: usize) {
        self.move_keys(slot, from, to);
        let new_owner = id(&self.nodes[to]);
        for node in [to, from] {
            self.nodes[node].run::<()>(&format!("CLUSTER SETSLOT {slot} NODE {new_owner}"));
        }
        // If the slot went back before the old owner knew the new one's epoch, the older claim could
        // win, and each would then redirect to the other for good.
        until("the old owner has heard the new one", async || {
            let [own, heard] = [to, from].map(|node| epoch_of(&new_owner, &self.nodes[node]));
            own == heard
        })
        .await;
    }

    /// All but the last step, so the slot keeps its owner.
    pub fn move_keys(&self, slot: u16, from: usize, to: usize) {
        let (source, target) = (&self.nodes[from], &self.nodes[to]);
        target.run::<()>(&format!("CLUSTER SETSLOT {slot} IMPORTING {}", id(source)));
        source.run::<()>(&format!("CLUSTER SETSLOT {slot} MIGRATING {}", id(target)));
        while let keys @ [_, ..] = source
            .run::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 2"))
            .as_slice()
        {
            source
                .call::<()>((
                    "MIGRATE",
                    "127.0.0.1",
                    target.port.number,
                    "",
                    0,
                    5000,
                    "KEYS",
                    keys,
                ))
                .unwrap();
        }
    }
}

fn epoch_of(node_id: &str, known_to: &Redis) -> u64 {
    let nodes: String = known_to.run("CLUSTER NODES");
    let line = nodes.lines().find(|line| line.starts_with(node_id));
    line.unwrap().split(' ').nth(6).unwrap().parse().unwrap()
}

fn id(node: &Redis) -> String {
    node.run("CLUSTER MYID")
}
