//! What a client can be given back, whatever it says of its thinking.

use std::time::Duration;

use super::{kinds, random_games};
use crate::cli::verify::replay::check;
use crate::codec::api;
use crate::table::{Actor, Event, EventKind};
use crate::testing::Sitting;

/// The first event of each of that seat's throws and moves.
fn plays(ended: &Sitting, seat: u8) -> impl Iterator<Item = &Event> {
    let commits = ended.log.chunk_by(|one, next| one.tag == next.tag);
    let firsts = commits.filter_map(|events| {
        events
            .iter()
            .find(|it| matches!(it.kind, EventKind::Board(_)))
    });
    firsts.filter(move |it| it.seat == Some(seat) && matches!(it.actor, Actor::Player | Actor::Bot))
}

#[test]
fn no_client_gets_more_than_its_quota() {
    for kind in kinds() {
        let mut emptied = 0;
        for ended in random_games(kind, 200, |_| {}) {
            let allowance = ended.game.terms.clock.unwrap_or_default().lag_allowance;
            for seat in ended.game.seats() {
                let mut quota = 3 * allowance;
                for event in plays(&ended, seat) {
                    let lag = event.lag.unwrap_or_default();
                    assert!(lag <= quota, "{event:?}");
                    emptied += usize::from(event.lag == Some(quota));
                    quota = (quota - lag + allowance).min(7 * allowance);
                }
            }
        }
        assert!(emptied > 100);
    }
}

#[test]
fn a_refund_beyond_the_quota_does_not_hold() {
    for kind in kinds() {
        let mut altered = 0;
        for ended in random_games(kind, 60, |_| {}) {
            // A seat's first throw or move has three allowances.
            let first_quota = 3 * ended.game.terms.clock.unwrap_or_default().lag_allowance;
            let Some(first) = plays(&ended, 1).next() else {
                continue;
            };
            let (mut record, index) = (ended.record(), first.version as usize - 1);
            record.events[index].lag = api::duration(first_quota + Duration::from_micros(1));
            let flaw = check(&record).unwrap_err();
            assert!(
                flaw.sound_events == index && flaw.to_string().contains("lag"),
                "{flaw}"
            );
            altered += usize::from(first.lag == Some(first_quota));
        }
        assert!(altered > 0);
    }
}
