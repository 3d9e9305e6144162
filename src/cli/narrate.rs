//! Puts the API's events into words for a terminal.

use std::time::Duration;

use prost_types::Timestamp;

use super::clocks;
use super::output::printable;
use crate::codec::api;
use crate::games::{self, GameKind, Move};
use crate::table::Adjustment;
use crate::v1::create_game_request::Setup;
use crate::v1::game_event::Kind;
use crate::v1::game_state::Status;
use crate::v1::{
    self, Absence, Actor, EndReason, Game, GameEvent, GameState, Outcome, Side, Verdict, seat,
};
use crate::vocabulary::text::named_score;

pub(super) const BOT_LEVELS: [&str; 4] = ["easy", "medium", "hard", "expert"];

pub(super) fn occupant(game: &Game, seat: u32) -> Option<&seat::Occupant> {
    let index = seat.checked_sub(1)?;
    game.seats.get(index as usize)?.occupant.as_ref()
}

pub(super) fn name(game: &Game, seat: u32) -> String {
    let held = occupant(game, seat);
    match held {
        Some(seat::Occupant::PlayerId(id)) => printable(id),
        Some(seat::Occupant::Bot(level)) => {
            let has_twin = game
                .seats
                .iter()
                .filter(|other| other.occupant.as_ref() == held)
                .count()
                > 1;
            let place = if has_twin {
                format!(" in seat {seat}")
            } else {
                String::new()
            };
            format!("{}{place}", bot_name(*level))
        }
        None => format!("seat {seat}"),
    }
}

pub(super) fn bot_name(level: i32) -> String {
    let level = v1::BotLevel::try_from(level).unwrap_or_default();
    let level = level.as_str_name().trim_start_matches("BOT_LEVEL_");
    format!("{} bot", level.to_lowercase())
}

/// For a level as a flag gives it.
pub(super) fn bot_named(level: &str) -> seat::Occupant {
    let level = v1::BotLevel::from_str_name(&format!("BOT_LEVEL_{}", level.to_uppercase()));
    seat::Occupant::Bot(level.unwrap_or_default().into())
}

/// The game with those who sit in it now, for naming them.
pub(super) fn as_seated(game: &Game, state: &GameState) -> Game {
    let mut game = game.clone();
    for (seat, now) in game.seats.iter_mut().zip(&state.seats) {
        *seat = now.occupant.clone().unwrap_or_default();
    }
    game
}

pub(super) fn side_name(game: &Game, side: Side) -> String {
    let seats = (side as u32..=game.seats.len() as u32).step_by(2);
    seats
        .map(|seat| name(game, seat))
        .collect::<Vec<_>>()
        .join(" & ")
}

pub(super) fn kind_of(game: &Game) -> Option<GameKind> {
    Some(GameKind::of_setup(&Setup::from_game(game.setup.clone()?)))
}

fn pairing(game: &Game) -> String {
    let kind = kind_of(game).map_or("A game", GameKind::title);
    let [first, second] = [Side::First, Side::Second].map(|side| side_name(game, side));
    format!("{kind}: {first} against {second}")
}

/// A game as one line of a list.
pub(super) fn standing(game: &Game, state: &GameState) -> String {
    let game = &as_seated(game, state);
    let status = match &state.status {
        Some(Status::Turn(_)) if state.paused_until.is_some() => {
            format!("paused, at version {}", state.version)
        }
        Some(Status::Turn(turn)) => format!(
            "{} to move, at version {}",
            name(game, turn.seat),
            state.version
        ),
        Some(Status::Outcome(ended)) => outcome(game, ended),
        None => "in a state that this version does not know".into(),
    };
    format!("{}  {}  {status}", printable(&game.game_id), pairing(game))
}

pub(super) fn comings_and_goings(
    game: &Game,
    before: &[Absence],
    after: &[Absence],
    time_until: impl Fn(Timestamp) -> Duration,
) -> Vec<String> {
    let is_in = |absent: &[Absence], seat| absent.iter().any(|away| away.seat == seat);
    let came = before.iter().filter(|away| !is_in(after, away.seat));
    let went = after.iter().filter(|away| !is_in(before, away.seat));
    let going = |away: &Absence| {
        let who = name(game, away.seat);
        match away.deadline.map(&time_until) {
            Some(left) => format!("{who} is away, and has {:.0} s to come", left.as_secs_f64()),
            None => format!("{who} is away"),
        }
    };
    let coming = |away: &Absence| format!("{} is here", name(game, away.seat));
    came.map(coming).chain(went.map(going)).collect()
}

