//! Background work. A kind of it is a [`JobKind`](crate::store::JobKind), which names its queue, and a
//! [`Handler`]. The sweep claims what is due, and gives each job to the [`Worker`] of its kind.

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
