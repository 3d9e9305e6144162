//! Kös and Mangala, two traditional Turkish board games: their rules, a gRPC service that runs
//! them, and its client.
//!
//! | Module | Cargo feature | |
//! |---|---|---|
//! | [`rules`] | none | Positions and moves |
//! | `client` | `client`, and `tls` for `https://` | A client that resumes and retries |
//! | `v1` | `client` | The API's messages and generated clients |
//! | `server` | `server`, the default | The service, to run inside a program or its tests |

// The simulation shares files with the tests outside, which know the crate by its name.
#[cfg(test)]
extern crate self as meydan;

pub mod rules;

#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "client")]
pub mod v1;

#[cfg(feature = "server")]
mod archive;
#[cfg(feature = "server")]
mod batch;
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "server")]
mod codec;
#[cfg(feature = "server")]
mod files;
mod games;
#[cfg(feature = "server")]
mod grpc;
#[cfg(feature = "server")]
mod logs;
#[cfg(feature = "server")]
mod metrics;
#[cfg(feature = "server")]
mod renewable;
#[cfg(feature = "server")]
mod retry;
#[cfg(feature = "server")]
mod room;
#[cfg(feature = "server")]
mod runtime;
#[cfg(feature = "server")]
pub mod server;
#[cfg(all(test, feature = "server", target_os = "linux"))]
mod simulation;
#[cfg(feature = "server")]
mod store;
#[cfg(all(test, feature = "server"))]
mod suite;
#[cfg(feature = "server")]
mod table;
#[cfg(all(test, feature = "server"))]
mod testing;
#[cfg(feature = "server")]
mod tls;
mod vocabulary;
