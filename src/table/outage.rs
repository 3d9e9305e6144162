//! Makes up for time that was not the player's: an outage, or a jump of the store's clock.

use std::time::Duration;

use super::step::Step;
use super::{Actor, Adjustment, Change, Context, EventKind, Game, State, Status, Time};
use crate::vocabulary::Edition;

/// The shortest gap in a partition's pulse, or step back of its clock, that shows a fault.
pub(crate) const SHORTEST_OUTAGE: Duration = Duration::from_secs(2);

/// What a player gets to reconnect in, after the service has cut them off.
/// So a replica that cannot renew its lease cuts its players off this long before that lapses.
pub(crate) const TIME_TO_RETURN: Duration = Duration::from_secs(5);

/// A turn longer than this gets back only the time that an outage took from it. With a bank it gets
/// this much, because a bank must follow from the log, which does not show that time.
const LONGEST_FRESH_TURN: Duration = Duration::from_secs(3600);

/// A stretch of time in which players could not play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outage {
    pub start: Time,
    pub end: Time,
}

/// An outage that an operator has called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Maintenance {
    /// [`Time::NEVER`] if it lasts until it is lifted.
    pub until: Time,
}

/// Makes up for the outages of the current turn. `None` if it has met none.
pub(crate) fn restart_clock(
    game: &Game,
    state: &State,
    outages: &[Outage],
    context: Context,
) -> Option<Change> {
    let lineup = state.lineup(game);
    let turn = lineup.players_turn().filter(|_| state.pause.is_none())?;
    let lost_until = |end: Time| {
        let end = end.min(context.now);
        let overlap = |it: &Outage| it.end.min(end).since(it.start.max(turn.start));
        let overlaps = outages.iter().map(overlap);
        overlaps.fold(Duration::ZERO, Duration::saturating_add)
    };
    // An outage within the timeout's wait took no time, but may have stopped a move that was on its way.
    if lost_until(turn.clock_end() + lineup.wait_for_move()).is_zero() {
        return None;
    }
    let lost = lost_until(turn.clock_end());

    let mut step = Step::new(game, state, context, Some(turn.seat), Actor::Service);
    // The log shows what the player spent, since it does not show the outages.
    let spent = lineup.drawn_from_bank(context.now).saturating_sub(lost);
    if !spent.is_zero() {
        step.state.seat_mut(turn.seat).bank -= spent;
        step.record(EventKind::ClockAdjusted(Adjustment::Less(spent)));
    }
    step.seat = None;
    step.record(EventKind::ClockRestarted);
    step.note_moved_deadline();

    let left = lineup.time_left(context.now);
    let clock = game.terms.clock;
    let whole = clock.map_or(context.pace.idle_limit, |clock| clock.turn_time);
    let allowed = if game.full_bank().is_some() {
        whole.clamp(TIME_TO_RETURN, LONGEST_FRESH_TURN) + step.state.seat(turn.seat).bank
    } else if whole > LONGEST_FRESH_TURN {
        left + lost
    } else {
        whole
    };
    let allowed = allowed.max(left);
    let whole_limit = turn.withheld.and(clock).and_then(|it| it.first_move_limit);
    let limit = whole_limit.map(|limit| limit.max(turn.due.since(context.now)).min(allowed));
    step.start_clock(turn.seat, allowed, limit);
    Some(step.finish())
}

/// For a game whose latest event lies in the future, because the store's clock has been set back.
/// Whatever began after the present time begins now, and lasts as long. `None` for any other game.
pub(crate) fn set_clock_back(game: &Game, state: &State, context: Context) -> Option<Change> {
    let now = context.now;
    let mut turn = state.turn()?;
    if !state.lies_in_the_future(now) || context.edition == Edition::Earlier {
        return None;
    }

    let mut step = Step::new(game, state, context, None, Actor::Service);
    let clock_start = state.pause.map_or(turn.start, |pause| pause.start);
    let ahead = clock_start.since(now);
    turn.start = turn.start.min(now);
    turn.due = turn.due.earlier_by(ahead);
    step.state.status = Status::Running(turn);
    if let Some(pause) = &mut step.state.pause {
        pause.start = pause.start.earlier_by(ahead);
        pause.until = pause.until.earlier_by(ahead);
    }
    step.state.bring_back_to(now, game.create_time);
    step.record(EventKind::ClockRestarted);
    step.note_moved_deadline();
    Some(step.finish())
}

impl State {
    pub fn lies_in_the_future(&self, now: Time) -> bool {
        self.time.since(now) >= SHORTEST_OUTAGE
    }

    /// Dates nothing that has happened later than `now`.
    fn bring_back_to(&mut self, now: Time, create_time: Time) {
        let bring_back = |time: &mut Time| *time = now.min(*time);
        bring_back(&mut self.time);
        self.position_time.iter_mut().for_each(bring_back);
        for stand_in in self.seats.iter_mut().flat_map(|seat| &mut seat.stand_in) {
            bring_back(&mut stand_in.since);
        }
        for replacement in &mut self.replacements {
            bring_back(&mut replacement.time);
        }
        let Some(activity) = self.activity_mut() else {
            return;
        };
        // The game's creation stays as it is, so those who have not played take their seats anew.
        for play_time in &mut activity.play_times {
            *play_time = play_time.or(create_time).min(now);
        }
        bring_back(&mut activity.offer_time);
        for pause in &mut activity.pauses {
            bring_back(&mut pause.start);
            bring_back(&mut pause.end);
        }
    }
}
