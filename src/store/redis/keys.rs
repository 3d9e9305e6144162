//! Key names, which are part of the stored format. Users' text always comes last, so that it
//! cannot spell another key or change a hash tag.

use sha2::{Digest, Sha256};

use crate::codec::stored;
use crate::store::{Owner, Queue, Scope, Task, Topic};
use crate::table::{GameId, Group, LeaseId, PlayerId};
use crate::vocabulary::Format;

/// One hash tag in each band of 256 cluster slots, so that partitions spread evenly over nodes.
const TAGS: [u16; 64] = [
    14, 270, 117, 703, 29, 21, 736, 122, 175, 761, 76, 212, 148, 140, 227, 43, 109, 101, 266, 343,
    134, 720, 6, 253, 68, 60, 777, 163, 55, 231, 156, 742, 712, 106, 261, 269, 133, 727, 1, 9, 203,
    67, 770, 164, 52, 236, 151, 159, 13, 277, 110, 118, 242, 26, 731, 125, 172, 766, 71, 79, 753,
    147, 220, 44,
];

pub(super) const PARTITIONS: usize = TAGS.len();

pub(super) struct Keys {
    pub prefix: String,
    pub partitions: Vec<Partition>,
    pub results: String,
    pub subscriptions: String,
    pub facts: String,
    pub erasures: String,
    pub erasure_times: String,
}

pub(super) struct Partition {
    game_prefix: String,
    events_prefix: String,
    requests_prefix: String,
    held_prefix: String,
    taken_prefix: String,
    queues: Vec<(Queue, String)>,
    pub listings: String,
    /// Apart from `listings`, so that the games that were never archived are found without a scan.
    pub archived_listings: String,
    /// Archived games, by when they are due to leave.
    pub leaving: String,
    /// On a Cluster, the listings of new games, until their entries have been seen in the indexes.
    pub unindexed: String,
    pub sweep: String,
    /// By when their leases lapse.
    pub hosts: String,
    /// Only the hosts that may still renew, each with its count of rewrites.
    pub leases: String,
    guests_prefix: String,
    pub news: String,
}

impl Keys {
    pub fn new(prefix: &str) -> Keys {
        let partition = |tag| {
            let key = |name: &str| format!("{prefix}:{{{tag}}}:{name}");
            Partition {
                game_prefix: key("game:"),
                events_prefix: key("events:"),
                requests_prefix: key("requests:"),
                held_prefix: key("held:"),
                taken_prefix: key("taken:"),
                leaving: key("leaving"),
                queues: Queue::all()
                    .map(|queue| (queue, key(&queue_name(queue))))
                    .collect(),
                listings: key("listings"),
                archived_listings: key("archived"),
                unindexed: key("unindexed"),
                sweep: key("sweep"),
                hosts: key("hosts"),
                leases: key("leases"),
                guests_prefix: key("guests:"),
                news: key("news"),
            }
        };
        Keys {
            prefix: prefix.into(),
            partitions: TAGS.into_iter().map(partition).collect(),
            results: format!("{prefix}:{{results}}:stream"),
            subscriptions: format!("{prefix}:{{results}}:subscriptions"),
            erasures: format!("{prefix}:{{results}}:erasures"),
            erasure_times: format!("{prefix}:{{results}}:erasure-times"),
            facts: format!("{prefix}:{{results}}:facts"),
        }
    }

    pub fn of(&self, id: &GameId) -> &Partition {
        &self.partitions[self.number_of(id)]
    }

    /// Which partition has the game.
    pub fn number_of(&self, id: &GameId) -> usize {
        usize::from(Sha256::digest(id.as_str())[0]) % PARTITIONS
    }

    pub fn is_in(&self, partition: &Partition, id: &GameId) -> bool {
        self.of(id).sweep == partition.sweep
    }

    pub fn index(&self, owner: &Owner, scope: Scope) -> String {
        let name = match (owner, scope) {
            (Owner::Player(_), Scope::All) => "games",
            (Owner::Player(_), Scope::Running) => "running",
            (Owner::Group(_), Scope::All) => "group-games",
            (Owner::Group(_), Scope::Running) => "group-running",
        };
        format!("{}:{name}:{}", self.prefix, owner.name())
    }

