//! Kös and Mangala: their rules, a gRPC service that runs them, and its client.

pub mod rules;
