//! What games are built from, and what they share with the service above them.

mod seed;
mod side;

pub use seed::Seed;
pub use side::{BySide, Side};

#[cfg(feature = "server")]
pub(crate) mod api;
#[cfg(feature = "server")]
mod budget;
#[cfg(feature = "server")]
mod edition;
#[cfg(feature = "server")]
mod format;
#[cfg(feature = "server")]
pub(crate) mod network;
#[cfg(feature = "server")]
mod play;
#[cfg(feature = "server")]
mod ranking;
#[cfg(feature = "server")]
mod refusal;
#[cfg(feature = "server")]
mod score;
#[cfg(feature = "server")]
pub(crate) mod stored;
#[cfg(feature = "server")]
pub(crate) mod text;

#[cfg(feature = "server")]
pub(crate) use budget::{BotLevel, Budget, OutOfTime};
#[cfg(feature = "server")]
pub(crate) use edition::Edition;
#[cfg(feature = "server")]
pub(crate) use format::Format;
#[cfg(feature = "server")]
pub(crate) use play::{Chance, Choice, Entropy, LegalMove, Played, Progress};
#[cfg(feature = "server")]
pub(crate) use ranking::{Ranking, Scored};
#[cfg(feature = "server")]
pub(crate) use refusal::Refusal;
#[cfg(feature = "server")]
pub(crate) use score::{EndReason, Score, Verdict};
