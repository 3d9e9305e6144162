use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::StoreResult;
use crate::table::{Game, GameId, PlayerId, Time};

/// A create that takes longer than this is refused.
pub(crate) const LONGEST_CREATE: Duration = Duration::from_secs(10);

/// A listing whose game has not appeared by then is removed.
pub(super) const ORPHAN_AGE: Duration = LONGEST_CREATE.saturating_mul(3);

/// Where indexes lie on other shards than their games, a failover can lose an entry alone. So a
/// game's listing stays marked as unindexed until its entries have outlasted this.
pub(super) const INDEX_CHECK_DELAY: Duration = Duration::from_secs(30);

/// A game in a player's index. Entries and their text both sort oldest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// An entry with the players whose indexes hold it: enough to remove it when its game is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listing {
    pub entry: Entry,
    pub players: Vec<PlayerId>,
}

impl Listing {
    pub fn of(game: &Game) -> Listing {
        Listing {
            entry: Entry::of(game),
            players: game.players().cloned().collect(),
        }
    }

    /// Touches only that player's indexes.
    pub fn for_one(entry: &Entry, player: &PlayerId) -> Listing {
        Listing {
            entry: entry.clone(),
            players: vec![player.clone()],
        }
    }

    pub(super) fn parse(text: &str) -> Option<Listing> {
        let mut lines = text.split('\n');
        let entry = Entry::parse(lines.next()?)?;
        Some(Listing {
            entry,
            players: lines
                .map(|line| PlayerId::new(line).ok())
                .collect::<Option<_>>()?,
        })
    }

    pub(super) fn text(&self) -> String {
        self.players
            .iter()
            .fold(self.entry.to_string(), |text, player| {
                text + "\n" + player.as_str()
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexed {
    Wholly,
    /// An index's shard is away. The create marks the listing, for the sweep to finish.
    Partly,
}

/// Each player's games. An entry is written before its game, so readers must check its uid.
#[async_trait]
pub(crate) trait Index {
    /// Adds the listing to both scopes, and schedules its removal in case the create never comes.
    async fn add_listing(&self, listing: &Listing) -> StoreResult<Indexed>;

    /// Makes the listing's entries as safe as an acknowledged commit. True if any was missing, or
    /// may be so new that a failover could still lose it.
    async fn restore_entries(&self, listing: &Listing, scopes: &[Scope]) -> StoreResult<bool>;

    /// Leaves a listing marked as unindexed, for a later claim.
    async fn check_again_later(&self, listing: &Listing) -> StoreResult<()>;

    async fn mark_indexed(&self, listing: &Listing) -> StoreResult<()>;

    async fn remove_from_running(&self, listing: &Listing) -> StoreResult<()>;

    /// Removes the listing from both scopes, and then from the schedule.
    async fn remove_listing(&self, listing: &Listing) -> StoreResult<()>;

    /// Up to `limit` entries older than `before`, newest first.
    async fn page(
        &self,
        player: &PlayerId,
        scope: Scope,
        before: Option<&Entry>,
        limit: usize,
    ) -> StoreResult<Vec<Entry>>;
}
