//! What is added to a game without an event: entries in its trail, and its annulment.

use std::fmt;

use async_trait::async_trait;

use super::{Entry, Item, Job, StoreResult, Written};
use crate::table::{Annulment, GameId, Head, Time};

/// An annulment that some store, the archive or the results may still lack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PendingAnnulment {
    pub entry: Entry,
    pub annulment: Annulment,
}

impl Item for PendingAnnulment {
    fn parse(text: &str) -> Option<PendingAnnulment> {
        let (entry, rest) = text.split_once('\n')?;
        let (time, note) = rest.split_once('\n')?;
        Some(PendingAnnulment {
            entry: Entry::parse(entry)?,
            annulment: Annulment {
                time: Time(time.parse().ok()?),
                note: note.into(),
            },
        })
    }

    fn game_id(&self) -> Option<&GameId> {
        Some(&self.entry.id)
    }
}

impl fmt::Display for PendingAnnulment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Annulment { time, note } = &self.annulment;
        write!(f, "{}\n{}\n{note}", self.entry, time.0)
    }
}

#[async_trait]
pub(crate) trait Amendments {
    /// Does nothing after `latest`, or if there is no such game.
    async fn add_to_trail(&self, id: &GameId, entries: &[u8], latest: Time) -> StoreResult<()>;

    /// Queues a [`PendingAnnulment`] as safely as a commit is kept, unless there is maintenance.
    async fn queue_annulment(&self, job: &Job, due: Time) -> StoreResult<Written>;

    /// Gives the game's annulment, which becomes `proposed` if it had none. `None` unless the game is at `head`.
    async fn annul(&self, id: &GameId, head: Head, proposed: &[u8])
    -> StoreResult<Option<Vec<u8>>>;
}
