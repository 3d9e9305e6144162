//! Key names, which are part of the stored format. Users' text always comes last, so that it
//! cannot spell another key or change a hash tag.

use std::ops::Deref;

use sha2::{Digest, Sha256};

use crate::store::{JobKind, Owner, Queue, Scope, Topic};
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

/// A script's call declares each of these that its input has.
#[derive(Clone, PartialEq)]
pub(super) struct Key(String);

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub(super) struct Keys {
    pub prefix: String,
    pub partitions: Vec<Partition>,
}

pub(super) struct Partition {
    /// With its hash tag.
    prefix: String,
}

pub(super) fn partition_of(id: &GameId) -> usize {
    usize::from(Sha256::digest(id.as_str())[0]) % PARTITIONS
}

impl Keys {
    pub fn new(prefix: &str) -> Keys {
        let partition = |tag| Partition {
            prefix: format!("{prefix}:{{{tag}}}:"),
        };
        Keys {
            prefix: prefix.into(),
            partitions: TAGS.into_iter().map(partition).collect(),
        }
    }

    pub fn of(&self, id: &GameId) -> &Partition {
        &self.partitions[partition_of(id)]
    }

    /// One of the keys that lie with the stream of results.
    pub fn beside_results(&self, name: &str) -> Key {
        Key(format!("{}:{{results}}:{name}", self.prefix))
    }

    pub fn results(&self) -> Key {
        self.beside_results("stream")
    }

    pub fn index(&self, owner: &Owner, scope: Scope) -> Key {
        let name = match (owner, scope) {
            (Owner::Player(_), Scope::All) => "games",
            (Owner::Player(_), Scope::Running) => "running",
            (Owner::Group(_), Scope::All) => "group-games",
            (Owner::Group(_), Scope::Running) => "group-running",
        };
        Key(format!("{}:{name}:{}", self.prefix, owner.name()))
    }

    pub fn late_entries(&self, owner: &Owner) -> Key {
        let name = match owner {
            Owner::Player(_) => "late",
            Owner::Group(_) => "group-late",
        };
        Key(format!("{}:{name}:{}", self.prefix, owner.name()))
    }

    pub fn erasure(&self, player: &PlayerId) -> Key {
        Key(format!("{}:erasure:{}", self.prefix, player.as_str()))
    }

    /// A topic's channel is named after its key.
    pub fn channel(&self, topic: &Topic) -> String {
        let Key(name) = match topic {
            Topic::Game(id) => self.of(id).game(id),
            Topic::Results => self.results(),
            Topic::List(owner) => self.index(owner, Scope::Running),
            Topic::Notifications(partition) => self.partitions[*partition].notifications(),
        };
        name
    }

    pub fn topic(&self, channel: &str) -> Option<Topic> {
        let unprefixed = channel.strip_prefix(&self.prefix)?.strip_prefix(':')?;
        let (kind, rest) = unprefixed.split_once(':')?;
        let has_channel = |partition: &Partition| channel.starts_with(&partition.prefix);
        Some(match (kind, rest.strip_prefix("game:")) {
            ("running", _) => Topic::List(Owner::Player(PlayerId::new(rest).ok()?)),
            ("group-running", _) => Topic::List(Owner::Group(Group::new(rest).ok()?)),
            ("{results}", _) => Topic::Results,
            (_, Some(id)) => Topic::Game(GameId::new(id).ok()?),
            (_, None) => Topic::Notifications(self.partitions.iter().position(has_channel)?),
        })
    }
}

impl Partition {
    fn key(&self, name: &str, suffix: &str) -> Key {
        Key([&self.prefix, name, suffix].concat())
    }

    pub fn game(&self, id: &GameId) -> Key {
        self.key("game:", id.as_str())
    }

    pub fn log(&self, id: &GameId) -> Key {
        self.key("events:", id.as_str())
    }

    pub fn requests(&self, id: &GameId) -> Key {
        self.key("requests:", id.as_str())
    }

    pub fn sweep(&self) -> Key {
        self.key("sweep", "")
    }

    /// The ids of its running games.
    pub fn running_games(&self) -> Key {
        self.key("playing", "")
    }

    /// How many writes each lease has made. A lease that is not here has been revoked.
    pub fn lease_counts(&self) -> Key {
        self.key("leases", "")
    }

    pub fn games_under(&self, lease: LeaseId) -> Key {
        self.key("guests:", &lease.to_string())
    }

    /// The key and the member that mark an id as taken. Many small sets take far less memory than
    /// one large one, or a key for each id.
    pub fn taken_id(&self, id: &GameId) -> (Key, Vec<u8>) {
        let digest = Sha256::digest(id.as_str());
        let key = self.key("taken:", &hex::encode(&digest[1..3]));
        (key, digest[3..11].into())
    }

    pub fn notifications(&self) -> Key {
        self.queue(JobKind::Notification.queue())
    }

    pub fn queue(&self, Queue { kind, format }: Queue) -> Key {
        // Of format 1's queues, only the held games' has its number.
        match format.filter(|&format| format != Format::FIRST || kind == JobKind::Archiving) {
            Some(Format(number)) => self.key(kind.name(), &format!(":{number}")),
            None => self.key(kind.name(), ""),
        }
    }
}

#[cfg(test)]
mod tests {
    use redis::cluster_routing::Slot;

    use super::*;

    #[test]
    fn each_partition_lies_in_its_own_band_of_slots() {
        for (band, partition) in (0..).zip(&Keys::new("meydan").partitions) {
            let slot = Slot::for_key(&*partition.sweep());
            assert!((256 * band..256 * (band + 1)).any(|number| Slot::new(number) == Some(slot)));
        }
    }
}
