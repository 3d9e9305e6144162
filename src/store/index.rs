use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::StoreResult;
use crate::table::{Game, GameId, Group, Lineup, PlayerId, Time};

/// A create that takes longer than this is refused.
pub(crate) const LONGEST_CREATE: Duration = Duration::from_secs(10);

/// A listing whose game has not appeared by then is removed.
pub(super) const ORPHAN_AGE: Duration = LONGEST_CREATE.saturating_mul(3);

/// Where indexes lie on other shards than their games, a failover can lose an entry alone. So a
/// game's listing stays marked as unindexed until its entries have outlasted this.
pub(crate) const INDEX_CHECK_DELAY: Duration = Duration::from_secs(30);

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

    pub fn parse(text: &str) -> Option<Entry> {
        let (time, rest) = text.split_once(' ')?;
        let (uid, id) = rest.split_once(' ')?;
        Some(Entry {
            create_time: Time(time.parse().ok()?),
            uid: uid.parse().ok()?,
            id: GameId::new(id).ok()?,
        })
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

    pub(super) fn parse(text: &str) -> Option<Listing> {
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

    pub(super) fn text(&self) -> String {
        let add_line = |text: String, owner| match owner {
            Owner::Player(player) => text + "\n" + player.as_str(),
            Owner::Group(group) => text + "\n" + GROUP_MARK + group.as_str(),
        };
        self.owners().fold(self.entry.to_string(), add_line)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexed {
    Wholly,
    /// An index's shard is away. The create marks the listing, for the sweep to finish.
    Partly,
}

/// Each player's and each group's games. An entry is written before its game, so readers must check its uid.
#[async_trait]
pub(crate) trait Index {
    /// Adds the listing to both scopes, and schedules its removal in case the create never comes.
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Indexed>;

    /// Makes the listing's entries as safe as an acknowledged commit. True if any was missing, or
    /// may be so new that a failover could still lose it.
    ///
    /// A follower may have searched past such an entry, so it is also noted as late. So is any entry
    /// that has not been since `replaced`, the time of its game's latest replacement.
    async fn restore_entries(
        &self,
        listing: &Listing,
        scopes: &[Scope],
        replaced: Option<Time>,
    ) -> StoreResult<bool>;

    /// Leaves a listing marked as unindexed, for a later claim.
    async fn check_again_later(&self, listing: &Listing) -> StoreResult<()>;

    async fn mark_indexed(&self, listing: &Listing) -> StoreResult<()>;

    async fn remove_from_running(&self, listing: &Listing) -> StoreResult<()>;

    /// Removes the listing from both scopes and the late entries, and then from the schedule.
    async fn remove_listing(&self, listing: &Listing) -> StoreResult<()>;

    /// Up to `limit` entries older than `before`, newest first.
    async fn page(
        &self,
        owner: &Owner,
        scope: Scope,
        before: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>>;

    /// Up to `limit` entries newer than `after`, of running and ended games, oldest first.
    async fn entries_after(
        &self,
        owner: &Owner,
        after: &Entry,
        limit: usize,
    ) -> StoreResult<Vec<Entry>>;

    /// Up to `limit` entries that were noted as late after that time, oldest note first. No two notes
    /// of one owner share a time.
    async fn late_entries(
        &self,
        owner: &Owner,
        after: Time,
        limit: usize,
    ) -> StoreResult<Vec<(Time, Entry)>>;

    /// Tells the followers of the listing's owners that its game exists.
    async fn announce(&self, listing: &Listing) -> StoreResult<()>;
}
