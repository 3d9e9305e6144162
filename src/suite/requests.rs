use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{kinds, openings};
use crate::codec::{api, stored};
use crate::games::{Board, GameKind};
use crate::testing::{Sitting, seeded};
use crate::v1::create_game_request::Setup;
use crate::v1::{CreateGameRequest, Seat, TimeControl};

fn any_duration() -> impl Strategy<Value = Option<prost_types::Duration>> {
    let parts = prop_oneof![9 => (0..99i64, 0..999_999_999), 1 => any::<(i64, i32)>()];
    option::weighted(
        0.9,
        parts.prop_map(|(seconds, nanos)| prost_types::Duration { seconds, nanos }),
    )
}

fn any_clock() -> impl Strategy<Value = TimeControl> {
    let banks = option::weighted(0.3, (any_duration(), any_duration(), any::<bool>()));
    let rare = || option::weighted(0.1, any_duration()).prop_map(Option::flatten);
    let parts = (
        any_duration(),
        any_duration(),
        any::<u32>(),
        banks,
        rare(),
        rare(),
    );
    parts.prop_map(
        |(turn_time, first_turn_grace, forfeit_after, banks, lag_allowance, first_move_limit)| {
            let (bank, increment, timeout_loses_set) = banks.unwrap_or_default();
            TimeControl {
                turn_time,
                first_turn_grace,
                forfeit_after,
                abort_on_no_show: false,
                bank,
                increment,
                timeout_loses_set,
                lag_allowance,
                first_move_limit,
            }
        },
    )
}

fn any_request(kind: GameKind) -> impl Strategy<Value = CreateGameRequest> {
    let usual_seats = usize::from(kind.seat_counts()[0]);
    let players = prop_oneof![9 => vec("\\PC{1,9}", usual_seats), 1 => vec(any::<String>(), 0..6)];
    (kind.any_setup(), players, option::of(any_clock())).prop_map(|(setup, players, clock)| {
        CreateGameRequest {
            setup: Some(setup),
            seats: players
                .into_iter()
                .map(|id| Seat::default().with_player_id(id))
                .collect(),
            clock,
            ..Default::default()
        }
    })
}

#[test]
fn any_create_request_is_refused_by_field_or_gives_a_game_that_stores_and_plays() {
    for kind in kinds() {
        let accepted = Cell::new(0);
        let judge = |request| {
            match api::parse_terms(request) {
                Err(invalid) => {
                    let root = invalid.field.split(['.', '[']).next().unwrap();
                    prop_assert!(
                        ["seats", "clock", kind.name()].contains(&root),
                        "{}",
                        invalid
                    );
                }
                Ok(terms) => {
                    let mut table = Sitting::seated(terms.seats, terms.opening, terms.clock);
                    let read_back = stored::read_game(&stored::write_game(&table.game));
                    prop_assert_eq!(read_back.as_ref(), Ok(&table.game));
                    api::state(&table.game, &table.state);
                    prop_assert!(!table.time_out().is_empty());
                    accepted.set(accepted.get() + 1);
                }
            }
            Ok(())
        };
        TestRunner::new(seeded(1500))
            .run(&any_request(kind), judge)
            .unwrap();
        assert!(accepted.get() > 50, "{accepted:?}");
    }
}

#[test]
fn the_setup_that_a_game_shows_makes_the_same_game() {
    for opening in openings() {
        let setup = Setup::from_game(opening.setup_message());
        assert_eq!(Board::parse_setup(setup, opening.seat_count()), Ok(opening));
    }
}
