//! The service under faults and at its limits. Everything stays on loopback and stops by itself.

#[path = "../support/mod.rs"]
mod support;

mod archive;
mod audience;
mod chaos;
mod checker;
#[cfg(target_os = "linux")]
mod clock_jumps;
mod damage;
mod delays;
mod erasure;
mod failover;
mod followers;
mod hall;
mod limits;
mod lost_commits;
mod outages;
mod overload;
mod presence;
mod pubsub;
mod replication;
mod retrying;
mod seeds;
mod shards;
mod site;
mod stopping;
mod sweep_schedule;
mod workload;
