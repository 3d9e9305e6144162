//! Runs the service inside this process, as `meydan serve` does.
//!
//! ```
//! use meydan::v1::game_service_client::GameServiceClient;
//! use meydan::v1::GetStateRequest;
//! use meydan::server::Server;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let server = Server::in_memory().await?;
//! let mut games = GameServiceClient::connect(server.url()).await?;
//!
//! let request = GetStateRequest::default().with_game_id("none-yet");
//! assert_eq!(games.get_state(request).await.unwrap_err().code(), tonic::Code::NotFound);
//! # Ok(())
//! # }
//! ```

mod access;
mod archive;
mod connection;
mod flags;
mod lifecycle;
mod listener;
mod metrics;
mod preface;
mod redis;
mod replica;
mod store;
mod unvectored;
mod values;

pub(crate) use access::IssuerFlags;
pub(crate) use archive::ArchiveFlags;
pub(crate) use flags::Flags;
pub use lifecycle::{Server, StartError};
#[cfg(test)]
pub(crate) use replica::{Parts, Replica};
pub(crate) use store::{StoreChoice, StoreFlags};
pub(crate) use values::{parse_duration, parse_prefix};
