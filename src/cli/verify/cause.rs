//! Works out from a commit's first event what must have led to it, and has the table do that again.

use std::time::Duration;

use anyhow::{Context as _, bail, ensure};

use crate::codec::api;
use crate::games::Move;
use crate::table::{
    self, Action, Adjustment, Change, Command, Context, Game, Leaving, Lineup, Outage, Pace,
    Ruling, State, Tag, Time,
};
use crate::v1::game_event::Kind;
use crate::v1::{Actor, BotLevel, EndReason, GameEvent};
use crate::vocabulary::{Choice, Edition};

/// A log shows neither the service's idle limit nor its outages, so each is taken as the least.
const INSTANT: Duration = Duration::from_micros(1);

/// Makes the commit that `rest` begins with.
pub(super) fn replay_one(
    game: &Game,
    state: Option<&State>,
    rest: &[GameEvent],
    shown_throws: &[u8],
    edition: Edition,
) -> anyhow::Result<Change> {
    let event = rest.first().context("it is missing")?;
    let version = state.map_or(0, |state| state.head.version) + 1;
    ensure!(
        event.version == version,
        "the log has version {} in its place",
        event.version
    );
    let context = Context {
        now: if state.is_some() {
            api::parse_time("time", event.time)?
        } else {
            game.create_time
        },
        tag: Tag::new(event.tag).context("it has no tag")?,
        pace: Pace {
            idle_limit: INSTANT,
            bot_delay: Duration::ZERO,
        },
        edition,
        shown_throws,
    };
    let Some(state) = state else {
        return Ok(table::open(game, context));
    };
    ensure!(!state.has_ended(), "the game had ended");

    let command = match event.actor() {
        Actor::Clock | Actor::Service => return step_in(state.lineup(game), rest, context),
        Actor::Arbiter => Command::Rule(ruling_behind(event, context.now)?),
        actor => Command::Seat {
            seat: seat_of(event, game)?,
            is_bots: actor == Actor::Bot,
            action: action_behind(rest)?,
            expected: None,
            think_time: think_time_behind(rest, state.lineup(game), context.now)?,
        },
    };
    let change = table::apply(game, state, &command, context)?;
    ensure!(!change.events.is_empty(), "it changes nothing");
    Ok(change)
}

/// For what the service or its clock did.
fn step_in(lineup: Lineup, rest: &[GameEvent], context: Context) -> anyhow::Result<Change> {
    let (Lineup { game, state }, event) = (lineup, &rest[0]);
    let leave = |leaving| {
        let left = table::leave(game, state, leaving, context);
        left.context("no absence limit had run out")
    };
    match (event.actor(), &event.kind) {
        (Actor::Service, Some(Kind::GameEnded(ended)))
            if ended.reason() == EndReason::Cancelled =>
        {
            Ok(table::apply(game, state, &Command::Abort, context)?)
        }
        (Actor::Service, Some(Kind::GameEnded(ended))) if ended.reason() == EndReason::Left => {
            match event.seat {
                0 => leave(Leaving::Together),
                _ => leave(Leaving::Loss(seat_of(event, game)?)),
            }
        }
        (Actor::Service, Some(Kind::GameEnded(ended))) if ended.reason() == EndReason::NoShow => {
            leave(Leaving::NoShow(seat_of(event, game)?))
        }
        (_, Some(Kind::SeatChanged(changed))) if changed.stand_in() != BotLevel::Unspecified => {
            leave(Leaving::StandIn(seat_of(event, game)?))
        }
        (_, Some(Kind::SeatChanged(_))) => {
            let returned = table::hand_back(game, state, seat_of(event, game)?, context);
            returned.context("no stand-in was keeping the seat")
        }
        (_, Some(Kind::ClockRestarted(_))) => match table::set_clock_back(game, state, context) {
            Some(set_back) => Ok(set_back),
            None => restart(lineup, Duration::ZERO, context),
        },
        (_, Some(Kind::ClockAdjusted(adjusted))) => match api::parse_change(adjusted.change)? {
            Adjustment::Less(spent) => restart(lineup, spent, context),
            Adjustment::More(_) => bail!("only an arbiter gives time"),
        },
        _ => {
            let mut shown = rest.iter().filter_map(move_of);
            let choose = |legal: &[Move]| {
                let play = shown.next().filter(|play| legal.contains(play));
                play.or(legal.first().copied())
            };
            table::expire(game, state, &[], context, choose).context("time had not run out")
        }
    }
}

