//! A client that outlasts lost connections, restarts and expired tokens. It runs on tokio.
//!
//! ```no_run
//! # async fn play() -> Result<(), meydan::client::Error> {
//! let client = meydan::client::Client::builder("http://127.0.0.1:50051").build()?;
//! let game = client.join("g1", "ayşe").await?;
//! let mut updates = game.updates();
//! while let Some(update) = updates.next().await? {
//!     let view = update.view;
//!     let first_move = view.my_turn.and_then(|turn| turn.legal_moves.into_iter().next());
//!     if let Some(chosen) = first_move.and_then(|legal| legal.r#move) {
//!         game.make_move(chosen, Some(&view.state)).await?;
//!     }
//! }
//! # Ok(()) }
//! ```

mod actions;
mod backoff;
mod builder;
mod caller;
mod calls;
mod clock;
mod error;
mod feeds;
mod game_stream;
mod lag;
mod list;
mod outbox;
mod pace;
mod premove;
mod session;
mod signals;
mod stream;
mod taps;
mod throws;
mod tokens;
mod view;
mod watcher;

pub use builder::Builder;
pub use caller::Client;
pub use error::{Error, ErrorKind};
#[cfg(feature = "server")]
pub(crate) use lag::restarts_thinking;
pub use list::{GameList, ListUpdate};
pub use session::GameSession;
pub use signals::Signals;
pub use stream::Connection;
pub use throws::Fairness;
pub use view::{GameUpdate, GameView, Updates};
