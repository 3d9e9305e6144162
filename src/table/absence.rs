//! How long players may stay away, and what that leads to. The contract's `PresenceRules` has the rules.

use std::time::Duration;

use super::{Attendance, Leaving, Lineup, Occupant, Outage, Time};
use crate::vocabulary::{BotLevel, Side};

/// How long their side's turn lasts before an absent player loses, unless the limit is less.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
/// How long a game waits at an empty table, once every limit would have run out.
const EMPTY_TABLE_WAIT: Duration = Duration::from_secs(600);
/// No limit runs out this soon after an outage. By then a library pauses up to four seconds between
/// tries, and the first may take its whole ten, since the service is seldom well at once.
const TIME_AFTER_OUTAGE: Duration = Duration::from_secs(20);
/// Sides that left within this time of each other may have been cut off by one fault.
const LEFT_TOGETHER: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PresenceRules {
    pub absence_limit: Option<Duration>,
    pub stand_in: Option<BotLevel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Absence {
    pub seat: u8,
    pub deadline: Option<Time>,
}

/// A wait that ends in something, unless a player comes or plays first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wait {
    ForSeat(u8),
    ForAnyone,
}

impl Lineup<'_> {
    fn absence_limit(self) -> Option<Duration> {
        self.game.terms.presence?.absence_limit
    }

    pub(super) fn has_stand_ins(self) -> bool {
        let rules = self.game.terms.presence;
        rules.is_some_and(|rules| rules.stand_in.is_some())
    }

    /// Such a bot is always at the table.
    pub(super) fn has_own_bot(self) -> bool {
        self.game.seats().any(|seat| self.bot_in(seat).is_some())
    }

    pub(super) fn is_sides_turn(self, seat: u8) -> bool {
        let turn = self.state.turn();
        turn.is_some_and(|turn| Side::of_seat(turn.seat) == Side::of_seat(seat))
    }

    /// When the arbiter last gave a seat to a bot, which may have come to an empty table.
    fn bots_arrival(self) -> Time {
        let replacements = self.state.replacements.iter();
        let by_bots = replacements.filter(|it| matches!(it.occupant, Occupant::Bot(_)));
        by_bots.map(|it| it.time).max().unwrap_or_default()
    }

    /// The soonest that a player who is past their limit can lose in the current turn.
    pub(super) fn soonest_loss(self, outages: &[Outage]) -> Option<Time> {
        let limit = self.absence_limit().filter(|_| !self.has_stand_ins())?;
        self.end_of_wait(self.state.turn()?.start, limit.min(TIME_TO_ANSWER), outages)
    }

    /// When a wait ends that stands still in the game's pauses and in `outages`. `None` during a pause.
    fn end_of_wait(self, mut from: Time, length: Duration, outages: &[Outage]) -> Option<Time> {
        let activity = self.state.activity.as_deref()?;
        let mut standstills = [&activity.pauses, outages].concat();
        standstills.sort_by_key(|standstill| standstill.start);
        let mut end = from + length;
        for standstill in standstills {
            if standstill.start < end {
                end = end + standstill.end.since(standstill.start.max(from));
                from = from.max(standstill.end);
            }
        }
        self.state.pause.is_none().then_some(end)
    }
}

impl Attendance {
    /// For a running game.
    pub fn absences(&self, lineup: Lineup, now: Time) -> Vec<Absence> {
        let is_attended = !self.is_table_empty(lineup, now);
        let deadline = |seat| {
            let wait = Wait::ForSeat(seat);
            let is_running = is_attended && !lineup.awaits_return(seat);
            is_running.then(|| self.deadline(lineup, wait, &[]))?
        };
        let absent = self
            .without_stream(lineup)
            .filter(|&(_, since)| since <= now);
        let absence = |(seat, _)| Absence {
            seat,
            deadline: deadline(seat),
        };
        absent.map(absence).collect()
    }

    /// When the next player who has no stream turns absent.
    pub fn next_absence(&self, lineup: Lineup, now: Time) -> Option<Time> {
        let times = self.without_stream(lineup).map(|(_, since)| since);
        times.filter(|&since| since > now).min()
    }

    /// Only a game with an absence limit has an empty table, since nothing else would end the wait there.
    pub fn is_table_empty(&self, lineup: Lineup, now: Time) -> bool {
        self.empty_from(lineup).is_some_and(|time| time <= now)
    }

    /// `None` while a player has a stream, or if a seat has its own bot.
    fn empty_from(&self, lineup: Lineup) -> Option<Time> {
        lineup.absence_limit()?;
        let has_stream = |seat| self.has_stream(lineup.person_in(seat));
        if lineup.has_own_bot() || lineup.players_seats().any(has_stream) {
            return None;
        }
        self.without_stream(lineup).map(|(_, since)| since).max()
    }

    /// What absence has led to by now, if anything.
    pub fn overdue(&self, lineup: Lineup, now: Time) -> Option<Leaving> {
        let is_off_turn = |wait| Some(wait) != lineup.state.turn().map(|it| Wait::ForSeat(it.seat));
        let overdue = self.waits(lineup, now).filter(|&(_, end)| end <= now);
        let (wait, _) = overdue.min_by_key(|&(wait, end)| (end, is_off_turn(wait)))?;
        match wait {
            Wait::ForSeat(seat) => self.consequence(lineup, seat, now),
            Wait::ForAnyone => self.verdict_on_empty_table(lineup),
        }
    }

