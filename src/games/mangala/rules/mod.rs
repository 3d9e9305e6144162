//! One set of Mangala.
//!
//! ```
//! use meydan::rules::Side;
//! use meydan::rules::mangala::{Effect, Pit, Position, Rules};
//!
//! let mut position = Position::new(Rules::default());
//! let sowing = position.sow(Pit::new(4).unwrap())?;
//! assert_eq!(sowing.effect, Effect::ExtraTurn);
//! assert_eq!(position.row(Side::First).pits, [4, 4, 4, 1, 5, 5]);
//!
//! while let Some(pit) = position.legal_pits().next() {
//!     position.sow(pit)?;
//! }
//! let result = position.result().unwrap();
//! assert_eq!(result.stones[Side::First] + result.stones[Side::Second], 48);
//! # Ok::<(), meydan::rules::mangala::IllegalMove>(())
//! ```

pub(crate) mod packed;
mod pit;
mod position;
mod setup;
mod sowing;

pub use pit::{Pit, Pits, Place};
pub use position::{IllegalMove, Position, SetResult};
pub use setup::{InvalidSetup, Leftover, Row, Rules, STONES, Setup};
pub use sowing::{Effect, Sowing};
