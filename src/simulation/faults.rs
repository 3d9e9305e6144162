//! What goes wrong.

use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use futures_util::future::join_all;
use rand::seq::IndexedRandom;
use tokio::time::sleep;

use super::clock::StoreClock;
use super::journal;
use super::link::Link;
use super::machine::Machine;
use super::shard::Shard;
use super::switch::Switch;
use crate::server::Flags;

pub const FAULTS_A_RUN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    KillReplica,
    StopReplica,
    FreezeReplica,
    /// From every shard.
    CutReplica,
    CutLink,
    SlowLink,
    LossyLink,
    DropPubSub,
    HangShard,
    CrashShard,
    FillShard,
    LagShard,
    FailOver,
    JumpClock,
    SpikeClock,
    CancelCalls,
    Maintenance,
}

use Fault::*;

impl Fault {
    pub const ALL: [Fault; 17] = [
        KillReplica,
        StopReplica,
        FreezeReplica,
        CutReplica,
        CutLink,
        SlowLink,
        LossyLink,
        DropPubSub,
        HangShard,
        CrashShard,
        FillShard,
        LagShard,
        FailOver,
        JumpClock,
        SpikeClock,
        CancelCalls,
        Maintenance,
    ];
}

pub struct World {
    pub clock: Arc<StoreClock>,
    pub shards: Vec<Arc<Shard>>,
    /// The first one's replica is never killed or stopped.
    pub machines: Vec<Arc<Machine>>,
}

/// Most are brief, and that share of them outlast every timeout and lease.
pub fn some_length(long_share: f64) -> Duration {
    Duration::from_millis(match rand::random_range(0..100) {
        _ if rand::random_bool(long_share) => rand::random_range(20_000..70_000),
        0..5 => rand::random_range(4000..20_000),
        5..30 => rand::random_range(400..4000),
        _ => rand::random_range(10..400),
    })
}

impl World {
    pub async fn start(replicas: usize, shards: usize, has_copies: bool, flag: &str) -> Arc<World> {
        let clock = Arc::new(StoreClock::new());
        let shards = Vec::from_iter((0..shards).map(|_| Arc::new(Shard::new(clock.clone()))));
        let start = |number| Machine::start(number, &shards, has_copies, Flags::parse_from([flag]));
        let machines = join_all((0..replicas).map(start)).await;
        Arc::new(World {
            clock,
            shards,
            machines,
        })
    }

    /// Returns when the fault is over.
    pub async fn suffer(self: Arc<Self>, fault: Fault, long_share: f64) {
        let is_restart = matches!(fault, KillReplica | StopReplica);
        let machine = self.machines[usize::from(is_restart)..]
            .choose(&mut rand::rng())
            .unwrap();
        let (at, length) = (
            rand::random_range(0..self.shards.len()),
            some_length(long_share),
        );
        let shard = &self.shards[at];
        let links = if fault == CutLink || (fault != CutReplica && rand::random()) {
            &machine.links[at..=at]
        } else {
            &machine.links
        };
        journal::write(format_args!(
            "FAULT {fault:?} for {length:?}: replica {}, shard {at}, {} links",
            machine.number,
            links.len()
        ));
        let on_links = async |switch_of: fn(&Link) -> &Switch| {
            join_all(Vec::from_iter(
                links.iter().map(|link| switch_of(link).hold_for(length)),
            ))
            .await;
        };
        match fault {
            KillReplica | StopReplica => machine.restart(fault == KillReplica, length).await,
            FreezeReplica => machine.frozen.hold_for(length).await,
            CutReplica | CutLink => on_links(|link| &link.cut).await,
            SlowLink => on_links(|link| &link.slow).await,
            LossyLink => on_links(|link| &link.lossy).await,
            DropPubSub => on_links(|link| &link.deaf).await,
            HangShard => shard.hung.hold_for(length).await,
            CrashShard => shard.down.hold_for(length).await,
            FillShard => shard.full.hold_for(length).await,
            LagShard => shard.lagging.hold_for(length).await,
            FailOver => shard.fail_over(length, some_length(long_share)).await,
            JumpClock if rand::random() => self.clock.jump_ahead(length),
            JumpClock => self.clock.jump_back(length),
            SpikeClock => {
                let height = some_length(long_share);
                journal::write(format_args!("FAULT of {height:?}"));
                self.clock.jump_ahead(height);
                sleep(length).await;
                self.clock.jump_back(height);
            }
            CancelCalls | Maintenance => unreachable!("callers do that"),
        }
    }
}
