//! What an arbiter may do to a running game.

use std::time::Duration;

use super::step::{FULL_LOG, Step};
use super::{
    Adjustment, EventKind, MOST_REPLACEMENTS, Occupant, Outage, Replacement, Status, Time, Turn,
};
use crate::vocabulary::{EndReason, Refusal, Side, Verdict};

const MOST_TIME_ON_A_CLOCK: Duration = Duration::from_secs(365 * 24 * 3600);

/// Past this many, a game takes its two oldest pauses and the time between them for one.
const MOST_PAUSES_KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Pause { limit: Duration },
    Resume,
    AdjustClock { seat: u8, change: Adjustment },
    ReplaceSeat { seat: u8, occupant: Occupant },
    Adjudicate(Verdict),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pause {
    pub start: Time,
    /// When the game resumes by itself.
    pub until: Time,
}

impl Step<'_> {
    pub fn rule(&mut self, ruling: &Ruling, turn: Turn) -> Result<(), Refusal> {
        match *ruling {
            Ruling::Pause { .. } | Ruling::AdjustClock { .. } if self.is_log_full() => {
                let problem =
                    format!("a game takes no pause or adjustment after {FULL_LOG} events");
                return Err(Refusal::unfit("game_id", problem));
            }
            Ruling::Pause { limit } => self.pause(limit),
            Ruling::Resume => self.resume(),
            Ruling::AdjustClock { seat, change } => self.adjust_clock(seat, change, turn)?,
            Ruling::ReplaceSeat { seat, ref occupant } => self.replace(seat, occupant)?,
            Ruling::Adjudicate(verdict) => self.end_early(verdict, EndReason::Adjudicated, None),
        }
        Ok(())
    }

    fn pause(&mut self, limit: Duration) {
        self.settle_bank();
        let (start, until) = (self.clock_time(), self.context.now + limit);
        self.state.pause = Some(Pause { start, until });
        self.record(EventKind::Paused { until });
    }

    pub fn resume(&mut self) {
        let (Some(Pause { start, .. }), Some(turn)) = (self.state.pause.take(), self.state.turn())
        else {
            return;
        };
        let first_move_limit = turn.withheld.map(|_| turn.due.since(start));
        self.start_clock(turn.seat, turn.clock_end().since(start), first_move_limit);
        self.record(EventKind::Resumed);
        let (version, end) = (self.state.head.version, self.context.now);
        if let Some(activity) = self.state.activity_mut() {
            activity.resume_version = version;
            activity.pauses.push(Outage { start, end });
            if activity.pauses.len() > MOST_PAUSES_KEPT {
                let oldest = activity.pauses.remove(0);
                activity.pauses[0].start = oldest.start;
            }
        }
    }

    fn adjust_clock(&mut self, seat: u8, change: Adjustment, turn: Turn) -> Result<(), Refusal> {
        self.turn_to(seat)?;
        if self.game.terms.clock.is_none() {
            return Err(Refusal::unfit("change", "the game has no clock"));
        }
        let has_banks = self.game.full_bank().is_some();
        let lineup = self.lineup();
        // A player keeps their bank while a stand-in plays.
        if lineup.bot_in(seat).is_some() || (!has_banks && lineup.playing_bot(seat).is_some()) {
            return Err(Refusal::unfit("seat", "a bot plays it, and has no clock"));
        }
        let is_running = lineup.players_turn().is_some() && seat == turn.seat;
        if !has_banks && !is_running {
            return Err(Refusal::NotYourTurn { seat: turn.seat });
        }

        let old_bank = self.state.seat(seat).bank;
        let bank_change = match change {
            Adjustment::Less(amount) if has_banks => Adjustment::Less(amount.min(old_bank)),
            _ => change,
        };
        if has_banks {
            self.state.seat_mut(seat).bank = within_limit(change.applied_to(old_bank))?;
        }
        if is_running {
            self.state.status = Status::Running(turn.adjusted(bank_change, self.clock_time())?);
        }
        self.record(EventKind::ClockAdjusted(change));
        if is_running {
            self.note_moved_deadline();
        }
        Ok(())
    }

    fn replace(&mut self, seat: u8, occupant: &Occupant) -> Result<(), Refusal> {
        self.turn_to(seat)?;
        let lineup = self.lineup();
        if lineup.occupant(seat) == occupant && lineup.stand_in_for(seat).is_none() {
            return Ok(());
        }
        let mut sittings = lineup.sittings();
        if occupant.player().is_some()
            && sittings.any(|(_, held, by)| held != seat && by == occupant)
        {
            let problem = "the player has held another seat in this game";
            return Err(Refusal::unfit("occupant.player_id", problem));
        }
        drop(sittings);
        if self.state.replacements.len() >= MOST_REPLACEMENTS {
            let problem = format!("a game takes at most {MOST_REPLACEMENTS} replacements");
            return Err(Refusal::unfit("occupant", problem));
        }

        if self.state.turn().is_some_and(|turn| turn.seat == seat) {
            self.state.kept_time = None;
        }
        let (version, time) = (self.state.head.version + 1, self.context.now);
        self.change_seat(seat, |state| {
            state.replacements.push(Replacement {
                seat,
                occupant: occupant.clone(),
                version,
                time,
            });
            state
                .draw_offer
                .take_if(|side| *side == Side::of_seat(seat));
            let record = state.seat_mut(seat);
            (record.stand_in, record.timeouts_in_a_row) = (None, 0);
            if let Some(activity) = state.activity_mut() {
                activity.play_times[usize::from(seat) - 1] = time;
            }
        });
        Ok(())
    }

    /// Makes `seat` that of the ruling's event.
    fn turn_to(&mut self, seat: u8) -> Result<(), Refusal> {
        let count = self.state.board.seat_count();
        if !(1..=count).contains(&seat) {
            return Err(Refusal::unfit("seat", format!("must be 1 to {count}")));
        }
        self.seat = Some(seat);
        Ok(())
    }
}

impl Turn {
    fn adjusted(mut self, mut change: Adjustment, now: Time) -> Result<Turn, Refusal> {
        // What is taken comes off the clock's own time first, and only then off a first move's limit.
        if let (Adjustment::Less(amount), Some(withheld)) = (change, self.withheld) {
            self.withheld = Some(withheld.saturating_sub(amount));
            change = Adjustment::Less(amount.saturating_sub(withheld));
        }
        let left = within_limit(change.applied_to(self.due.since(now)))?;
        // A deadline that has passed stays where it is, unless time is given.
        self.due = match left.is_zero() {
            true => self.due.min(now),
            false => now + left,
        };
        Ok(self)
    }
}

fn within_limit(time: Duration) -> Result<Duration, Refusal> {
    if time > MOST_TIME_ON_A_CLOCK {
        return Err(Refusal::unfit("change", "a clock holds at most a year"));
    }
    Ok(time)
}
