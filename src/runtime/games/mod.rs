//! The one path by which a game changes: load it, apply a command, and write unless it has changed
//! meanwhile.

mod act;
mod after_write;
mod call;
mod create;
mod step_in;
mod tolerance;
mod writer;

pub(super) use act::Games;
pub(super) use after_write::AfterWrite;
pub(crate) use call::{Call, Who};
pub(super) use create::Creator;
pub(crate) use writer::Applied;
pub(super) use writer::Writer;

use crate::table::{Context, Pace, Time};
use crate::vocabulary::Edition;

/// Lost races and late arrivals before a call gives up.
const ATTEMPTS: usize = 16;

fn context(now: Time, pace: Pace) -> Context<'static> {
    Context {
        now,
        tag: rand::random(),
        pace,
        edition: Edition::Current,
        shown_throws: &[],
    }
}
