use std::collections::HashSet;

use super::{kinds, random_games};
use crate::codec::api;
use crate::games::{self, GameKind, Move};
use crate::table::{Action, EventKind};
use crate::testing::Sitting;
use crate::v1::{Side, game_state};
use crate::vocabulary::text::Canvas;
use crate::vocabulary::{Edition, Refusal, Verdict};

#[test]
fn a_running_game_always_has_an_action_and_its_log_has_no_gaps() {
    for kind in kinds() {
        let games = random_games(kind, 50, |table| {
            let board = &table.state.board;
            assert_eq!(table.state.head.version as usize, table.log.len());
            let Some(turn) = table.state.turn() else {
                return;
            };
            assert_eq!(board.seat(), Some(turn.seat));
            assert!(kind.seat_counts().contains(&board.seat_count()));
            assert!(kind.needs_seed() || !board.must_throw());
            let moves = board.legal_moves();
            assert_eq!(
                board.must_throw(),
                moves.iter().all(|legal| legal.play.is_pass())
            );
            assert!(
                moves
                    .iter()
                    .all(|legal| board.clone().play(legal.play, Edition::Current).is_ok())
            );
        });
        for ended in games {
            let versions = ended.log.iter().map(|event| event.version);
            assert!(versions.eq(1..=ended.state.head.version));
            assert_eq!(ended.outcome().end_time, ended.now);
        }
    }
}

#[test]
fn the_side_that_resigns_loses_and_the_other_scores() {
    for opening in super::openings() {
        let mut table = Sitting::new(opening, None);
        table.act(1, Action::Resign).unwrap();
        let (verdict, _, [loser, winner], _) = table.ending();
        assert_eq!(verdict, Verdict::Won(crate::vocabulary::Side::Second));
        assert!(winner > loser);
    }
}

#[test]
fn a_game_refuses_the_moves_of_the_others_and_throws_if_it_has_none() {
    let mut moves = Vec::new();
    for kind in kinds() {
        random_games(kind, 1, |table| {
            moves.extend(table.state.board.legal_moves())
        });
    }
    for opening in super::openings() {
        let (kind, mut table) = (opening.kind(), Sitting::new(opening, None));
        for foreign in moves.iter().filter(|legal| legal.play.kind() != kind) {
            assert_eq!(
                table.act(1, Action::Move(foreign.play)),
                Err(Refusal::WrongGameKind)
            );
        }
        let thrown = table.act(1, Action::Throw(Default::default()));
        assert_eq!(thrown == Err(Refusal::WrongGameKind), !kind.needs_seed());
    }
}

#[test]
fn every_legal_move_comes_back_from_its_message_and_from_its_text() {
    for kind in kinds() {
        random_games(kind, 5, |Sitting { game, state, .. }| {
            let Some(game_state::Status::Turn(turn)) = api::state(game, state).status else {
                return;
            };
            for (shown, legal) in turn.legal_moves.iter().zip(state.board.legal_moves()) {
                assert_eq!(api::parse_move(shown.r#move.clone()), Ok(legal.play));
                let typed = kind.parse_entry(&games::text::move_text(shown).unwrap());
                assert_eq!(Move::parse(&typed.unwrap()), Some(Ok(legal.play)));
            }
        });
    }
}

#[test]
fn every_board_is_drawn_and_every_event_narrated() {
    let canvas = Canvas {
        viewer: Side::First,
        name_of: &|side| format!("{side:?}"),
        has_color: false,
    };
    for kind in kinds() {
        let mut drawings = HashSet::new();
        let games = random_games(kind, 5, |table| {
            drawings.insert(games::text::draw(
                &table.state.board.state_message(true),
                &canvas,
            ));
        });
        assert!(drawings.len() > 5);
        for event in games.iter().flat_map(|game| &game.log) {
            if let EventKind::Board(on_board) = &event.kind {
                let told = games::text::narrate(&on_board.message(), "ayşe", &|_| "ayşe".into());
                assert!(told.is_some());
            }
        }
    }
}

#[test]
fn each_game_has_its_own_names_and_a_page_of_rules() {
    let names = GameKind::ALL
        .iter()
        .flat_map(|kind| kind.aliases().iter().copied().chain([kind.name()]));
    let names: Vec<&str> = names.collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    for kind in kinds() {
        let page = format!("{}/docs/{}.md", env!("CARGO_MANIFEST_DIR"), kind.name());
        let page = std::fs::read_to_string(page).unwrap();
        assert_eq!(page.lines().next(), Some(&*format!("# {}", kind.title())));
    }
}