    pub fn late_entries(&self, owner: &Owner) -> String {
        let name = match owner {
            Owner::Player(_) => "late",
            Owner::Group(_) => "group-late",
        };
        format!("{}:{name}:{}", self.prefix, owner.name())
    }

    pub fn erasure(&self, player: &PlayerId) -> String {
        format!("{}:erasure:{}", self.prefix, player.as_str())
    }

    /// A topic's channel is named after its key.
    pub fn channel(&self, topic: &Topic) -> String {
        match topic {
            Topic::Game(id) => self.of(id).game(id),
            Topic::Results => self.results.clone(),
            Topic::List(owner) => self.index(owner, Scope::Running),
            Topic::Notification(partition) => self.partitions[*partition].news.clone(),
        }
    }

    pub fn topic(&self, channel: &str) -> Option<Topic> {
        let (kind, rest) = channel
            .strip_prefix(&self.prefix)?
            .get(1..)?
            .split_once(':')?;
        let topic = match (kind, rest.strip_prefix("game:")) {
            ("running", _) => Topic::List(Owner::Player(PlayerId::new(rest).ok()?)),
            ("group-running", _) => Topic::List(Owner::Group(Group::new(rest).ok()?)),
            (_, Some(id)) => Topic::Game(GameId::new(id).ok()?),
            _ if channel == self.results => Topic::Results,
            _ => Topic::Notification(
                self.partitions
                    .iter()
                    .position(|each| each.news == channel)?,
            ),
        };
        Some(topic)
    }
}

impl Partition {
    pub fn game(&self, id: &GameId) -> String {
        [&self.game_prefix, id.as_str()].concat()
    }

    pub fn events(&self, id: &GameId) -> String {
        [&self.events_prefix, id.as_str()].concat()
    }

    pub fn requests(&self, id: &GameId) -> String {
        [&self.requests_prefix, id.as_str()].concat()
    }

    pub fn guests(&self, host: LeaseId) -> String {
        format!("{}{}", self.guests_prefix, host.0)
    }

    pub fn held(&self, format: Format) -> String {
        format!("{}{}", self.held_prefix, format.0)
    }

    /// The key and the member that mark an id as taken. Many small sets take far less memory than
    /// one large one, or a key for each id.
    pub fn taken_id(&self, id: &GameId) -> (String, Vec<u8>) {
        let digest = Sha256::digest(id.as_str());
        let key = format!("{}{}", self.taken_prefix, hex::encode(&digest[1..3]));
        (key, digest[3..11].into())
    }

    /// For each format that this build knows.
    pub fn all_held(&self) -> Vec<String> {
        stored::known_formats()
            .map(|format| self.held(format))
            .collect()
    }

    pub fn queue(&self, queue: Queue) -> &str {
        let found = self.queues.iter().find(|(known, _)| *known == queue);
        &found.expect("a queue of a known format").1
    }

    /// The first release knows no outbox, and looks for results among the deadlines. So each entry
    /// of format 1's outbox has a copy there, marked as `lua/mirror.lua` says.
    pub fn mirror(&self, queue: Queue) -> Option<&str> {
        let deadlines = Queue {
            task: Task::Deadline,
            ..queue
        };
        (queue == Queue::outbox(Format::FIRST)).then(|| self.queue(deadlines))
    }

    /// An ended game is in this queue until it is retired, whichever release ended or retires it.
    pub fn last_queue(&self, format: Format) -> &str {
        let outbox = Queue::outbox(format);
        self.mirror(outbox).unwrap_or(self.queue(outbox))
    }
}

fn queue_name(Queue { task, format }: Queue) -> String {
    let name = match task {
        Task::Deadline => "due",
        Task::BotTurn => "bots",
        Task::Result => "outbox",
        Task::Check => "checks",
    };
    match format {
        Format::FIRST => name.into(),
        Format(number) => format!("{name}:{number}"),
    }
}

#[cfg(test)]
mod tests {
    use redis::cluster_routing::Slot;

    use super::*;

    #[test]
    fn each_partition_lies_in_its_own_band_of_slots() {
        for (band, partition) in (0..).zip(&Keys::new("meydan").partitions) {
            let slot = Slot::for_key(partition.game(&GameId::new("any").unwrap()));
            assert!((256 * band..256 * (band + 1)).any(|number| Slot::new(number) == Some(slot)));
        }
    }
}
