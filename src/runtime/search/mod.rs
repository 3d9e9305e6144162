//! Bots' turns, analysis and reviews. Each has its own threads, so that none can crowd out another.

mod analysis;
mod bots;
mod pool;
mod review_stream;
mod reviews;

pub(super) use analysis::Analysis;
pub(super) use bots::{Bots, MOST_BOT_TURNS};
pub(super) use reviews::Reviews;
