use super::{kinds, random_games};
use crate::codec::api;
use crate::table::{Actor, EventKind, retrace};
use crate::testing::Sitting;
use crate::vocabulary::Edition;
use crate::vocabulary::stored::Unreadable;

#[test]
fn a_log_gives_back_the_state_after_every_call() {
    for kind in kinds() {
        let mut shown = Vec::new();
        random_games(kind, 80, |table| {
            if table.log.iter().all(|event| event.tag == table.log[0].tag) {
                shown.clear();
            }
            shown.push(api::past_state(&table.game, &table.state));
            if table.state.has_ended() {
                shown.dedup();
                let calls = retrace(table.lineup(), None, &table.log);
                let states = calls.map(|call| api::past_state(&table.game, &call.unwrap().state));
                assert_eq!(states.collect::<Vec<_>>(), shown);
            }
        });
    }
}

#[test]
fn part_of_a_log_gives_only_the_calls_that_are_known_to_be_whole() {
    for kind in kinds() {
        for ended in random_games(kind, 5, |_| {}) {
            let ends = |length: usize| {
                let calls = retrace(ended.lineup(), None, &ended.log[..length]);
                calls.map(|call| call.unwrap().state.head.version as usize)
            };
            let all: Vec<usize> = ends(ended.log.len()).collect();
            for length in 1..ended.log.len().min(60) {
                assert!(ends(length).eq(all.iter().copied().filter(|&end| end < length)));
            }
        }
    }
}

#[test]
fn a_decision_is_the_occupants_own_unless_the_clock_or_a_stand_in_made_it() {
    for kind in kinds() {
        let mut seen = [0; 3];
        for ended in random_games(kind, 60, |_| {}) {
            for call in retrace(ended.lineup(), None, &ended.log).map(Result::unwrap) {
                for decision in call.decisions {
                    let event = &ended.log[decision.version as usize - 1];
                    let played = decision
                        .board
                        .clone()
                        .play(decision.play, Edition::Current)
                        .unwrap();
                    assert_eq!(EventKind::Board(played.events[0].clone()), event.kind);
                    let is_stand_ins = event.actor == Actor::Bot
                        && call
                            .state
                            .lineup(&ended.game)
                            .bot_in(decision.seat)
                            .is_none();
                    let maker =
                        usize::from(event.actor == Actor::Clock) + 2 * usize::from(is_stand_ins);
                    assert_eq!(decision.is_own, maker == 0);
                    seen[maker] += 1;
                }
            }
        }
        assert!(seen.iter().all(|&count| count > 0));
    }
}

#[test]
fn a_log_that_lacks_a_call_is_corrupt() {
    for kind in kinds() {
        let games = random_games(kind, 10, |_| {});
        let longest = games.iter().max_by_key(|ended| ended.log.len()).unwrap();
        let mut log = longest.log.clone();
        let is_on_board = |event: &crate::table::Event| matches!(event.kind, EventKind::Board(_));
        let first_tag = log.iter().find(|event| is_on_board(event)).unwrap().tag;
        log.retain(|event| event.tag != first_tag);
        let Sitting { game, state, .. } = longest;
        let mut calls = retrace(state.lineup(game), None, &log);
        assert_eq!(
            calls.find_map(Result::err),
            Some(Unreadable::Corrupt("log"))
        );
    }
}
