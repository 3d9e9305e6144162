//! Background work. A kind of it is a [`JobKind`](crate::store::JobKind), which names its queue, and a
//! [`Handler`]. The sweep claims what is due, and gives each job to the [`Worker`] of its kind.
//!
//! A job that fails comes back when its lease ends. Only a gap in the pulse shows an outage here.
//! Lateness alone does not, or an overloaded fleet would restart clocks for ever.
//!
//! # Adding a kind of job
//!
//! 1. Name it in `job_kinds!`, in `store/queues.rs`. If it must run on time, and not just within a
//!    second, add it to `is_punctual`. If its items are games' ids, it is `by_format`, and a commit
//!    that raises a game's format must move its job.
//! 2. Queue it with the write that calls for it, in `games/queue_edits.rs`.
//! 3. Implement `Handler`. `Timeouts` is one that changes a game, and `Unlister` is one that does
//!    not. A job can come early or twice, so check that it is still due. End with a commit or an
//!    `ack` that removes or moves the job. Give an `ack` the game `as_read`, or it could remove a
//!    job that a later commit queued.
//! 4. Add it to the sweep in `wiring.rs`, and its key to `docs/storage.md`. A replica does not
//!    start if a kind has no handler.
//!
//! Neither store nor any script changes. A replica of the previous release never claims from the
//! new queue, and does not edit that queue when it commits.

mod assignment;
mod schedule;
mod stuck_work;
mod sweep;
mod throttle;
mod worker;

pub(super) use assignment::Assignment;
pub(super) use schedule::SweepSchedule;
pub(super) use stuck_work::{Streak, StuckWork, Work};
pub(super) use sweep::Sweep;
pub(super) use worker::{Handler, Policy, Worker};
