//! The one path by which a game changes: load it, apply a command, and write unless it has changed
//! meanwhile.
//!
//! After a lost race a call loads and judges again, but a throw or move is made only on the
//! position that it first saw. A write that reaches the store late is also judged again: see
//! `tolerance.rs`.
//!
//! If the store's answer to a commit never comes, the sweep does what is due one lease later, and
//! an ending goes uncounted in the metrics.

mod act;
mod after_write;
mod call;
mod create;
mod late_moves;
mod queue_edits;
mod step_in;
mod timeouts;
mod tolerance;
mod writer;

use std::sync::Arc;

pub(crate) use call::{Call, Who};
pub(super) use timeouts::Timeouts;
pub(crate) use writer::Applied;
pub(super) use writer::Writer;

use super::overload::Overload;
use super::{ATTEMPTS, Shared};
use crate::store::Store;
use crate::table::{Context, Time};
use crate::vocabulary::Edition;

pub(crate) struct Games {
    pub(super) shared: Arc<Shared>,
    store: Arc<dyn Store>,
    writer: Arc<Writer>,
    overload: Arc<Overload>,
}

impl Games {
    pub(super) fn new(shared: Arc<Shared>, writer: Writer, overload: Arc<Overload>) -> Arc<Games> {
        let (store, writer) = (shared.store.clone(), Arc::new(writer));
        Arc::new(Games {
            shared,
            store,
            writer,
            overload,
        })
    }

    fn context(&self, now: Time) -> Context<'static> {
        Context {
            now,
            tag: rand::random(),
            pace: self.shared.settings.pace,
            edition: Edition::Current,
            shown_throws: &[],
        }
    }
}