/// Whatever else the turn had drawn from its bank, an outage must have taken.
fn restart(lineup: Lineup, spent: Duration, context: Context) -> anyhow::Result<Change> {
    let (game, mut state) = (lineup.game, lineup.state.clone());
    let mut start = context.now;
    if let Some(turn) = state.turn_mut() {
        start = turn.start;
        // Without banks the deadline here is only the earliest possible, which may leave no time to lose.
        if game.full_bank().is_none() {
            turn.due = turn.due.max(start + INSTANT);
        }
    }
    let lost = lineup.drawn_from_bank(context.now).saturating_sub(spent);
    if let Some(turn) = state.turn().filter(|_| lost.is_zero() && !spent.is_zero()) {
        // It took nothing, so it came within the timeout's wait.
        start = turn.clock_end();
    }
    let end = start + lost.max(INSTANT);
    let restarted = table::restart_clock(game, &state, &[Outage { start, end }], context);
    restarted.context("no player's clock was running")
}

/// The table then works the lag out again, and so finds one that the quota or the time taken did not allow.
fn think_time_behind(
    rest: &[GameEvent],
    lineup: Lineup,
    now: Time,
) -> anyhow::Result<Option<Duration>> {
    let mut commit = rest.iter().take_while(|event| event.tag == rest[0].tag);
    let Some(lag) = commit.find_map(|event| event.lag) else {
        return Ok(None);
    };
    let lag = Duration::try_from(lag).context("its lag is negative")?;
    Ok(Some(lineup.time_on_position(now).saturating_sub(lag)))
}

fn ruling_behind(event: &GameEvent, now: Time) -> anyhow::Result<Ruling> {
    Ok(match &event.kind {
        Some(Kind::GamePaused(paused)) => {
            let limit = api::parse_time("until", paused.until)?.since(now);
            api::parse_pause(api::duration(limit))?
        }
        Some(Kind::GameResumed(_)) => Ruling::Resume,
        Some(Kind::ClockAdjusted(adjusted)) => api::parse_adjustment(event.seat, adjusted.change)?,
        Some(Kind::SeatChanged(changed)) => {
            api::parse_replacement(event.seat, changed.occupant.clone())?
        }
        Some(Kind::GameEnded(ended)) => api::parse_adjudication(ended.verdict)?,
        _ => bail!("no arbiter can cause it"),
    })
}

fn action_behind(rest: &[GameEvent]) -> anyhow::Result<Action> {
    let play_behind = |event: Option<&GameEvent>| {
        let choice = event.and_then(choice_behind);
        Ok(match choice.context("no player can cause it here")? {
            Choice::Throw { entropy, .. } => Action::Throw(api::parse_entropy(entropy)?),
            Choice::Move(play) => Action::Move(play),
        })
    };
    match &rest[0].kind {
        Some(Kind::DrawOffered(_)) => Ok(Action::OfferDraw),
        Some(Kind::DrawDeclined(_)) => Ok(Action::AnswerDraw { accept: false }),
        Some(Kind::GameEnded(ended)) if ended.reason() == EndReason::Resigned => Ok(Action::Resign),
        Some(Kind::GameEnded(ended)) if ended.reason() == EndReason::Cancelled => Ok(Action::Abort),
        Some(Kind::GameEnded(ended)) if ended.reason() == EndReason::DrawAgreed => {
            Ok(Action::AnswerDraw { accept: true })
        }
        Some(Kind::SeatChanged(changed)) if changed.stand_in() != BotLevel::Unspecified => {
            Ok(Action::Resign)
        }
        // The player took their seat back by playing.
        Some(Kind::SeatChanged(_)) => play_behind(rest.get(1)),
        _ => play_behind(rest.first()),
    }
}

fn seat_of(event: &GameEvent, game: &Game) -> anyhow::Result<u8> {
    let seat = game.seats().find(|&seat| u32::from(seat) == event.seat);
    seat.context("the game has no such seat")
}

fn choice_behind(event: &GameEvent) -> Option<Choice<'_, Move>> {
    Move::choice_behind(event.kind.as_ref()?)
}

fn move_of(event: &GameEvent) -> Option<Move> {
    match choice_behind(event)? {
        Choice::Move(play) => Some(play),
        Choice::Throw { .. } => None,
    }
}

pub(super) struct Thrown<'a> {
    pub byte: u8,
    pub entropy: &'a [u8],
}

pub(super) fn throw_behind(event: &GameEvent) -> Option<Thrown<'_>> {
    match choice_behind(event)? {
        Choice::Throw { byte, entropy } => Some(Thrown { byte, entropy }),
        Choice::Move(_) => None,
    }
}
