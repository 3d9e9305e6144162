mod engine;
mod matches;
mod openings;
pub(super) mod positions;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::Match;
use super::rules::{Leftover, Pit, Position, Rules};
use crate::games::traits::Sampled;
use crate::games::{Board, Move};
use crate::table::Action;
use crate::testing::number;
use crate::v1::{self, game_event::Kind};

pub(crate) fn mangala_match(sets: u8) -> Board {
    Board::Mangala(Match::new(Position::new(Rules::default()), sets))
}

fn balanced_match(leftover: Leftover, sets: u8) -> Match {
    let rules = Rules {
        leftover,
        ..Rules::default()
    };
    Match {
        balanced_opening: Some(0),
        ..Match::new(Position::new(rules), sets)
    }
}

pub(crate) fn sow(pit: u32) -> Action {
    Action::Move(Move::Mangala(Pit::new(pit).unwrap()))
}

impl Sampled for Match {
    fn sample_openings() -> Vec<Match> {
        let tournament = Rules {
            leftover: Leftover::EmptySide,
            mars_threshold: 10,
        };
        vec![
            Match::new(Position::new(Rules::default()), 1),
            Match::new(Position::new(tournament), 3),
            balanced_match(Leftover::Owner, 3),
        ]
    }

    fn falsify(kind: &mut Kind) -> bool {
        match kind {
            Kind::PitSown(sown) => sown.captured += 2,
            Kind::SetEnded(set) => set.first_stones += 1,
            _ => return false,
        }
        true
    }

    fn any_setup() -> impl Strategy<Value = v1::MangalaSetup> {
        let parts = (
            any_rules(),
            option::of(any_position()),
            prop::bool::weighted(0.2),
        );
        parts.prop_map(|(rules, start, balanced_openings)| v1::MangalaSetup {
            balanced_openings,
            rules: Some(rules),
            start,
        })
    }
}

fn any_rules() -> impl Strategy<Value = v1::MangalaRules> {
    let parts = (number(0..=2), option::of(number(0..=48)), number(0..=2));
    parts.prop_map(|(leftover, mars_threshold, sets)| v1::MangalaRules {
        leftover: leftover as i32,
        mars_threshold,
        sets,
        play_all_sets: sets == 2,
    })
}

fn any_position() -> impl Strategy<Value = v1::MangalaPosition> {
    (any_row(), any_row(), number(1..=2)).prop_map(|(first, second, to_move)| v1::MangalaPosition {
        first: Some(first),
        second: Some(second),
        to_move: to_move as i32,
    })
}

fn any_row() -> impl Strategy<Value = v1::MangalaRow> {
    let pits = prop_oneof![19 => vec(number(0..=4), 6), 1 => vec(number(0..=4), 5)];
    (pits, number(0..=9)).prop_map(|(pits, store)| v1::MangalaRow { pits, store })
}
