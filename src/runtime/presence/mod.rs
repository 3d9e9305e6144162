//! Who is at their game. A replica notes its own streams in each game's attendance, under a lease,
//! and the sweep acts on what that shows.
//!
//! | Name | What it is |
//! |---|---|
//! | `PlayerStream` | One stream of a seated player |
//! | `OpenStreams` | This replica's stays in one partition |
//! | `Desk` | The task that writes a streams to the store, and keeps its lease |
//! | `Attendances` | Reads and rewrites games' attendance. A `AttendedGame` is one such read. |
//! | host, guest | A replica under one lease, and a game in which it has stays |

mod attendances;
mod checks;
mod lease;
mod open_streams;
mod player_stream;
mod writer;

pub(crate) use attendances::Attendances;
pub(super) use checks::Checks;
pub(crate) use player_stream::PlayerStream;
pub(crate) use writer::PresenceWriter;
