//! Checks the setup of a game that is to be created or analysed.

use crate::games::{Board, GameKind};
use crate::v1::analyze_request;
use crate::v1::create_game_request::Setup;
use crate::vocabulary::api::{InvalidField, Parsed, Within};
use crate::vocabulary::text::in_words;

pub(super) fn parse_opening(setup: Option<Setup>, seats: usize, rated: bool) -> Parsed<Board> {
    let Some(setup) = setup else {
        let games = in_words(names(|_| true), "or");
        return Err(InvalidField::new(
            "setup",
            format_args!("set either {games}"),
        ));
    };
    let kind = GameKind::of_setup(&setup);
    let Some(&seat_count) = kind
        .seat_counts()
        .iter()
        .find(|&&count| usize::from(count) == seats)
    else {
        let counts = kind
            .seat_counts()
            .iter()
            .map(|&count| if count == 2 { "two" } else { "four" });
        let problem = format!("{} has {} seats", kind.title(), in_words(counts, "or"));
        return Err(InvalidField::new("seats", problem));
    };
    if rated && setup.has_start() {
        return Err(InvalidField::new("start", "is only for an unrated game")).within(kind.name());
    }
    Board::parse_setup(setup, seat_count).within(kind.name())
}

/// What `Analyze` is asked about.
pub(crate) enum Subject {
    Game { id: String, at_version: Option<u32> },
    Board(Board),
}

pub(crate) fn parse_subject(
    subject: Option<analyze_request::Subject>,
    teams: bool,
    at_version: Option<u32>,
) -> Parsed<Subject> {
    let Some(subject) = subject else {
        let fields = in_words(["game_id"].into_iter().chain(names(|_| true)), "and");
        return Err(InvalidField::new(
            "subject",
            format_args!("set one of {fields}"),
        ));
    };
    let has_teams = |kind: GameKind| kind.seat_counts().contains(&4);
    let misplaced_teams = || {
        let games = in_words(names(has_teams), "or");
        InvalidField::new("teams", format_args!("goes only with {games}"))
    };
    let setup = match Setup::from_subject(subject) {
        Ok(setup) => setup,
        Err(_) if teams => return Err(misplaced_teams()),
        Err(id) => return Ok(Subject::Game { id, at_version }),
    };
    if at_version.is_some() {
        return Err(InvalidField::new("at_version", "goes only with game_id"));
    }
    let kind = GameKind::of_setup(&setup);
    if teams && !has_teams(kind) {
        return Err(misplaced_teams());
    }
    let seat_count = if teams { 4 } else { kind.seat_counts()[0] };
    Board::parse_position(setup, seat_count)
        .map(Subject::Board)
        .within(kind.name())
}

fn names(is_wanted: impl Fn(GameKind) -> bool) -> impl Iterator<Item = &'static str> {
    GameKind::ALL
        .iter()
        .copied()
        .filter(move |&kind| is_wanted(kind))
        .map(GameKind::name)
}
