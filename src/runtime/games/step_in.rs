//! Changes to a running game that nobody calls for: the clock's, and those for a player's absence.

use rand::seq::IndexedRandom;

use super::tolerance::Tolerance;
use super::writer::{Attempt, Extras};
use super::{ATTEMPTS, Applied, Games};
use crate::games::Move;
use crate::runtime::jobs::Assignment;
use crate::runtime::{Failure, Snapshot};
use crate::table::{self, Change, Leaving, Outage};
use crate::vocabulary::stored::Unreadable;

impl Games {
    /// The game of a claimed deadline or bot's turn. `None` if that is not due, and has been put back.
    pub(in crate::runtime) async fn load_if_due(
        &self,
        assignment: &mut Assignment,
    ) -> Result<Option<Snapshot>, Failure> {
        let Some(game) = assignment.load_if_next_job().await? else {
            return Ok(None);
        };
        if self.set_clock_back(&game).await? {
            return Ok(None);
        }
        if game.is_claimed_early() {
            let (job, (_, due)) = (&assignment.job, game.next_job());
            self.store.postpone(job, due, game.as_read()).await?;
            return Ok(None);
        }
        Ok(Some(game))
    }

    /// True if the store's clock has been set back since the game's latest event. The game has then
    /// been changed, and must be loaded again.
    pub(in crate::runtime) async fn set_clock_back(
        &self,
        before: &Snapshot,
    ) -> Result<bool, Failure> {
        let context = self.context(before.now);
        let change = table::set_clock_back(&before.game, &before.state, context);
        self.commit_if_needed(before, change).await
    }

    /// True if the turn has met an outage. The game has then been changed, and must be loaded again.
    pub(super) async fn restart_clock(
        &self,
        before: &Snapshot,
        outages: &[Outage],
    ) -> Result<bool, Failure> {
        let context = self.context(before.now);
        let change = table::restart_clock(&before.game, &before.state, outages, context);
        self.commit_if_needed(before, change).await
    }

    /// True if there was a change, whether or not another commit came first.
    async fn commit_if_needed(
        &self,
        before: &Snapshot,
        change: Option<Change>,
    ) -> Result<bool, Failure> {
        let Some(change) = change else {
            return Ok(false);
        };
        self.writer
            .commit(before, change, Extras::default())
            .await?;
        Ok(true)
    }

    /// Ends a pause, or acts for a player whose time has run out. `None` if another commit came first:
    /// that one has scheduled whatever is due now.
    pub(in crate::runtime) async fn time_out(
        &self,
        mut before: Snapshot,
        outages: &[Outage],
    ) -> Result<Option<Applied>, Failure> {
        let (head, mut tolerance) = (before.state.head, Tolerance::FIRST_TRY);
        for _ in 0..ATTEMPTS {
            let at_random = |moves: &[Move]| moves.choose(&mut rand::rng()).copied();
            let context = self.context(before.now);
            let change = table::expire(&before.game, &before.state, outages, context, at_random);
            let change = change.ok_or(Unreadable::Corrupt("turn"))?;
            let timing = tolerance.if_clocked(&before.game, before.now);
            let extras = Extras {
                timing,
                ..Extras::default()
            };
            match self.writer.commit(&before, change, extras).await? {
                Attempt::Applied(applied) => return Ok(Some(applied)),
                Attempt::Late => tolerance.widen(),
                Attempt::Conflict => return Ok(None),
            }

            before = self.shared.reader.load(&before.game.id).await?;
            if before.state.head != head || before.is_claimed_early() {
                return Ok(None);
            }
        }
        Err(Failure::CONTENDED)
    }

    /// Does what that record of the game's attendance calls for. False if the game or the record has
    /// changed.
    pub(in crate::runtime) async fn leave(
        &self,
        before: &Snapshot,
        leaving: Leaving,
        attendance: Vec<u8>,
        outages: &[Outage],
    ) -> Result<bool, Failure> {
        if before.lineup().is_lost_on_time(before.now) {
            return self.time_out(before.clone(), outages).await.map(|_| false);
        }
        // A stand-in or an ending stops the clock as it stands.
        if before.game.terms.clock.is_some() && self.restart_clock(before, outages).await? {
            return Ok(false);
        }
        let context = self.context(before.now);
        let change = table::leave(&before.game, &before.state, leaving, context);
        self.commit_for_attendance(before, change, Some(attendance))
            .await
    }

    /// Likewise for a player who is back.
    pub(in crate::runtime) async fn hand_back(
        &self,
        before: &Snapshot,
        seat: u8,
        attendance: Option<Vec<u8>>,
    ) -> Result<bool, Failure> {
        let context = self.context(before.now);
        let change = table::hand_back(&before.game, &before.state, seat, context);
        self.commit_for_attendance(before, change, attendance).await
    }

    /// True if it was applied.
    async fn commit_for_attendance(
        &self,
        before: &Snapshot,
        change: Option<Change>,
        attendance: Option<Vec<u8>>,
    ) -> Result<bool, Failure> {
        let change = change.ok_or(Unreadable::Corrupt("attendance"))?;
        let extras = Extras {
            attendance,
            ..Extras::default()
        };
        let commit = self.writer.commit(before, change, extras);
        Ok(matches!(commit.await?, Attempt::Applied(_)))
    }
}
