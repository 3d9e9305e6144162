use std::time::Duration;

use async_trait::async_trait;

use super::{QueueEdit, StoreResult};
use crate::table::{Game, GameId, Head, Tag, Time};
use crate::vocabulary::Format;

/// A create that takes longer than this is refused.
pub(crate) const LONGEST_CREATE: Duration = Duration::from_secs(10);

pub(crate) type RequestKey = [u8; 16];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Records {
    pub format: Format,
    pub head: Head,
    pub game: Vec<u8>,
    pub state: Vec<u8>,
    /// Empty if it has none.
    pub annulment: Vec<u8>,
}

impl Records {
    pub fn format_and_head(&self) -> (Format, Head) {
        (self.format, self.head)
    }
}

#[derive(Debug)]
pub(crate) struct Loaded {
    pub now: Time,
    pub records: Option<Records>,
    /// Empty until it is first written.
    pub attendance: Vec<u8>,
    pub receipt: Option<Vec<u8>>,
}

/// Part of a game's log, with the records as they were at the same instant.
#[derive(Debug)]
pub(crate) struct Log {
    pub now: Time,
    pub records: Option<Records>,
    /// The tag of the event that the part starts after, if there is one.
    pub tag_before: Option<Tag>,
    pub events: Vec<(Tag, Vec<u8>)>,
    /// Only a part that begins with the first event has it.
    pub trail: Vec<u8>,
}

/// Enough to tell whether a notice has been missed.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Glance {
    /// `None` if there is no such game.
    pub head: Option<Head>,
    /// Empty if the game has none.
    pub attendance: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Creation {
    pub id: GameId,
    pub records: Records,
    /// At least one.
    pub events: Vec<Vec<u8>>,
    pub edits: Vec<QueueEdit>,
    /// At most [`LONGEST_CREATE`] after the game's creation time.
    pub latest_arrival: Time,
}

#[derive(Clone, Debug)]
pub(crate) struct Commit {
    pub id: GameId,
    pub after: Head,
    pub old_format: Format,
    pub format: Format,
    pub tag: Tag,
    pub state: Vec<u8>,
    pub events: Vec<Vec<u8>>,
    pub receipt: Option<(RequestKey, Vec<u8>)>,
    /// At least one, since a game always has a next job.
    pub edits: Vec<QueueEdit>,
    pub notice: Vec<u8>,
    /// `None` if it may arrive at any time.
    pub timing: Option<Timing>,
    /// The commit conflicts unless the game's attendance is still this record.
    pub attendance: Option<Vec<u8>>,
    /// Entries for the game's trail, if any.
    pub trail: Vec<u8>,
    pub copies: Copies,
}

/// Which of the store's replicas must have an event before it is acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Copies {
    /// One that lags may be left out, so that play goes on.
    Usual,
    /// None is left out. A lost move can be made again, but a secret that was shown stays known.
    All,
}

impl Copies {
    /// An ending reveals its game's seed. If a failover then lost that ending, the game would go
    /// on with throws that anyone can foresee.
    pub fn for_ending_of(game: &Game) -> Copies {
        match game.seed {
            Some(_) => Copies::All,
            None => Copies::Usual,
        }
    }
}

/// The time that a commit's events carry, and how far from it the store's may be on arrival.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub time: Time,
    pub tolerance: Duration,
    /// The commit is also late if its partition's pulse has had a gap since this time.
    pub no_outage_since: Option<Time>,
}

/// What became of a create or a commit. Unless it was applied, nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    /// Now, or when the very same was sent before.
    Applied,
    /// Another write came first.
    Conflict,
    /// It arrived outside its tolerance, or after an outage.
    Late,
    InMaintenance,
}

impl Commit {
    pub fn head(&self) -> Head {
        Head {
            version: self.after.version + self.events.len() as u32,
            tag: self.tag,
        }
    }
}

#[async_trait]
pub(crate) trait GameRecords {
    /// An estimate of the store's time, which needs no round trip.
    fn now(&self) -> Time;

    /// Makes a real write, to show that commits can succeed, and sets [`GameRecords::now`] right.
    async fn probe(&self) -> StoreResult<()>;

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded>;

    /// Up to `limit` events after that version.
    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log>;

    async fn glance(&self, id: &GameId) -> StoreResult<Glance>;

    /// Stores a game whose listing has just been added. It conflicts if the id is taken.
    async fn create(&self, creation: &Creation) -> StoreResult<Written>;

    /// Does all of the commit or none of it. It conflicts if the game is no longer at `after` or
    /// in `old_format`, or if its request has a receipt already.
    async fn commit(&self, commit: &Commit) -> StoreResult<Written>;

    /// For a request that changed nothing, and must change nothing when it is repeated. It conflicts
    /// if the game is no longer at `head`, or if the request has another receipt already.
    async fn file_receipt(
        &self,
        id: &GameId,
        head: Head,
        request: RequestKey,
        receipt: &[u8],
    ) -> StoreResult<Written>;

    /// Publishes the notice of a signal on the game's topic, unless that seat has sent too many, on any replica.
    /// False if it has. It may drop the notice of a game that is gone.
    async fn send_signal(&self, id: &GameId, seat: u8, notice: &[u8]) -> StoreResult<bool>;

    /// Whether a commit can be read for a while before it is safe enough to acknowledge.
    fn waits_for_replicas(&self) -> bool;

    /// Succeeds once the event at `head` is as safe as an acknowledged commit. A replay needs
    /// this, because the first attempt may have failed while waiting for Redis's replicas.
    async fn confirm(&self, id: &GameId, head: Head, copies: Copies) -> StoreResult<()>;

    /// Like [`GameRecords::confirm`] for a game's last event, but without a write if the game has been
    /// retired, which comes only after that.
    async fn confirm_ending(
        &self,
        id: &GameId,
        format: Format,
        head: Head,
        copies: Copies,
    ) -> StoreResult<()>;
}
