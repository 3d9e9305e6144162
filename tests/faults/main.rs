//! The service under faults and at its limits. Everything stays on loopback and stops by itself.

#[path = "../support/mod.rs"]
mod support;

mod chaos;
mod checker;
mod damage;
mod failover;
mod limits;
mod outages;
mod stopping;
mod workload;
