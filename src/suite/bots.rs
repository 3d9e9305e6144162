use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::{kinds, openings, random_games};
use crate::table::{Action, Occupant};
use crate::testing::Sitting;
use crate::vocabulary::{BotLevel, Budget};

/// A search always finishes looking one move ahead.
fn no_time() -> Budget<'static> {
    Budget::new(Instant::now(), &|| false)
}

#[test]
fn bots_of_every_level_play_legal_moves_to_the_end() {
    let rng = &mut StdRng::seed_from_u64(10);
    for opening in openings() {
        for level in [
            BotLevel::Easy,
            BotLevel::Medium,
            BotLevel::Hard,
            BotLevel::Expert,
        ] {
            let seats = vec![Occupant::Bot(level); opening.seat_count().into()];
            let mut table = Sitting::seated(seats, opening.clone(), None);
            while let Some(turn) = table.state.turn() {
                assert!(table.log.len() < 100_000, "the game does not end");
                let board = &table.state.board;
                let action = if board.must_throw() {
                    Action::Throw(Default::default())
                } else {
                    Action::Move(board.choose(level, &mut no_time(), rng).unwrap())
                };
                table.act(turn.seat, action).unwrap();
            }
        }
    }
}

#[test]
fn a_ranking_has_every_legal_move_once_with_the_best_first() {
    for kind in kinds() {
        let mut ranked = 0;
        random_games(kind, 5, |Sitting { state, .. }| {
            if state.has_ended() || state.board.must_throw() {
                return;
            }
            let (ranking, moves) = (state.board.rank(&mut no_time()), state.board.legal_moves());
            assert!(
                ranking.depth >= 1,
                "a ranking looks at least one move ahead"
            );
            assert_eq!(ranking.moves.len(), moves.len());
            assert!(
                moves
                    .iter()
                    .all(|legal| ranking.moves.iter().any(|scored| scored.play == legal.play))
            );
            assert!(ranking.moves.is_sorted_by(|a, b| a.score >= b.score));
            ranked += 1;
        });
        assert!(ranked >= 5);
    }
}
