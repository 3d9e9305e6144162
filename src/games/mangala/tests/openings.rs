use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::balanced_match;
use crate::games::Board;
use crate::games::mangala::engine::layout::Layout;
use crate::games::mangala::openings::moves;
use crate::games::mangala::rules::{Leftover, Position, Rules};
use crate::games::mangala::table::Event;
use crate::games::{BoardEvent, mangala::Match};
use crate::table::{Actor, EventKind, Tally, TimeControl};
use crate::testing::{Sitting, clock, secs};
use crate::vocabulary::Side;

const RULES: [Leftover; 2] = [Leftover::Owner, Leftover::EmptySide];

fn position_after(leftover: Leftover, number: u8) -> Position {
    let mut position = Position::new(Rules {
        leftover,
        ..Rules::default()
    });
    for pit in moves(leftover, number) {
        position.sow(pit).unwrap();
    }
    position
}

#[test]
fn every_opening_is_legal_and_leads_to_a_position_of_its_own() {
    for leftover in RULES {
        let positions = (0..=u8::MAX).map(|number| position_after(leftover, number));
        let running = positions.filter(|it| it.to_move() == Some(Side::First));
        assert_eq!(
            HashSet::<Layout>::from_iter(running.map(|it| Layout::of(&it))).len(),
            256
        );
    }
}

/// Their maker has proven these. To do so here would take minutes.
#[test]
fn the_lists_are_fixed_by_the_format() {
    let all = RULES
        .into_iter()
        .flat_map(|rule| (0..=u8::MAX).flat_map(move |it| moves(rule, it)));
    let pits: Vec<u8> = all.map(|pit| pit.number()).collect();
    assert_eq!(hex::encode(&Sha256::digest(pits)[..8]), "9329442c259918a7");
}

#[test]
fn two_sets_share_an_opening_that_costs_no_time_and_counts_for_nobody() {
    let control = TimeControl {
        bank: Some(secs(60)),
        timeout_loses_set: true,
        ..clock(0)
    };
    let game = Match {
        plays_all_sets: true,
        ..balanced_match(Leftover::Owner, 4)
    };
    let mut table = Sitting::new(Board::Mangala(game), Some(control));
    assert_eq!(table.state.tallies.seats, [Tally::default(); 4]);
    let (mut commit, mut openings) = (table.log.clone(), Vec::new());
    for starter in [1, 2, 1, 2] {
        let sown = commit[1..].iter().map(|event| {
            let EventKind::Board(BoardEvent::Mangala(Event::PitSown(sowing))) = &event.kind else {
                panic!("{event:?}")
            };
            assert_eq!(
                (event.actor, event.seat.map(Side::of_seat)),
                (Actor::Service, Some(sowing.side))
            );
            (event.seat == Some(starter), sowing.pit)
        });
        openings.push(Vec::from_iter(sown));
        assert_eq!(
            (table.turn().seat, table.turn().due),
            (starter, table.now + secs(60))
        );
        commit = table.time_out();
    }
    assert!(openings[0].len() >= 6);
    assert_eq!((&openings[0], &openings[2]), (&openings[1], &openings[3]));
    assert_ne!(openings[0], openings[2]);
    assert!(
        [1, 2].iter().all(|&seat| !table.state.seat(seat).has_acted
            && table.state.tallies.of(seat).own_turns == 0)
    );
}