/// It seats a replacement in `game`, for the events that follow.
pub(super) fn event(game: &mut Game, event: &GameEvent) -> String {
    let is_on_board = event.kind.as_ref().and_then(Move::choice_behind).is_some();
    let who = match event.actor() {
        Actor::Clock => format!("The clock, for {},", name(game, event.seat)),
        Actor::Service if is_on_board => format!("The opening, for {},", name(game, event.seat)),
        _ => name(game, event.seat),
    };
    match &event.kind {
        Some(Kind::GameCreated(_)) => match game.seed_hash.as_slice() {
            [] => pairing(game),
            hash => format!(
                "{}, with the seed hash {}",
                pairing(game),
                hex::encode(hash)
            ),
        },
        Some(Kind::DrawOffered(_)) => format!("{who} offers a draw"),
        Some(Kind::DrawDeclined(_)) => format!("{who} declines the draw"),
        Some(Kind::ClockRestarted(_)) => "The service was out, so the turn starts again".into(),
        Some(Kind::GamePaused(paused)) => {
            let limit = clocks::between(
                event.time.unwrap_or_default(),
                paused.until.unwrap_or_default(),
            );
            format!(
                "The arbiter pauses the game, for at most {}",
                clocks::reading(limit)
            )
        }
        Some(Kind::GameResumed(_)) if event.actor() == Actor::Arbiter => {
            "The arbiter resumes the game".into()
        }
        Some(Kind::GameResumed(_)) => "The pause has run out, so the game goes on".into(),
        Some(Kind::ClockAdjusted(adjusted)) => adjustment(&who, event.actor(), adjusted),
        Some(Kind::SeatChanged(changed)) => change_of_seat(game, event, changed),
        Some(Kind::GameEnded(ended)) => outcome(game, ended),
        on_board => {
            let told = on_board
                .as_ref()
                .and_then(|kind| games::text::narrate(kind, &who, &|side| side_name(game, side)));
            told.unwrap_or("An event of a kind that this version does not know".into())
        }
    }
}

pub(super) fn annulment(annulment: &v1::Annulment) -> String {
    match annulment.note.as_str() {
        "" => "The arbiter has annulled the result".into(),
        note => format!("The arbiter has annulled the result: {}", printable(note)),
    }
}

pub(super) fn maintenance(maintenance: Option<&v1::Maintenance>) -> String {
    match maintenance.map(|it| it.until) {
        None => "Maintenance is off.".into(),
        Some(None) => "Maintenance is on until it is lifted.".into(),
        Some(Some(until)) => format!(
            "Maintenance is on until {}.",
            Timestamp { nanos: 0, ..until }
        ),
    }
}

fn adjustment(who: &str, actor: Actor, adjusted: &v1::ClockAdjusted) -> String {
    let change = api::parse_change(adjusted.change).unwrap_or(Adjustment::More(Duration::ZERO));
    match (actor, change) {
        (_, Adjustment::More(time)) => format!("The arbiter gives {who} {}", clocks::reading(time)),
        (Actor::Arbiter, Adjustment::Less(time)) => {
            format!("The arbiter takes {} from {who}", clocks::reading(time))
        }
        (_, Adjustment::Less(time)) => {
            format!("{who} has used {} of their bank", clocks::reading(time))
        }
    }
}

fn change_of_seat(game: &mut Game, event: &GameEvent, changed: &v1::SeatChanged) -> String {
    let (who, bot) = (name(game, event.seat), bot_name(changed.stand_in));
    let has_stand_in = changed.stand_in() != v1::BotLevel::Unspecified;
    let index = (event.seat as usize).wrapping_sub(1);
    if let (Some(seat), Some(occupant)) = (game.seats.get_mut(index), &changed.occupant) {
        seat.clone_from(occupant);
    }
    match (event.actor(), has_stand_in) {
        (Actor::Arbiter, _) => format!(
            "The arbiter seats {} in place of {who}",
            name(game, event.seat)
        ),
        (Actor::Player, true) => format!("{who} resigns, and the {bot} plays on for them"),
        (_, true) => format!("{who} stayed away, so the {bot} stands in"),
        (_, false) => format!("{who} is back, and plays on"),
    }
}

pub(super) fn outcome(game: &Game, outcome: &Outcome) -> String {
    let name_of = |side| side_name(game, side);
    let points = [outcome.first_points, outcome.second_points];
    let score = |leading| named_score(&name_of, points, leading);
    let mars = if outcome.mars { " by mars" } else { "" };
    let won = |side| format!("{} won{mars} ({})", name_of(side), score(side));
    let verdict = match outcome.verdict() {
        Verdict::FirstWon => won(Side::First),
        Verdict::SecondWon => won(Side::Second),
        Verdict::Draw => format!("Drawn ({})", score(Side::First)),
        Verdict::Void | Verdict::Unspecified => "No result".into(),
    };
    let who = name(game, outcome.seat);
    let cause = match outcome.reason() {
        EndReason::PlayedOut | EndReason::Unspecified => return verdict,
        EndReason::Resigned => format!("{who} resigned"),
        EndReason::Forfeited => format!("{who} ran out of time"),
        EndReason::DrawAgreed => "both sides agreed".into(),
        EndReason::QuietTurnLimit => "too many turns passed without a capture".into(),
        EndReason::Cancelled if outcome.seat == 0 => "the game was cancelled".into(),
        EndReason::Cancelled => format!("{who} aborted the game"),
        EndReason::NoShow if outcome.seat == 0 => "no player ever played".into(),
        EndReason::NoShow => format!("{who} did not show"),
        EndReason::Abandoned => format!("{who} walked away"),
        EndReason::Left if outcome.seat == 0 => "both sides left and did not come back".into(),
        EndReason::Left => format!("{who} left and did not come back"),
        EndReason::Adjudicated => "the arbiter ruled so".into(),
    };
    format!("{verdict}: {cause}")
}
