//! Who is at their game. A replica writes its own streams into each game's attendance, under a lease,
//! and two kinds of job act on what that shows. `docs/architecture.md` has the steps.

mod attendances;
mod checks;
mod guard;
mod lapsed_leases;
mod lease;
mod open_streams;
mod trail;
mod writer;

pub(crate) use attendances::Attendances;
pub(super) use checks::PresenceChecks;
pub(crate) use guard::PresenceGuard;
pub(super) use lapsed_leases::LapsedLeases;
pub(crate) use writer::PresenceWriter;
