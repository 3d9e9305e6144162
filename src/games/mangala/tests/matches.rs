use super::{mangala_match, sow};
use crate::codec::stored::Receipt;
use crate::games::Board;
use crate::games::mangala::Match;
use crate::games::mangala::rules::{Position, Row, Rules, Setup};
use crate::table::{Action, Command, Expected, Status, Turn};
use crate::testing::Sitting;
use crate::vocabulary::{BySide, EndReason, Side, Verdict};

impl Sitting {
    /// Puts one stone in each row, so that the first side's pit 6 ends the set at these stones.
    fn near_end_of_set(&mut self, first: u8, second: u8) {
        let Board::Mangala(game) = &mut self.state.board else {
            panic!("not Mangala")
        };
        let row = |stones: u8| Row {
            pits: [0, 0, 0, 0, 0, 1],
            store: stones - 1,
        };
        let setup = Setup {
            rows: BySide::new(row(first), row(second)),
            to_move: Side::First,
        };
        game.position = Position::from_setup(&setup, game.position.rules()).unwrap();
        self.state.status = Status::Running(Turn {
            seat: 1,
            ..self.turn()
        });
    }

    fn finish_set(&mut self, first: u8, second: u8) {
        self.near_end_of_set(first, second);
        self.act(1, sow(6)).unwrap();
    }
}

#[test]
fn the_sides_take_turns_to_start_a_set() {
    let mut table = Sitting::new(mangala_match(3), None);
    for starter in [2, 1] {
        table.finish_set(24, 24);
        let Board::Mangala(game) = &table.state.board else {
            unreachable!()
        };
        assert_eq!((table.turn().seat, game.last_played), (starter, None));
        assert_eq!(
            game.position.row(Side::First),
            Row {
                pits: [4; 6],
                store: 0
            }
        );
    }
    table.finish_set(24, 24);
    assert_eq!(
        table.ending(),
        (Verdict::Draw, EndReason::PlayedOut, [3, 3], None)
    );
}

#[test]
fn a_match_goes_on_while_a_mars_could_level_it() {
    let mut table = Sitting::new(mangala_match(3), None);
    table.finish_set(25, 23);
    table.finish_set(25, 23);
    table.finish_set(8, 40);
    assert_eq!(
        table.ending(),
        (Verdict::Draw, EndReason::PlayedOut, [4, 4], None)
    );
    assert!(!table.outcome().mars);
}

#[test]
fn a_match_ends_once_the_side_behind_cannot_catch_up() {
    let mut table = Sitting::new(mangala_match(3), None);
    table.finish_set(40, 8);
    table.finish_set(25, 23);
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::First),
            EndReason::PlayedOut,
            [6, 0],
            None
        )
    );
    assert!(table.outcome().mars);
}

#[test]
fn without_mars_two_wins_decide_three_sets() {
    let rules = Rules {
        mars_threshold: 48,
        ..Default::default()
    };
    let mut table = Sitting::new(Board::Mangala(Match::new(Position::new(rules), 3)), None);
    table.finish_set(1, 47);
    table.finish_set(23, 25);
    assert_eq!(
        table.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::PlayedOut,
            [0, 4],
            None
        )
    );
}

#[test]
fn ending_early_overrules_the_points_so_far() {
    let ahead = || {
        let mut table = Sitting::new(mangala_match(5), None);
        table.finish_set(40, 8);
        table
    };
    let mut resigned = ahead();
    resigned.act(1, Action::Resign).unwrap();
    assert_eq!(
        resigned.ending(),
        (
            Verdict::Won(Side::Second),
            EndReason::Resigned,
            [4, 2],
            Some(1)
        )
    );
    assert!(!resigned.outcome().mars);

    let mut drawn = ahead();
    drawn.act(1, Action::OfferDraw).unwrap();
    drawn.act(2, Action::AnswerDraw { accept: true }).unwrap();
    assert_eq!(
        drawn.ending(),
        (Verdict::Draw, EndReason::DrawAgreed, [5, 1], None)
    );

    let mut aborted = ahead();
    aborted.command(&Command::Abort).unwrap();
    assert_eq!(
        aborted.ending(),
        (Verdict::Void, EndReason::Cancelled, [0, 0], None)
    );
}

#[test]
fn resigning_does_not_escape_a_certain_mars() {
    for (stones, half_points, mars) in [(35, 2, false), (36, 4, true)] {
        let mut table = Sitting::new(mangala_match(1), None);
        table.near_end_of_set(stones, 48 - stones);
        table.act(2, Action::Resign).unwrap();
        assert_eq!(
            (table.ending().2, table.outcome().mars),
            ([half_points, 0], mars)
        );
    }
}

#[test]
fn a_moves_fingerprint_is_fixed_by_the_format() {
    let expected = Some(Expected {
        version: 1,
        tag: None,
    });
    let command = Command::Seat {
        seat: 1,
        is_bots: false,
        think_time: None,
        action: sow(4),
        expected,
    };
    assert_eq!(
        hex::encode(Receipt::new(&command, 1, 1).write()),
        "09dbcf4862a034d12310011801"
    );
}
