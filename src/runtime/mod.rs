//! Running games: the commit loop, watchers, the sweep and results.

mod bots;
mod commit;
mod create;
mod error;
mod hub;
mod listing;
mod outbox;
mod patience;
mod pool;
mod readiness;
mod reads;
mod recent;
mod results;
mod shared;
mod sweep;
mod watcher;

pub(crate) use commit::{Applied, Call, Who};
pub(crate) use error::Failure;
pub(crate) use reads::Snapshot;
pub(crate) use shared::{Runtime, Settings};
pub(crate) use watcher::Resume;
