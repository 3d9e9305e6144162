//! Plays a log's choices through the table again, and requires the very same events back.

use super::{cause, fields, times};
use crate::cli::json;
use crate::codec::api;
use crate::table::{self, Change, Game, GameId, Lineup, State};
use crate::v1::game_event::Kind;
use crate::v1::{self, GameEvent, GameRecord, create_game_request};
use crate::vocabulary::api::InvalidField;
use crate::vocabulary::{Edition, Seed};

/// Of the readings of one log that are followed at once.
const MOST_READINGS: usize = 64;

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

/// A log that holds.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Sound {
    pub has_ended: bool,
    pub warnings: Vec<String>,
}

/// One way to account for a log so far. There can be several, since the two editions may give the
/// same events and leave different time on a clock.
struct Reading {
    state: State,
    /// The version of the first event that it takes for an earlier release's.
    earlier_from: Option<u32>,
}

pub(crate) fn check(record: &GameRecord) -> Result<Sound, Flaw> {
    let replayed = replay(record).map_err(|flaw| flaw.unless_too_new(record));
    if record.annulment.is_some() && replayed.as_ref().is_ok_and(|it| !it.has_ended) {
        return Err(Flaw {
            subject: "the annulment".into(),
            ..Flaw::at(record.events.len(), "the game has not ended")
        });
    }
    let Some(step) = times::first_impossible(&record.events) else {
        return replayed;
    };
    // The earlier of two flaws is the one to name.
    match replayed {
        Err(flaw) if flaw.sound_events < step.index => Err(flaw),
        _ => Err(Flaw::at(step.index, step)),
    }
}

/// The state after each call, with its clocks, as far as the log holds.
pub(in crate::cli) fn states(record: &GameRecord) -> Vec<State> {
    let log = &record.events;
    let Ok(game) = rebuild(record.game.clone().unwrap_or_default(), log) else {
        return Vec::new();
    };
    let shown_throws = shown_throws(log);
    let next = |state: Option<&State>| {
        let by_edition = |edition| replay_commit(&game, state, log, &shown_throws, edition).ok();
        let is_at_end = state.is_some_and(|it| it.head.version as usize == log.len());
        Edition::BOTH
            .into_iter()
            .filter(|_| !is_at_end)
            .find_map(by_edition)
    };
    std::iter::successors(next(None), |state| next(Some(state))).collect()
}

fn shown_throws(log: &[GameEvent]) -> Vec<u8> {
    let throws = log.iter().filter_map(cause::throw_behind);
    throws.map(|thrown| thrown.byte).collect()
}

fn replay(record: &GameRecord) -> Result<Sound, Flaw> {
    let (shown, log) = (record.game.clone().unwrap_or_default(), &record.events);
    let game = &rebuild(shown, log).map_err(|problem| Flaw {
        subject: "the game".into(),
        ..Flaw::at(0, problem)
    })?;
    let shown_throws = shown_throws(log);
    let replay_commit =
        |state: Option<&State>, edition| replay_commit(game, state, log, &shown_throws, edition);

    let mut readings = vec![Reading {
        state: replay_commit(None, Edition::Current)?,
        earlier_from: None,
    }];
    while (readings[0].state.head.version as usize) < log.len() {
        let choices = readings
            .iter()
            .flat_map(|it| Edition::BOTH.map(|edition| (it, edition)));
        readings = those_that_hold(choices.map(|(reading, edition)| {
            let version = reading.state.head.version + 1;
            let earlier_from = (edition == Edition::Earlier).then_some(version);
            Ok(Reading {
                state: replay_commit(Some(&reading.state), edition)?,
                earlier_from: reading.earlier_from.or(earlier_from),
            })
        }))?;
    }
    let leads_to_state = |it: Reading| compare_state(it.state.lineup(game), record).map(|()| it);
    let reading = those_that_hold(readings.into_iter().map(leads_to_state))?.swap_remove(0);

    let mut warnings = times::warnings(log);
    warnings.extend(reading.earlier_from.map(|version| {
        format!(
            "event {version}: it follows a rule of an earlier release, which has been corrected"
        )
    }));
    Ok(Sound {
        has_ended: reading.state.has_ended(),
        warnings,
    })
}

/// The different readings that hold, or else the first one's flaw.
fn those_that_hold(
    tried: impl Iterator<Item = Result<Reading, Flaw>>,
) -> Result<Vec<Reading>, Flaw> {
    let (mut readings, mut first_flaw) = (Vec::<Reading>::new(), None);
    for reading in tried {
        match reading {
            Ok(reading) if readings.iter().any(|known| known.state == reading.state) => {}
            Ok(reading) => readings.push(reading),
            Err(flaw) => _ = first_flaw.get_or_insert(flaw),
        }
    }
    // Those that keep to one edition lie at either end, and are the likeliest.
    let surplus = readings.len().saturating_sub(MOST_READINGS);
    if surplus > 0 {
        readings.drain(MOST_READINGS / 2..MOST_READINGS / 2 + surplus);
    }
    match first_flaw {
        Some(flaw) if readings.is_empty() => Err(flaw),
        _ => Ok(readings),
    }
}

/// The state after the log's next commit, if that holds.
fn replay_commit(
    game: &Game,
    state: Option<&State>,
    log: &[GameEvent],
    shown_throws: &[u8],
    edition: Edition,
) -> Result<State, Flaw> {
    let index = state.map_or(0, |state| state.head.version as usize);
    let change = cause::replay_one(game, state, &log[index..], shown_throws, edition);
    let Change { state, events } = change.map_err(|problem| Flaw::at(index, problem))?;
    if state.has_ended() && game.kind().needs_seed() && game.seed.is_none() {
        compare(state.lineup(game), &events[..events.len() - 1], log)?;
        return Err(Flaw::at(
            index + events.len() - 1,
            "it reveals no seed that matches the game's seed hash",
        ));
    }
    compare(state.lineup(game), &events, log)?;
    Ok(state)
}

fn compare_state(Lineup { game, state }: Lineup, record: &GameRecord) -> Result<(), Flaw> {
    let index = record.events.len();
    let mut shown = record.state.clone().unwrap_or_default();
    let mut due = api::state(game, state);
    if shown.version > due.version {
        return Err(Flaw::at(
            index,
            format_args!(
                "it is missing, though the state is at version {}",
                shown.version
            ),
        ));
    }
    // An export of the first release has no seats.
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
    Ok(())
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
        allow_abort: shown.allow_abort,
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
