use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{kinds, random_games};
use crate::cli::verify::replay::check;
use crate::v1::Actor;
use crate::v1::game_event::Kind;

#[test]
fn every_log_replays_to_its_state() {
    for kind in kinds() {
        random_games(kind, 80, |table| {
            if table.state.has_ended() || table.log.len() % 40 == 0 {
                let sound = check(&table.record()).unwrap();
                assert_eq!(sound.has_ended, table.state.has_ended());
                assert!(!sound.warnings.concat().contains("earlier release"));
            }
        });
    }
}

#[test]
fn any_altered_event_is_the_one_named() {
    let rng = &mut StdRng::seed_from_u64(6);
    for kind in kinds() {
        for ended in random_games(kind, 150, |_| {}) {
            let mut record = ended.record();
            let index = rng.random_range(0..record.events.len());
            let event = &mut record.events[index];
            match event.kind.as_mut().unwrap() {
                _ if event.actor == i32::from(Actor::Clock) && rng.random() => {
                    event.time = Some(Default::default())
                }
                Kind::GameEnded(outcome) if outcome.seed.is_empty() => outcome.first_points += 1.0,
                Kind::GameEnded(outcome) => outcome.seed[0] ^= 1,
                on_board => {
                    if !kind.falsify(on_board) {
                        event.version += 1;
                    }
                }
            }
            let flaw = check(&record).unwrap_err();
            assert_eq!(flaw.sound_events, index, "{flaw}");
        }
    }
}

#[test]
fn a_log_with_an_event_cut_out_does_not_hold() {
    let rng = &mut StdRng::seed_from_u64(7);
    for kind in kinds() {
        for (round, ended) in random_games(kind, 50, |_| {}).iter().enumerate() {
            let mut record = ended.record();
            let last = record.events.len() - 1;
            let index = if round % 4 == 0 {
                last
            } else {
                rng.random_range(0..=last)
            };
            record.events.remove(index);
            assert_eq!(check(&record).unwrap_err().sound_events, index);
        }
    }
}

#[test]
fn a_bank_that_is_off_by_a_microsecond_does_not_hold() {
    for kind in kinds() {
        let records = random_games(kind, 40, |_| {})
            .into_iter()
            .map(|ended| ended.record());
        let mut altered = 0;
        for mut record in records {
            if let Some(bank) = &mut record.state.as_mut().unwrap().seats[0].bank {
                bank.nanos += 1000;
                assert!(check(&record).unwrap_err().to_string().contains("bank"));
                altered += 1;
            }
        }
        assert!(altered > 0);
    }
}
