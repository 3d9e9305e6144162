//! Keeps bulk reads, of lists and logs, out of the way of play. A player's account limits how much they
//! read, and the lane limits how much reading a move can have ahead of it.

mod account;
mod lane;
mod work;

pub(crate) use account::Account;
pub(super) use lane::Pass;
pub(crate) use lane::{Lane, Traffic};
pub(crate) use work::Work;
