use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::evaluation::LEARNT;
use super::search;
use super::valuation::Valuation;
use crate::games::kos::rules::{Ending, Er, Hole, Position, Seats, Setup, Sticks, Throw};
use crate::vocabulary::{BotLevel, Budget, Side};

fn unhurried() -> Budget<'static> {
    Budget::new(Instant::now() + Duration::from_secs(3600), &|| false)
}

fn kos_position(own: &[u32], enemies: &[u32], rights: &[Throw]) -> Position {
    let ers = [(Side::First, own), (Side::Second, enemies)]
        .into_iter()
        .flat_map(|(side, holes)| {
            holes.iter().map(move |&hole| Er {
                hole: Hole::new(hole).unwrap(),
                side,
                horned: false,
                returned: false,
            })
        });
    let setup = Setup {
        ers: ers.collect(),
        rights: rights.into(),
        qualified_seats: vec![1, 2],
        ..Default::default()
    };
    Position::from_setup(&setup, Default::default(), Seats::Two).unwrap()
}

#[test]
fn kos_search_finds_the_one_order_that_wins() {
    let position = kos_position(
        &[12],
        &[15, 16, 18],
        &[Throw::Kos, Throw::Ikilinc, Throw::Uculunc],
    );
    let ranking = search::rank(&position, &mut unhurried());
    let best = ranking.moves[0];
    assert_eq!(
        (
            best.play.unwrap().right,
            best.score,
            best.exact,
            ranking.depth
        ),
        (Throw::Uculunc, 1.0, true, 3)
    );
    assert!(ranking.moves.len() == 4 && ranking.moves[1..].iter().all(|scored| !scored.exact));
}

#[test]
fn kos_search_does_not_step_in_front_of_an_enemy() {
    let position = kos_position(&[3, 14], &[15, 31], &[Throw::Uculunc]);
    let worst = search::rank(&position, &mut unhurried())
        .moves
        .pop()
        .unwrap();
    assert_eq!(worst.play.unwrap().to.number(), 17);
}

#[test]
fn kos_bots_of_every_level_finish_their_games() {
    let rng = &mut StdRng::seed_from_u64(10);
    for level in [
        BotLevel::Easy,
        BotLevel::Medium,
        BotLevel::Hard,
        BotLevel::Expert,
    ]
    .repeat(3)
    {
        assert!(
            matches!(team_game(|_| level, rng), Ending::Won(_)),
            "{level:?}"
        );
    }
}

fn team_game(level_of: impl Fn(Side) -> BotLevel, rng: &mut StdRng) -> Ending {
    let mut position = Position::new(Default::default(), Seats::Four);
    while let Some(seat) = position.seat() {
        let (level, budget) = (
            level_of(Side::of_seat(seat)),
            &mut Budget::of_positions(0, &|| false),
        );
        if position.rights().is_empty() {
            let chain = Throw::chain(|| Sticks::from_bits(rng.random()));
            position.throw(&chain).unwrap();
        } else if let Some(play) = search::choose(&position, level, budget, rng) {
            position.play(play.from, play.to).unwrap();
        } else {
            position.waive().unwrap();
        }
    }
    position.ending().unwrap()
}

#[test]
fn the_expert_values_a_position_alike_for_either_side() {
    let valued = |own: &[u32], enemies: &[u32], seat| {
        let (first, second) = if seat == 1 {
            (own, enemies)
        } else {
            (enemies, own)
        };
        Valuation::Learnt(&LEARNT).value(&kos_position(first, second, &[]), seat)
    };
    let as_first = valued(&[3, 14, 33], &[15, 27, 39], 1);
    assert_eq!(as_first, valued(&[33, 24, 3], &[25, 17, 9], 2));
    assert!(valued(&[3, 14, 33], &[15], 1) > as_first + 1.0);
}

#[test]
fn the_expert_beats_the_hard_bot_in_most_team_games() {
    let rng = &mut StdRng::seed_from_u64(12);
    let wins = Side::ALL.repeat(10).into_iter().filter(|&experts| {
        let level_of = |side| {
            if side == experts {
                BotLevel::Expert
            } else {
                BotLevel::Hard
            }
        };
        team_game(level_of, rng) == Ending::Won(experts)
    });
    assert!(wins.count() >= 13);
}
