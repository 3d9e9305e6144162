//! Checks what a game is created with.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::opening::parse_opening;
use super::parse_duration;
use super::seats::{parse_bot_level, parse_seat};
use super::time::{DAY, FORTNIGHT, HOUR};
use crate::games::{Board, GameKind};
use crate::table::{
    Group, NotificationRules, Occupant, PresenceRules, Terms, TimeControl, USUAL_LAG_ALLOWANCE,
};
use crate::v1;
use crate::vocabulary::Seed;
use crate::vocabulary::api::{InvalidField, Parsed, Within};
use crate::vocabulary::text::in_words;

const TURN_TIMES: RangeInclusive<Duration> = Duration::from_millis(100)..=FORTNIGHT;
const LAG_ALLOWANCES: RangeInclusive<Duration> = Duration::ZERO..=Duration::from_secs(2);
const USUAL_NEWS_DELAY: Duration = Duration::from_secs(2);

/// Everything in the request but its `game_id`.
pub(crate) fn parse_terms(request: v1::CreateGameRequest) -> Parsed<Terms> {
    let opening = parse_opening(request.setup, request.seats.len(), request.rated)?;
    let chosen_seed = match request.seed.as_slice() {
        [] => None,
        _ if request.rated || !opening.kind().needs_seed() => {
            let seeded = GameKind::ALL.iter().filter(|kind| kind.needs_seed());
            let games = in_words(seeded.map(|kind| kind.title()), "or");
            return Err(InvalidField::new(
                "seed",
                format_args!("is only for unrated {games}"),
            ));
        }
        seed => Some(
            seed.try_into()
                .map_err(|_| InvalidField::new("seed", "must be 32 bytes"))?,
        ),
    };
    let has_clock = request.clock.is_some();
    let notifications = request
        .notifications
        .map(|rules| parse_notifications(rules, has_clock));
    let group = (!request.group.is_empty()).then(|| parse_group(&request.group));
    let seats = parse_seats(request.seats)?;
    let clock = request.clock.map(|clock| parse_clock(clock, &opening));
    let presence = request
        .presence
        .map(|rules| parse_presence(rules, &opening));
    Ok(Terms {
        seats,
        opening,
        clock: clock.transpose().within("clock")?,
        rated: request.rated,
        allow_spectators: request.allow_spectators,
        allow_abort: request.allow_abort,
        labels: parse_labels(request.labels)?,
        chosen_seed: chosen_seed.map(Seed::new),
        group: group.transpose()?,
        presence: presence.transpose().within("presence")?,
        notifications: notifications.transpose().within("notifications")?,
    })
}

pub(crate) fn parse_group(name: &str) -> Parsed<Group> {
    Group::new(name).map_err(|problem| InvalidField::new("group", problem))
}

fn parse_presence(rules: v1::PresenceRules, opening: &Board) -> Parsed<PresenceRules> {
    let parse_limit = |limit| parse_duration("absence_limit", limit, Duration::from_secs(1)..=DAY);
    let absence_limit = rules.absence_limit.map(parse_limit).transpose()?;
    let stand_in = (rules.stand_in != 0).then(|| parse_bot_level("stand_in", rules.stand_in));
    let stand_in = stand_in.transpose()?;
    if stand_in.is_some() && absence_limit.is_none() && opening.seat_count() == 2 {
        let problem = "needs an absence_limit, unless the game is between teams";
        return Err(InvalidField::new("stand_in", problem));
    }
    Ok(PresenceRules {
        absence_limit,
        stand_in,
    })
}

fn parse_notifications(rules: v1::NotificationRules, has_clock: bool) -> Parsed<NotificationRules> {
    if rules.time_low.is_some() && !has_clock {
        return Err(InvalidField::new("time_low", "needs a clock"));
    }
    let parse_delay = |delay| parse_duration("delay", delay, Duration::ZERO..=DAY);
    let parse_time_low = |left| parse_duration("time_low", left, TURN_TIMES);
    Ok(NotificationRules {
        delay: rules.delay.map_or(Ok(USUAL_NEWS_DELAY), parse_delay)?,
        time_low: rules.time_low.map(parse_time_low).transpose()?,
    })
}

