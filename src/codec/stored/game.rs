use std::time::Duration;

use prost::Message;

use super::seats::{BOTS, micros, read_occupant, write_occupant};
use crate::games::{Board, GameKind};
use crate::table::{
    Game, GameId, Group, NotificationRules, PresenceRules, Terms, Time, TimeControl,
    USUAL_LAG_ALLOWANCE,
};
use crate::vocabulary::Seed;
use crate::vocabulary::stored::{Read, decode, ensure, need, record};

pub(crate) fn write_game(game: &Game) -> Vec<u8> {
    game_record(game).encode_to_vec()
}

pub(crate) fn read_game(bytes: &[u8]) -> Read<Game> {
    from_record(decode(bytes, "game record")?)
}

pub(super) fn game_record(game: &Game) -> record::Game {
    let terms = &game.terms;
    record::Game {
        id: game.id.as_str().into(),
        uid: game.uid.as_bytes().to_vec(),
        create_time: game.create_time.0,
        seats: terms.seats.iter().map(write_occupant).collect(),
        opening: terms.opening.write(),
        clock: terms.clock.map(|clock| record::Clock {
            turn_time: micros(clock.turn_time),
            first_turn_grace: micros(clock.first_turn_grace),
            forfeit_after: clock.forfeit_after,
            abort_on_no_show: clock.abort_on_no_show,
            bank: clock.bank.map(micros),
            increment: micros(clock.increment),
            timeout_loses_set: clock.timeout_loses_set,
            lag_allowance: (clock.lag_allowance != USUAL_LAG_ALLOWANCE)
                .then(|| micros(clock.lag_allowance)),
            first_move_limit: clock.first_move_limit.map(micros),
        }),
        rated: terms.rated,
        allow_spectators: terms.allow_spectators,
        allow_abort: terms.allow_abort,
        labels: terms.labels.clone(),
        seed: game
            .seed
            .as_ref()
            .map_or_else(Vec::new, |seed| seed.reveal().to_vec()),
        seed_was_chosen: terms.chosen_seed.is_some(),
        group: terms.group.as_ref().map_or("", Group::as_str).into(),
        presence: terms.presence.map(|rules| record::PresenceRules {
            absence_limit: rules.absence_limit.map(micros),
            stand_in: BOTS.write(rules.stand_in),
        }),
        notifications: terms.notifications.map(|rules| record::NotificationRules {
            delay: micros(rules.delay),
            time_low: rules.time_low.map(micros),
        }),
    }
}

fn from_record(game: record::Game) -> Read<Game> {
    let seats = game.seats.into_iter().map(read_occupant);
    let seats = seats.collect::<Read<Vec<_>>>()?;
    let opening = read_opening(&game.opening)?;
    let seed = game.seed.try_into().ok().map(Seed::new);
    ensure(
        seats.len() == usize::from(opening.seat_count()) && opening.seat().is_some(),
        "opening",
    )?;
    ensure(seed.is_some() == opening.kind().needs_seed(), "seed")?;
    let group = (!game.group.is_empty()).then(|| need(Group::new(&game.group).ok(), "group"));
    Ok(Game {
        id: need(GameId::new(&game.id).ok(), "game id")?,
        uid: need(uuid::Uuid::from_slice(&game.uid).ok(), "uid")?,
        create_time: Time(game.create_time),
        terms: Terms {
            seats,
            opening,
            clock: game.clock.map(|clock| TimeControl {
                turn_time: Duration::from_micros(clock.turn_time),
                first_turn_grace: Duration::from_micros(clock.first_turn_grace),
                forfeit_after: clock.forfeit_after,
                abort_on_no_show: clock.abort_on_no_show,
                bank: clock.bank.map(Duration::from_micros),
                increment: Duration::from_micros(clock.increment),
                timeout_loses_set: clock.timeout_loses_set,
                lag_allowance: clock
                    .lag_allowance
                    .map_or(USUAL_LAG_ALLOWANCE, Duration::from_micros),
                first_move_limit: clock.first_move_limit.map(Duration::from_micros),
            }),
            rated: game.rated,
            allow_spectators: game.allow_spectators,
            allow_abort: game.allow_abort,
            labels: game.labels,
            chosen_seed: seed.clone().filter(|_| game.seed_was_chosen),
            group: group.transpose()?,
            presence: game.presence.map(read_presence).transpose()?,
            notifications: game.notifications.map(|rules| NotificationRules {
                delay: Duration::from_micros(rules.delay),
                time_low: rules.time_low.map(Duration::from_micros),
            }),
        },
        seed,
    })
}

fn read_presence(rules: record::PresenceRules) -> Read<PresenceRules> {
    Ok(PresenceRules {
        absence_limit: rules.absence_limit.map(Duration::from_micros),
        stand_in: BOTS.read(rules.stand_in)?,
    })
}

/// Only the board's own field says which game a record is of.
fn read_opening(bytes: &[u8]) -> Read<Board> {
    let mut boards = GameKind::ALL.iter().map(|kind| kind.read_board(bytes));
    need(boards.find_map(Result::transpose), "board")?
}
