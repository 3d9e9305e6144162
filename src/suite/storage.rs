use super::{kinds, random_games};
use crate::codec::stored::*;
use crate::games::GameKind;
use crate::table::{Action, Command, Expected, PlayerId, RequestId, Tag, Tallies};
use crate::testing::Sitting;

#[test]
fn every_record_reads_back_as_it_was_written() {
    for kind in kinds() {
        let games = random_games(kind, 30, |Sitting { game, state, .. }| {
            assert_eq!(
                read_state(&write_state(state), game, state.head).as_ref(),
                Ok(state)
            );
        });
        for ended in games {
            let (outcome, seats) = (ended.outcome(), ended.lineup().summaries().collect());
            let result = Storage::new(&ended.game).write_result(ended.lineup(), &outcome, None);
            let game = ended.game;
            assert_eq!(read_game(&write_game(&game)).as_ref(), Ok(&game));
            for event in ended.log {
                assert_eq!(
                    read_event(&write_event(&event), kind, event.head()),
                    Ok(event)
                );
            }
            assert_eq!(
                read_result(&result),
                Ok(GameResult {
                    game,
                    outcome,
                    seats,
                    annulment: None
                })
            );
        }
    }
}

#[test]
fn tallies_follow_from_the_log() {
    for kind in kinds() {
        random_games(kind, 30, |table| {
            if !table.game.tracks_presence()
                && (table.state.has_ended() || table.log.len() % 7 == 0)
            {
                assert_eq!(Tallies::of_log(&table.log), table.state.tallies);
            }
        });
    }
}

#[test]
fn no_two_games_share_the_field_of_their_board_records() {
    for opening in super::openings() {
        for other in GameKind::ALL.iter().filter(|&&kind| kind != opening.kind()) {
            let read = other.read_board(&opening.write());
            assert_eq!(read, Ok(None), "{other:?} has the same field number");
        }
    }
}

fn command(action: Action, tag: u32) -> Command {
    let expected = Some(Expected {
        version: 1,
        tag: Tag::new(tag),
    });
    Command::Seat {
        seat: 1,
        is_bots: false,
        think_time: None,
        action,
        expected,
    }
}

#[test]
fn a_receipt_fits_no_other_action() {
    for kind in kinds() {
        random_games(kind, 2, |Sitting { state, .. }| {
            let mut actions = vec![
                Action::Throw(Default::default()),
                Action::Resign,
                Action::Abort,
                Action::OfferDraw,
                Action::AnswerDraw { accept: true },
                Action::AnswerDraw { accept: false },
            ];
            actions.extend(
                state
                    .board
                    .legal_moves()
                    .iter()
                    .map(|legal| Action::Move(legal.play)),
            );
            for action in &actions {
                let receipt = Receipt::new(&command(action.clone(), 0), 1, 1);
                let fitting = actions
                    .iter()
                    .filter(|&other| receipt.is_for(&command(other.clone(), 0)));
                assert!(fitting.eq([action]));
            }
        });
    }
}

#[test]
fn a_receipt_holds_a_request_to_its_tag() {
    let filed =
        |tag| Receipt::read(&Receipt::new(&command(Action::Resign, tag), 1, 1).write()).unwrap();
    let fits =
        |receipt: Receipt| [0, 7, 8].map(|tag| receipt.is_for(&command(Action::Resign, tag)));
    assert_eq!(fits(filed(7)), [false, true, false]);
    assert_eq!(fits(filed(0)), [true, false, false]);
}

#[test]
fn request_keys_are_fixed_by_the_format() {
    let request = RequestId::optional("r1".into()).unwrap().unwrap();
    let key = request_key(Some(&PlayerId::new("ayşe").unwrap()), &request);
    assert_eq!(hex::encode(key), "ce2a08ae04aa689406313ba0a87cacfe");
}
