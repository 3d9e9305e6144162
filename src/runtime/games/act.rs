//! Changes to a running game that a player, a bot or a backend calls for.

use std::sync::Arc;
use std::time::Duration;

use super::tolerance::Tolerance;
use super::writer::{Attempt, Extras};
use super::{ATTEMPTS, Applied, Call, Games};
use crate::codec::stored::{self, Receipt};
use crate::runtime::{Account, Failure, Snapshot, traced};
use crate::store::{Copies, RequestKey, Timing};
use crate::table::{
    self, Change, Command, Expected, Game, GameId, Outage, RequestId, Ruling, SHORTEST_OUTAGE,
    State, Time,
};
use crate::vocabulary::Refusal;

/// An outage counts from the last beat before it, which may lie up to a second back.
const YOUNGEST_TURN_WITH_OUTAGE: Duration = SHORTEST_OUTAGE.saturating_sub(Duration::from_secs(1));

impl Games {
    pub async fn act(
        &self,
        id: &GameId,
        call: Call,
        request: Option<RequestId>,
    ) -> Result<Applied, Failure> {
        let key = request.map(|request| stored::request_key(call.player(), &request));
        let mut tolerance = Tolerance::FIRST_TRY;
        if let Some((before, command, change)) = self.judge_from_memory(id, &call) {
            let timing = Some(Timing {
                no_outage_since: charged_since(&before, &command),
                ..tolerance.around(before.now)
            });
            match self
                .commit(&before, (&call, &command), change, key, timing)
                .await?
            {
                Attempt::Applied(applied) => return Ok(applied),
                Attempt::Late => tolerance.widen(),
                Attempt::Conflict => {}
            }
        }
        // Boxed, so that the usual move does not pay for the room that this takes.
        let applied = Box::pin(self.act_on_stored(id, &call, key, tolerance)).await;
        if let (Err(Failure::Refused(refusal)), Some(player)) = (&applied, call.mover()) {
            Box::pin(self.note_if_too_late(id, player, refusal)).await;
        }
        applied
    }

    /// Saves the load, if this replica made or streamed the very commit that the caller expects. A refusal
    /// gives `None`, since only the store can tell whether it is deserved.
    fn judge_from_memory(&self, id: &GameId, call: &Call) -> Option<(Snapshot, Command, Change)> {
        // Without an expected version, a stale state could not be told from a lost race.
        let (expected, estimate) = (call.expected()?, self.store.now());
        let before = self.shared.recent.at(id, expected, estimate)?;
        call.check_seat(before.lineup()).ok()?;
        let command = call.command(before.lineup()).ok()?;
        let change = self.apply(&before, &command).ok()?;
        (!is_too_late(&before, &command)).then_some((before, command, change))
    }

    async fn act_on_stored(
        &self,
        id: &GameId,
        call: &Call,
        key: Option<RequestKey>,
        mut tolerance: Tolerance,
    ) -> Result<Applied, Failure> {
        let mut first_seen: Option<Arc<State>> = None;
        for _ in 0..ATTEMPTS {
            let (before, receipt) = match self.shared.reader.load_with_receipt(id, key).await {
                Err(Failure::GameNotFound) => {
                    let archived = self.shared.reader.get_archived(id, None).await?;
                    // As for any ended game, a caller without a seat is told that first.
                    call.check_seat(archived.lineup())?;
                    return Err(Refusal::GameOver.into());
                }
                loaded => loaded?,
            };
            let command = call.command(before.lineup())?;
            if let Some(receipt) = receipt {
                return self.replay(&before.game, &command, receipt).await;
            }
            call.check_seat(before.lineup())?;

            let first_seen = first_seen.get_or_insert_with(|| before.state.clone());
            let has_lost_race =
                command.is_positional() && !before.state.is_same_position(first_seen);
            let is_astray = self.is_from_another_history(&before, call.expected());
            if has_lost_race || is_astray.await? {
                let version = before.state.head.version;
                return Err(Refusal::VersionMismatch { version }.into());
            }

            if self.set_clock_back(&before).await? {
                continue;
            }
            if is_too_late(&before, &command) {
                self.time_out_before(before, &command).await?;
                continue;
            }

            let change = self.apply(&before, &command)?;
            let mut no_outage_since = charged_since(&before, &command);
            // The store looks for an outage, so they need to be read only once it has refused a commit.
            let was_refused = tolerance != Tolerance::FIRST_TRY;
            if no_outage_since.is_some() && was_refused {
                let outages = self.outages_of(&before).await?;
                if self.restart_clock(&before, &outages).await? {
                    continue;
                }
                no_outage_since = None;
            }
            let timing = tolerance.if_clocked(&before.game, before.now);
            let timing = timing.map(|timing| Timing {
                no_outage_since,
                ..timing
            });
            match self
                .commit(&before, (call, &command), change, key, timing)
                .await?
            {
                Attempt::Applied(applied) => return Ok(applied),
                Attempt::Late => tolerance.widen(),
                Attempt::Conflict => {}
            }
        }
        Err(Failure::CONTENDED)
    }

