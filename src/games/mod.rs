//! One folder a game, with all that is particular to it. Outside it, only `rules.rs` names one.
//! `traits.rs` says what a game must provide.

pub(crate) mod kos;
pub(crate) mod mangala;

#[cfg(feature = "server")]
mod dispatch;
#[cfg(feature = "server")]
mod traits;

// Each game's name in the contract's `oneof`s, and its board.
#[cfg(feature = "server")]
dispatch::list_games! {
    Mangala(mangala::Match),
    Kos(kos::Table),
}

// The one game that `meydan solve` takes.
#[cfg(feature = "server")]
pub(crate) use mangala::solve;
