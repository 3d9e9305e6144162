use super::seats::{bot_level, seat};
use super::{duration, timestamp};
use crate::table::{Game, Group};
use crate::v1;

pub(crate) fn game(game: &Game) -> v1::Game {
    let terms = &game.terms;
    v1::Game {
        game_id: game.id.as_str().into(),
        seats: terms.seats.iter().map(seat).collect(),
        setup: Some(terms.opening.setup_message()),
        clock: terms.clock.map(|clock| v1::TimeControl {
            turn_time: duration(clock.turn_time),
            first_turn_grace: duration(clock.first_turn_grace)
                .filter(|_| !clock.first_turn_grace.is_zero()),
            forfeit_after: clock.forfeit_after,
            abort_on_no_show: clock.abort_on_no_show,
            bank: clock.bank.and_then(duration),
            increment: duration(clock.increment).filter(|_| !clock.increment.is_zero()),
            timeout_loses_set: clock.timeout_loses_set,
            lag_allowance: duration(clock.lag_allowance),
            first_move_limit: clock.first_move_limit.and_then(duration),
        }),
        rated: terms.rated,
        allow_spectators: terms.allow_spectators,
        allow_abort: terms.allow_abort,
        labels: terms.labels.clone(),
        create_time: timestamp(game.create_time),
        seed_hash: game
            .seed
            .as_ref()
            .map_or_else(Vec::new, |seed| seed.hash().to_vec()),
        uid: game.uid.to_string(),
        group: terms.group.as_ref().map_or("", Group::as_str).into(),
        presence: terms.presence.map(|rules| v1::PresenceRules {
            absence_limit: rules.absence_limit.and_then(duration),
            stand_in: bot_level(rules.stand_in),
        }),
        notifications: terms.notifications.map(|rules| v1::NotificationRules {
            delay: duration(rules.delay),
            time_low: rules.time_low.and_then(duration),
        }),
        seed_was_chosen: terms.chosen_seed.is_some(),
    }
}
