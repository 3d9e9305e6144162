//! Running games: the commit loop, watchers, the sweep and results.

mod commit;
mod create;
mod error;
mod hub;
mod listing;
mod readiness;
mod reads;
mod results;
mod shared;
mod sweep;
mod watcher;

pub(crate) use commit::{Applied, Call};
pub(crate) use error::Failure;
pub(crate) use reads::Snapshot;
pub(crate) use shared::{Runtime, Settings};
pub(crate) use watcher::Resume;
