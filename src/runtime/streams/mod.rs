//! Streams of a game's events. The log is the truth, and pub/sub is only the fast path.

mod announcements;
mod hub;
mod opening;
mod shown_presence;
mod view;
mod watcher;

pub(super) use hub::{Hub, Listening};
pub(super) use opening::Streams;
pub(crate) use opening::{Resume, Viewer};
pub(super) use view::{Message, Next};
