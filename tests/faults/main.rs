//! The service under faults and at its limits. Everything stays on loopback and stops by itself.

#[path = "../support/mod.rs"]
mod support;
#[path = "../workloads/mod.rs"]
mod workloads;

mod archive;
mod chaos;
mod checker;
#[cfg(target_os = "linux")]
mod clock_jumps;
mod damage;
#[cfg(target_os = "linux")]
mod data_file;
mod delays;
mod erasure;
mod failover;
mod followers;
mod limits;
mod lost_commits;
mod outages;
mod overload;
mod presence;
mod pubsub;
mod reading;
mod replication;
mod seeds;
mod shards;
mod shared_reads;
mod site;
mod stopping;
mod sweep_schedule;
