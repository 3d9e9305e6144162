use proptest::collection::vec;
use proptest::prelude::*;

use super::Table;
use super::rules::{Position, Rules, Seats, Setup};
pub(crate) use super::table::Event;
use crate::games::traits::Sampled;
use crate::games::{Board, Move};
use crate::testing::number;
use crate::v1::{self, game_event::Kind};

pub(crate) const WAIVE: Move = Move::Kos(super::table::Move::Waive);

fn short_rules() -> Rules {
    Rules {
        quiet_turn_limit: 40,
        ..Rules::default()
    }
}

pub(crate) fn kos_board(seats: Seats) -> Board {
    Board::Kos(Table::new(Position::new(short_rules(), seats)))
}

/// Its quiet turn limit is 40.
pub(crate) fn kos_with_waive_limit(limit: u16) -> Board {
    let rules = Rules {
        waive_limit: Some(limit),
        ..short_rules()
    };
    Board::Kos(Table::new(Position::new(rules, Seats::Two)))
}

impl Sampled for Table {
    fn sample_openings() -> Vec<Table> {
        let strict = Rules {
            must_move: true,
            must_raid: true,
            enemies_block: true,
            ..short_rules()
        };
        let limited = Rules {
            waive_limit: Some(6),
            ..short_rules()
        };
        let openings = [
            (limited, Seats::Two),
            (short_rules(), Seats::Two),
            (short_rules(), Seats::Four),
            (strict, Seats::Two),
        ];
        openings
            .map(|(rules, seats)| Table::new(Position::new(rules, seats)))
            .into()
    }

    fn falsify(kind: &mut Kind) -> bool {
        match kind {
            Kind::SticksThrown(thrown) => thrown.open[0] ^= true,
            Kind::ErMoved(moved) => moved.captured ^= true,
            Kind::RightsWaived(waived) => waived.rights.push(6),
            _ => return false,
        }
        true
    }

    fn any_setup() -> impl Strategy<Value = v1::KosSetup> {
        (any_rules(), any_position()).prop_map(|(rules, start)| v1::KosSetup {
            rules: Some(rules),
            start: Some(start),
        })
    }
}

fn any_rules() -> impl Strategy<Value = v1::KosRules> {
    let limits = (number(0..=99), proptest::option::of(number(0..=9)));
    (any::<[bool; 3]>(), limits).prop_map(
        |([must_move, must_raid, enemies_block], (quiet_turn_limit, waive_limit))| v1::KosRules {
            must_move,
            must_raid,
            enemies_block,
            quiet_turn_limit,
            waive_limit,
        },
    )
}

prop_compose! {
    fn any_position()(
        ers in vec(any_er(), 0..8),
        seat in number(1..=2),
        rights in vec(number(1..=4), 0..3),
        qualified_seats in vec(number(1..=2), 0..4),
        opened_sides in vec(number(1..=2).prop_map(u32::cast_signed), 0..3),
        quiet_turns in number(0..=9),
    ) -> v1::KosPosition {
        v1::KosPosition { ers, seat, rights, qualified_seats, opened_sides, quiet_turns }
    }
}

fn any_er() -> impl Strategy<Value = v1::Er> {
    (number(1..=40), number(1..=2), 0..12u8).prop_map(|(hole, side, mark)| v1::Er {
        hole,
        side: side as i32,
        horned: mark == 0,
        returned: mark == 1,
    })
}

#[test]
fn a_default_waive_limit_raises_the_format_only_just_before_it_matters() {
    let format_with = |must_move, waive_limit, quiet_turns| {
        let rules = Rules {
            must_move,
            waive_limit,
            ..Rules::default()
        };
        let setup = Setup {
            quiet_turns,
            ..Setup::default()
        };
        let position = Position::from_setup(&setup, rules, Seats::Two).unwrap();
        Board::Kos(Table::new(position)).format().0
    };
    assert_eq!(format_with(true, Some(50), 400), 2);
    let format = |waive_limit, quiet_turns| format_with(false, waive_limit, quiet_turns);
    assert_eq!([format(None, 400), format(Some(0), 400)], [2, 2]);
    assert_eq!([format(Some(50), 45), format(Some(50), 46)], [2, 3]);
    assert_eq!(format(Some(51), 0), 3);
}
