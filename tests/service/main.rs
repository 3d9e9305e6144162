//! The service as its users meet it: real processes, real sockets and a real Redis.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod arbiter;
mod archive;
mod audit;
mod banks;
mod bench;
mod bots;
mod clocks;
mod connections;
mod endings;
mod erasure;
mod examples;
mod following;
mod format;
mod hosted_redis;
mod issuers;
mod late_moves;
mod listing;
mod minting;
mod notifications;
mod play;
mod presence;
mod protocol;
mod push_gateway;
mod recipes;
mod refusals;
mod replacements;
mod replays;
mod results;
mod reviews;
mod service_config;
mod solve;
mod stand_ins;
mod start;
mod streams;
mod telemetry;
mod terminal;
mod tokens;
mod traces;
mod transport;
mod verify;
mod volatile_redis;
mod waiving;
