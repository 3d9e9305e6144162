//! Mangala. Its rules are in `docs/mangala.md`.

pub mod rules;

#[cfg(feature = "server")]
mod api;
#[cfg(feature = "server")]
mod bot;
#[cfg(feature = "server")]
mod engine;
#[cfg(feature = "server")]
mod openings;
#[cfg(feature = "server")]
pub(crate) mod solve;
#[cfg(feature = "server")]
mod stored;
#[cfg(feature = "server")]
mod table;
#[cfg(all(test, feature = "server"))]
pub(crate) mod tests;
#[cfg(feature = "server")]
mod text;

#[cfg(feature = "server")]
pub(crate) use table::Match;