    /// Whether the game's event of the expected version has another tag.
    async fn is_from_another_history(
        &self,
        game: &Snapshot,
        expected: Option<Expected>,
    ) -> Result<bool, Failure> {
        let Some((version, tag)) = expected.and_then(|it| Some((it.version, it.tag?))) else {
            return Ok(false);
        };
        if version == game.state.head.version {
            return Ok(tag != game.state.head.tag);
        }
        if !game.state.is_position_of(version) {
            // The table refuses it, whatever its tag.
            return Ok(false);
        }
        let log = self.store.read_log(&game.game.id, version, 0).await?;
        Ok(log.tag_before != Some(tag))
    }

    /// Has the clock act ahead of a command that came too late. A throw or move then fails, unless
    /// its turn has been restarted.
    async fn time_out_before(&self, before: Snapshot, command: &Command) -> Result<(), Failure> {
        if let Command::Seat { seat, .. } = *command
            && before.lineup().keeps_spent_turn(seat)
        {
            return self.hand_back(&before, seat, None).await.map(drop);
        }
        let (outages, position) = (self.outages_of(&before).await?, before.state.clone());
        let Some(Applied { snapshot, .. }) = self.time_out(before, &outages).await? else {
            return Ok(());
        };
        if command.is_positional() && !snapshot.state.is_same_position(&position) {
            self.apply(&snapshot, command)?;
            let version = snapshot.state.head.version;
            return Err(Refusal::VersionMismatch { version }.into());
        }
        Ok(())
    }

    async fn outages_of(&self, game: &Snapshot) -> Result<Vec<Outage>, Failure> {
        let partition = self.store.partition_of(&game.game.id);
        Ok(traced("outages", self.store.outages(partition, game.now)).await?)
    }

    fn apply(&self, before: &Snapshot, command: &Command) -> Result<Change, Refusal> {
        let context = self.context(before.now);
        table::apply(&before.game, &before.state, command, context)
    }

    async fn commit(
        &self,
        before: &Snapshot,
        (call, command): (&Call, &Command),
        change: Change,
        key: Option<RequestKey>,
        timing: Option<Timing>,
    ) -> Result<Attempt, Failure> {
        let (after_version, events) = (before.state.head.version, change.events.len() as u32);
        let receipt = key.map(|key| (key, Receipt::new(command, after_version, events)));
        if change.events.is_empty() {
            return Box::pin(self.writer.leave_unchanged(before, receipt)).await;
        }
        let extras = Extras {
            receipt,
            timing,
            attendance: None,
            trail: call.trail_entry(before.lineup(), before.now),
        };
        self.writer.commit(before, change, extras).await
    }

    /// Answers a repeated request with the events of its first time.
    async fn replay(
        &self,
        game: &Game,
        command: &Command,
        receipt: Receipt,
    ) -> Result<Applied, Failure> {
        if !receipt.is_for(command) {
            return Err(Failure::RequestIdReused);
        }
        let (after, count) = (receipt.after_version, receipt.events);
        let reader = &self.shared.reader;
        let page = match reader
            .events_of(game, Account::UNLIMITED, after, count)
            .await
        {
            // Since the load, a failover has taken the events away, or the game has expired.
            Err(Failure::HistoryChanged | Failure::GameNotFound) => return Err(Failure::CONTENDED),
            page => page?,
        };
        let last = match receipt.events {
            0 => page.snapshot.state.head,
            _ => page.events.last().ok_or(Failure::CONTENDED)?.head(),
        };
        let confirmed = self.store.confirm(&game.id, last, Copies::Usual).await;
        if confirmed.is_err() && game.terms.clock.is_some() && !page.snapshot.state.has_ended() {
            // The clock runs on, but a client makes no other move until it has this answer.
            let partition = self.store.partition_of(&game.id);
            self.overload
                .note_in(partition, "moves that Redis's replicas lack");
        }
        confirmed?;
        Ok(Applied::replayed(page.snapshot, page.events))
    }
}

/// Whether a player's command must give way to a timeout that loses the game or the set.
fn is_too_late(before: &Snapshot, command: &Command) -> bool {
    let &Command::Seat {
        seat,
        is_bots: false,
        think_time,
        ..
    } = command
    else {
        return false;
    };
    let lineup = before.lineup();
    let takes_back_spent_turn = command.is_positional() && lineup.keeps_spent_turn(seat);
    let time = lineup.time_of_call(seat, think_time, before.now);
    takes_back_spent_turn || lineup.is_lost_on_time(time)
}

/// The start of the turn, if the command would take the time used so far off a clock for good, and
/// that time may hold an outage.
fn charged_since(before: &Snapshot, command: &Command) -> Option<Time> {
    before.game.terms.clock?;
    let lineup = before.lineup();
    let start = lineup.players_turn()?.start;
    let is_pause = matches!(command, Command::Rule(Ruling::Pause { .. }));
    let is_charged = is_pause || !lineup.drawn_from_bank(before.now).is_zero();
    (is_charged && before.now.since(start) >= YOUNGEST_TURN_WITH_OUTAGE).then_some(start)
}
