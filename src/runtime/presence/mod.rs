//! Who is at their game. A replica notes its own streams in each game's attendance, under a lease,
//! and the sweep acts on what that shows.
//!
//! | Name | What it is |
//! |---|---|
//! | `Stay` | One stream of a seated player |
//! | `Book` | This replica's stays in one partition |
//! | `Desk` | The task that writes a book to the store, and keeps its lease |
//! | `Register` | Reads and rewrites games' attendance. A `Roll` is one such read. |
//! | host, guest | A replica under one lease, and a game in which it has stays |

mod book;
mod checks;
mod desk;
mod lease;
mod register;
mod stay;

pub(super) use checks::Checks;
pub(crate) use desk::Desks;
pub(crate) use register::Register;
pub(crate) use stay::Stay;
