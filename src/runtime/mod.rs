//! Running games. Each part owns its state and is given what it needs, in `wiring.rs`.

mod annulments;
mod archive;
mod bulk;
mod erasure;
mod error;
mod followers;
mod game_pages;
mod games;
mod hub;
mod indexing;
mod jobs;
mod log_pages;
mod maintenance;
mod notifications;
mod outage_retry;
mod overload;
mod presence;
mod pull_wait;
mod reader;
mod readiness;
mod recent;
mod replays;
mod replicated_endings;
mod results;
mod running_games;
mod search;
mod shared;
mod snapshot;
mod streams;
mod tasks;
mod wiring;

pub(crate) use archive::{ArchiveSetup, detach_archive};
pub(crate) use bulk::{Account, Traffic, Work};
pub(crate) use error::Failure;
pub(crate) use followers::ListReader;
pub(crate) use games::{Applied, Call, Who};
pub(crate) use notifications::DueNotification;
pub(crate) use overload::Overload;
pub(crate) use pull_wait::PullWait;
pub(crate) use running_games::{Filters, PagePlace};
pub(crate) use shared::{Settings, Shared};
pub(crate) use snapshot::Snapshot;
pub(crate) use streams::{Resume, Viewer, WatchingPlayer};
pub(crate) use wiring::Runtime;

use self::error::report_unreadable;
use tracing::instrument::{Instrument, Instrumented};

/// Lost races and late arrivals before a write gives up.
const ATTEMPTS: usize = 16;

/// Gives an operation of the store its own span in a trace.
fn traced<F: Future>(operation: &'static str, work: F) -> Instrumented<F> {
    work.instrument(tracing::debug_span!("store", operation))
}
