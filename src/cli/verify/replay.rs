//! Plays a log's choices through the table again, and requires the very same events back.

use super::{cause, fields, times};
use crate::cli::json;
use crate::codec::api;
use crate::table::{self, Change, Game, GameId, Lineup, State};
use crate::v1::game_event::Kind;
use crate::v1::{self, GameEvent, GameRecord, create_game_request};
use crate::vocabulary::Seed;
use crate::vocabulary::api::InvalidField;

#[derive(Debug, thiserror::Error)]
#[error("{subject} {}: {problem}", if *.is_too_new { "cannot be checked" } else { "does not hold" })]
pub(crate) struct Flaw {
    /// How many events came before it.
    pub sound_events: usize,
    /// It may be sound, but has something that this version does not know.
    pub is_too_new: bool,
    subject: String,
    problem: String,
}

impl Flaw {
    fn at(index: usize, problem: impl ToString) -> Flaw {
        Flaw {
            sound_events: index,
            is_too_new: false,
            subject: format!("event {}", index + 1),
            problem: problem.to_string(),
        }
    }

    /// Decoding a newer server's game leaves an unknown kind unset, and an unknown value a bare number.
    fn unless_too_new(self, record: &GameRecord) -> Flaw {
        let is_unknown_game = |game: &v1::Game| {
            let has_unknown_kind = game.setup.is_none() && !game.game_id.is_empty();
            has_unknown_kind || fields::has_unknown_number("Game", game)
        };
        let is_unknown_event = |event: &GameEvent| {
            event.kind.is_none() || fields::has_unknown_number("GameEvent", event)
        };
        let event = record.events.get(self.sound_events);
        if !record.game.as_ref().is_some_and(is_unknown_game)
            && !event.is_some_and(is_unknown_event)
        {
            return self;
        }
        Flaw {
            is_too_new: true,
            problem: format!("it has an unknown kind or value: {}", json::NEWER_RELEASE),
            ..self
        }
    }
}

/// Whether the game has ended.
pub(crate) fn check(record: &GameRecord) -> Result<bool, Flaw> {
    let replayed = replay(record).map_err(|flaw| flaw.unless_too_new(record));
    let Some(step) = times::first_impossible(&record.events) else {
        return replayed;
    };
    // The earlier of two flaws is the one to name.
    match replayed {
        Err(flaw) if flaw.sound_events < step.index => Err(flaw),
        _ => Err(Flaw::at(step.index, step)),
    }
}

fn replay(record: &GameRecord) -> Result<bool, Flaw> {
    let (shown, log) = (record.game.clone().unwrap_or_default(), &record.events);
    let game = rebuild(shown, log).map_err(|problem| Flaw {
        subject: "the game".into(),
        ..Flaw::at(0, problem)
    })?;
    let throws = log.iter().filter_map(cause::throw_behind);
    let shown_throws: Vec<u8> = throws.map(|thrown| thrown.byte).collect();

    let mut state: Option<State> = None;
    let mut index = 0;
    while index < log.len() || state.is_none() {
        let change = cause::replay_one(&game, state.as_ref(), &log[index..], &shown_throws);
        let Change {
            state: next,
            events,
        } = change.map_err(|problem| Flaw::at(index, problem))?;
        if next.has_ended() && game.terms.opening.kind().needs_seed() && game.seed.is_none() {
            compare(next.lineup(&game), &events[..events.len() - 1], log)?;
            return Err(Flaw::at(
                index + events.len() - 1,
                "it reveals no seed that matches the game's seed hash",
            ));
        }
        compare(next.lineup(&game), &events, log)?;
        index += events.len();
        state = Some(next);
    }

    let state = state.expect("the loop ends only with a state");
    let (mut shown, mut due) = (
        record.state.clone().unwrap_or_default(),
        api::state(&game, &state),
    );
    if shown.version > due.version {
        return Err(Flaw::at(
            index,
            format_args!(
                "it is missing, though the state is at version {}",
                shown.version
            ),
        ));
    }
    // The first release shows no seats.
    if shown.seats.is_empty() {
        due.seats.clear();
    }
    // Without banks, the log does not say how much time an outage gave back.
    if game.full_bank().is_none() {
        for state in [&mut shown, &mut due] {
            if let Some(v1::game_state::Status::Turn(turn)) = &mut state.status {
                turn.deadline = None;
            }
        }
    }
    if shown != due {
        return Err(Flaw {
            subject: "the state".into(),
            ..Flaw::at(index, fields::difference("GameState", &shown, &due))
        });
    }
    Ok(state.has_ended())
}

/// The game has its seed only if the log reveals one that matches the hash.
fn rebuild(shown: v1::Game, log: &[GameEvent]) -> anyhow::Result<Game> {
    let revealed = log.iter().find_map(|event| match &event.kind {
        Some(Kind::GameEnded(outcome)) => outcome.seed.as_slice().try_into().ok().map(Seed::new),
        _ => None,
    });
    let request = v1::CreateGameRequest {
        setup: shown.setup.map(create_game_request::Setup::from_game),
        seats: shown.seats,
        clock: shown.clock,
        rated: shown.rated,
        labels: shown.labels,
        group: shown.group,
        presence: shown.presence,
        notifications: shown.notifications,
        ..Default::default()
    };
    let terms = api::parse_terms(request)?;
    let needs_seed = terms.opening.kind().needs_seed();
    anyhow::ensure!(
        !shown.seed_was_chosen || (needs_seed && !terms.rated),
        "no such game can have a chosen seed"
    );
    let hash_length = if needs_seed { 32 } else { 0 };
    anyhow::ensure!(shown.seed_hash.len() == hash_length, "bad seed_hash");
    Ok(Game {
        id: GameId::new(&shown.game_id).map_err(|problem| InvalidField::new("game_id", problem))?,
        uid: Default::default(),
        create_time: api::parse_time("create_time", shown.create_time)?,
        seed: revealed.filter(|seed| seed.hash() == *shown.seed_hash),
        terms,
    })
}

fn compare(lineup: Lineup, due: &[table::Event], log: &[GameEvent]) -> Result<(), Flaw> {
    due.iter().try_for_each(|event| {
        let (index, due) = (event.version as usize - 1, api::event(lineup, event));
        match log.get(index) {
            Some(found) if *found == due => Ok(()),
            Some(found) => Err(Flaw::at(
                index,
                fields::difference("GameEvent", found, &due),
            )),
            None => Err(Flaw::at(index, "it is missing")),
        }
    })
}
