//! The balanced openings, one to a line, as `meydan solve` prints a line of play.
//!
//! A log is replayed by drawing from these lists again, so a list that has been released never changes.

use super::rules::{Leftover, Pit};

/// Under each leftover rule. So every `u8` names one.
const OPENINGS: u32 = 256;

pub(super) fn number_drawn_by(draw: u32) -> u8 {
    (draw % OPENINGS) as u8
}

/// Each pit is its mover's.
pub(super) fn moves(leftover: Leftover, number: u8) -> Vec<Pit> {
    let list = match leftover {
        Leftover::Owner => include_str!("engine/data/owner.openings"),
        Leftover::EmptySide => include_str!("engine/data/empty-side.openings"),
    };
    let line = list.lines().nth(number.into()).expect("a full list");
    let pits = line.chars().filter_map(|it| Pit::new(it.to_digit(10)?));
    pits.collect()
}