    /// When a wait next ends, or the table turns empty.
    pub(super) fn next_leaving(&self, lineup: Lineup, now: Time) -> Option<Time> {
        let emptying = self.empty_from(lineup).filter(|&time| time > now);
        let ends = self.waits(lineup, now).map(|(_, end)| end);
        ends.chain(emptying).min()
    }

    /// Gives each overdue wait back what the outages took, and time to return after the last of them.
    pub fn excuse(&mut self, lineup: Lineup, outages: &[Outage], now: Time) {
        let Some(last) = outages.last() else { return };
        let overdue = self.waits(lineup, now).filter(|&(_, end)| end <= now);
        for (wait, _) in overdue.collect::<Vec<_>>() {
            let fair_end = self.deadline(lineup, wait, outages).unwrap_or_default();
            let fair_end = fair_end.max(last.end + TIME_AFTER_OUTAGE);
            match wait {
                _ if fair_end <= now => {}
                Wait::ForSeat(seat) => {
                    self.of_mut(lineup.person_in(seat)).extended_deadline = fair_end;
                }
                Wait::ForAnyone => self.extended_deadline = fair_end,
            }
        }
    }

    /// The waits that lead to something as the table stands, each with its end.
    fn waits(&self, lineup: Lineup, now: Time) -> impl Iterator<Item = (Wait, Time)> {
        let seats = self.without_stream(lineup).map(|(seat, _)| seat);
        let seats = seats.filter(move |&seat| self.consequence(lineup, seat, now).is_some());
        let anyone = self.is_table_empty(lineup, now).then_some(Wait::ForAnyone);
        let waits = seats.map(Wait::ForSeat).chain(anyone);
        waits.filter_map(move |wait| Some((wait, self.deadline(lineup, wait, &[])?)))
    }

    /// What it leads to if that seat's limit runs out as the table stands.
    fn consequence(&self, lineup: Lineup, seat: u8, now: Time) -> Option<Leaving> {
        lineup.state.turn()?;
        let is_attended = !self.is_table_empty(lineup, now);
        if lineup.awaits_return(seat) {
            None
        } else if is_attended && lineup.has_stand_ins() {
            Some(Leaving::StandIn(seat))
        } else if !lineup.state.seat(seat).has_acted {
            Some(Leaving::NoShow(seat))
        } else {
            (is_attended && lineup.is_sides_turn(seat)).then_some(Leaving::Loss(seat))
        }
    }

    /// When the wait ends, at the earliest.
    fn deadline(&self, lineup: Lineup, wait: Wait, outages: &[Outage]) -> Option<Time> {
        let last_return = self.last_return.max(lineup.bots_arrival());
        let end = self.end_of_limit(lineup, wait, last_return, outages)?;
        let Wait::ForSeat(seat) = wait else {
            return Some(end.max(self.extended_deadline));
        };
        let can_lose = lineup.state.seat(seat).has_acted && lineup.is_sides_turn(seat);
        let soonest_loss = lineup.soonest_loss(outages).filter(|_| can_lose);
        let extended = self.of(lineup.person_in(seat)).extended_deadline;
        Some(end.max(extended).max(soonest_loss.unwrap_or_default()))
    }

    pub(super) fn end_of_limit(
        &self,
        lineup: Lineup,
        wait: Wait,
        last_return: Time,
        outages: &[Outage],
    ) -> Option<Time> {
        let limit = lineup.absence_limit()?;
        let (from, length) = match wait {
            Wait::ForSeat(seat) if lineup.state.seat(seat).has_acted => {
                (self.left_at(lineup, seat).max(last_return), limit)
            }
            Wait::ForSeat(seat) => (self.left_at(lineup, seat), limit),
            Wait::ForAnyone => {
                let times = lineup.game.seats().map(|seat| self.left_at(lineup, seat));
                (times.max()?, limit + EMPTY_TABLE_WAIT)
            }
        };
        lineup.end_of_wait(from, length, outages)
    }

    /// When the seat's player was last present, played or sat down, or else when they resigned.
    fn left_at(&self, lineup: Lineup, seat: u8) -> Time {
        match lineup.state.seat(seat).stand_in {
            Some(stand_in) if stand_in.is_for_good => stand_in.since,
            _ => {
                let present_until = self.of(lineup.person_in(seat)).present_until;
                present_until.max(lineup.play_time(seat))
            }
        }
    }

    fn verdict_on_empty_table(&self, lineup: Lineup) -> Option<Leaving> {
        let last_to_go = |side| {
            let seats = lineup.game.seats_of(side);
            seats.map(|seat| (self.left_at(lineup, seat), seat)).max()
        };
        let mut sides = [last_to_go(Side::First)?, last_to_go(Side::Second)?];
        sides.sort();
        let [(first_time, _), (last_time, _)] = sides;
        if last_time.since(first_time) <= LEFT_TOGETHER {
            return Some(Leaving::Together);
        }

        let team_of = |seat| lineup.game.seats_of(Side::of_seat(seat));
        let has_only_stand_ins = |seat| team_of(seat).all(|it| lineup.stand_in_for(it).is_some());
        let mut seats = sides.into_iter().map(|(_, seat)| seat);
        let (_, to_move) = last_to_go(Side::of_seat(lineup.state.turn()?.seat))?;
        let loser = seats
            .find(|&seat| has_only_stand_ins(seat))
            .unwrap_or(to_move);
        Some(match lineup.has_side_acted(Side::of_seat(loser)) {
            true => Leaving::Loss(loser),
            false => Leaving::NoShow(loser),
        })
    }
}
