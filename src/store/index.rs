use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::{Item, LONGEST_CREATE, StoreResult};
use crate::table::{Game, GameId, Group, Lineup, PlayerId, Time};

/// A listing whose game has not appeared by then is removed.
pub(crate) const ORPHAN_AGE: Duration = LONGEST_CREATE.saturating_mul(3);

/// A failover can lose an entry and keep its game. So a
/// game's listing stays queued for indexing until its entries have outlasted this.
pub(crate) const INDEX_CHECK_DELAY: Duration = Duration::from_secs(30);

/// How long a game on one shard waits for an index on another.
pub(crate) const LONGEST_INDEX_WAIT: Duration = Duration::from_millis(250);

/// A player's id has no control characters, so this marks a listing's line as its group's.
const GROUP_MARK: &str = "\t";

/// Whose list of games an index is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Player(PlayerId),
    Group(Group),
}

impl Owner {
    /// A player who was replaced keeps the game among all their games, but not the running ones.
    pub fn has(&self, lineup: Lineup, scope: Scope) -> bool {
        match (self, scope) {
            (Owner::Player(player), Scope::All) => lineup.names(player),
            (Owner::Player(player), Scope::Running) => lineup.seat_of(player).is_some(),
            (Owner::Group(group), _) => lineup.game.terms.group.as_ref() == Some(group),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Owner::Player(player) => player.as_str(),
            Owner::Group(group) => group.as_str(),
        }
    }
}

/// A game in an index. Entries and their text both sort oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub create_time: Time,
    pub uid: Uuid,
    pub id: GameId,
}

impl Entry {
    pub fn of(game: &Game) -> Entry {
        Entry {
            create_time: game.create_time,
            uid: game.uid,
            id: game.id.clone(),
        }
    }

    /// Not a game's: it sorts just before any entry with that time and uid.
    pub fn just_before(create_time: Time, uid: Uuid) -> Entry {
        Entry {
            create_time,
            uid,
            id: GameId::new("-").expect("the least id"),
        }
    }
}

impl Item for Entry {
    fn parse(text: &str) -> Option<Entry> {
        let (time, rest) = text.split_once(' ')?;
        let (uid, id) = rest.split_once(' ')?;
        Some(Entry {
            create_time: Time(time.parse().ok()?),
            uid: uid.parse().ok()?,
            id: GameId::new(id).ok()?,
        })
    }

    fn game_id(&self) -> Option<&GameId> {
        Some(&self.id)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:017} {} {}",
            self.create_time.0,
            self.uid.simple(),
            self.id
        )
    }
}

/// An entry with those whose indexes hold it: enough to remove it when its game is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listing {
    pub entry: Entry,
    pub players: Vec<PlayerId>,
    pub group: Option<Group>,
}

impl Listing {
    pub fn of(lineup: Lineup) -> Listing {
        Listing {
            entry: Entry::of(lineup.game),
            players: lineup.players().cloned().collect(),
            group: lineup.game.terms.group.clone(),
        }
    }

    /// Touches only that player's indexes.
    pub fn for_one(entry: &Entry, player: &PlayerId) -> Listing {
        Listing {
            entry: entry.clone(),
            players: vec![player.clone()],
            group: None,
        }
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = Owner> {
        let players = self.players.iter().cloned().map(Owner::Player);
        players.chain(self.group.clone().map(Owner::Group))
    }
}

impl Item for Listing {
    fn parse(text: &str) -> Option<Listing> {
        let mut lines = text.split('\n');
        let entry = Entry::parse(lines.next()?)?;
        let (mut players, mut group) = (Vec::new(), None);
        for line in lines {
            match line.strip_prefix(GROUP_MARK) {
                Some(name) => group = Some(Group::new(name).ok()?),
                None => players.push(PlayerId::new(line).ok()?),
            }
        }
        Some(Listing {
            entry,
            players,
            group,
        })
    }

    fn game_id(&self) -> Option<&GameId> {
        Some(&self.entry.id)
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.fmt(f)?;
        self.owners().try_for_each(|owner| match owner {
            Owner::Player(_) => write!(f, "\n{}", owner.name()),
            Owner::Group(_) => write!(f, "\n{GROUP_MARK}{}", owner.name()),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    All,
    Running,
}

impl Scope {
    pub const BOTH: [Scope; 2] = [Scope::All, Scope::Running];
}

/// Which part of an index to read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Span<'a> {
    /// Newest first.
    Before(Option<&'a Entry>),
    /// Oldest first.
    After(&'a Entry),
}

/// Each player's and each group's games. An entry is written before its game, so readers must check its uid.
#[async_trait]
pub(crate) trait Indexes {
    /// Whether an index can lie on another shard than its games.
    fn is_sharded(&self) -> bool;

    /// A write that was given up on lands whenever a hung shard wakes, so an entry there may be newer
    /// than it seems.
    fn may_have_just_woken(&self, owner: &Owner) -> bool;

    /// A create's first write, which a store that takes no new games refuses.
    async fn queue_unlisting(&self, listing: &Listing, due: Time) -> StoreResult<()>;

    /// A new game waits for it, so it is given up if another shard is slow to answer.
    async fn add_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()>;

    /// Makes the entry as safe as an acknowledged commit. False if it is missing, and may not be added.
    async fn secure_entry(
        &self,
        owner: &Owner,
        scope: Scope,
        entry: &Entry,
        may_add: bool,
    ) -> StoreResult<bool>;

    /// For [`Scope::All`], it removes the running and the late entry too.
    async fn remove_entry(&self, owner: &Owner, scope: Scope, entry: &Entry) -> StoreResult<()>;

    async fn entries(
        &self,
        owner: &Owner,
        scope: Scope,
        span: Span<'_>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>>;

    /// Notes that the entry has joined the index late, unless it has been noted since that time.
    async fn note_late(
        &self,
        owner: &Owner,
        entry: &Entry,
        unless_since: Option<Time>,
    ) -> StoreResult<()>;

    /// Up to `limit` entries that were noted as late after that time, oldest note first. No two notes
    /// of one owner share a time.
    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>>;

    /// Tells the owner's followers that the game exists.
    async fn announce_entry(&self, owner: &Owner, entry: &Entry) -> StoreResult<()>;
}