fn parse_seats(seats: Vec<v1::Seat>) -> Parsed<Vec<Occupant>> {
    let mut occupants = Vec::new();
    for (index, seat) in seats.into_iter().enumerate() {
        let field = format!("seats[{index}]");
        let occupant = parse_seat(&field, seat)?;
        if occupant.player().is_some() && occupants.contains(&occupant) {
            let problem = "a player holds at most one seat";
            return Err(InvalidField::new("player_id", problem)).within(field);
        }
        occupants.push(occupant);
    }
    Ok(occupants)
}

fn parse_clock(clock: v1::TimeControl, opening: &Board) -> Parsed<TimeControl> {
    let [turn_time, grace, increment] =
        [clock.turn_time, clock.first_turn_grace, clock.increment].map(Option::unwrap_or_default);
    let parse_bank = |bank| parse_duration("bank", bank, Duration::from_secs(1)..=FORTNIGHT);
    let parse_allowance = |allowance| parse_duration("lag_allowance", allowance, LAG_ALLOWANCES);
    let parse_limit =
        |limit| parse_duration("first_move_limit", limit, Duration::from_secs(1)..=DAY);
    let has_bank_alone = clock.bank.is_some() && turn_time == Default::default();
    let clock = TimeControl {
        turn_time: match has_bank_alone {
            true => Duration::ZERO,
            false => parse_duration("turn_time", turn_time, TURN_TIMES)?,
        },
        first_turn_grace: parse_duration("first_turn_grace", grace, Duration::ZERO..=HOUR)?,
        forfeit_after: clock.forfeit_after,
        abort_on_no_show: clock.abort_on_no_show,
        bank: clock.bank.map(parse_bank).transpose()?,
        increment: parse_duration("increment", increment, Duration::ZERO..=HOUR)?,
        timeout_loses_set: clock.timeout_loses_set,
        lag_allowance: clock
            .lag_allowance
            .map_or(Ok(USUAL_LAG_ALLOWANCE), parse_allowance)?,
        first_move_limit: clock.first_move_limit.map(parse_limit).transpose()?,
    };
    match contradiction_in(clock, opening) {
        Some((field, problem)) => Err(InvalidField::new(field, problem)),
        None => Ok(clock),
    }
}

/// The field at fault, and why.
fn contradiction_in(clock: TimeControl, opening: &Board) -> Option<(&'static str, &'static str)> {
    let loses_game = clock.forfeit_after == 1;
    if clock.bank.is_none() && !clock.increment.is_zero() {
        Some(("increment", "needs a bank"))
    } else if clock.timeout_loses_set && opening.clone().lose_set().is_none() {
        Some((
            "timeout_loses_set",
            "is only for a game that is played in sets",
        ))
    } else if clock.timeout_loses_set && loses_game {
        Some((
            "timeout_loses_set",
            "cannot go with a forfeit_after of 1, which loses the whole game",
        ))
    } else if clock.turn_time.is_zero() && !clock.timeout_loses_set && !loses_game {
        Some((
            "turn_time",
            "may be zero only if forfeit_after is 1 or timeout_loses_set is on",
        ))
    } else {
        None
    }
}

fn parse_labels(labels: BTreeMap<String, String>) -> Parsed<BTreeMap<String, String>> {
    let problem = if labels.len() > 16 {
        "a game has at most 16"
    } else if labels.keys().any(|key| !(1..=64).contains(&key.len())) {
        "each key must be 1 to 64 bytes"
    } else if labels.values().any(|value| value.len() > 256) {
        "each value must be at most 256 bytes"
    } else {
        return Ok(labels);
    };
    Err(InvalidField::new("labels", problem))
}
