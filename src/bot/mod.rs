//! Search, over the rules alone. It sees a position, and never a seed.

mod board;
mod budget;
mod kos;
mod mangala;
mod odds;
mod ranking;
#[cfg(test)]
mod tests;
mod transpositions;
mod valuation;

pub(crate) use board::{choose, rank};
pub(crate) use budget::Budget;
use budget::Level;
pub(crate) use ranking::Ranking;
