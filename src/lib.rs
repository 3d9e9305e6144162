//! Kös and Mangala: their rules, a gRPC service that runs them, and its client.

#[cfg(feature = "server")]
mod codec;
#[cfg(feature = "client")]
pub mod proto;
pub mod rules;
#[cfg(feature = "server")]
mod table;
#[cfg(all(test, feature = "server"))]
mod testing;
