//! The one path by which a game changes: load it, apply a command, and write unless it has changed
//! meanwhile.

mod act;
mod after_write;
mod call;
mod create;
mod queue_edits;
mod step_in;
mod timeouts;
mod tolerance;
mod writer;

use std::sync::Arc;

pub(super) use after_write::AfterWrite;
pub(crate) use call::{Call, Who};
pub(super) use timeouts::Timeouts;
pub(crate) use writer::Applied;
pub(super) use writer::Writer;

use super::reader::Reader;
use super::recent::Recent;
use crate::store::Store;
use crate::table::{Context, Pace, Time};
use crate::vocabulary::Edition;

/// Lost races and late arrivals before a call gives up.
const ATTEMPTS: usize = 16;

pub(crate) struct Games {
    pub(super) store: Arc<dyn Store>,
    pub(super) reader: Reader,
    pub(super) writer: Arc<Writer>,
    pub(super) recent: Arc<Recent>,
    pub(super) pace: Pace,
}

fn context(now: Time, pace: Pace) -> Context<'static> {
    Context {
        now,
        tag: rand::random(),
        pace,
        edition: Edition::Current,
        shown_throws: &[],
    }
}
