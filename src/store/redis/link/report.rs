//! What a primary's `INFO` says about how safely it keeps data.

use std::collections::HashMap;

use redis::Cmd;

/// A hosted service may leave fields out. What it leaves out counts as no risk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::store::redis) struct Report {
    /// Its `maxmemory-policy`, unless that is `noeviction`.
    pub eviction: Option<String>,
    pub lacks_aof: bool,
    /// Those that are still loading count too.
    pub connected_replicas: u32,
    /// How many bytes of writes it has made for its replicas.
    pub(super) offset: u64,
    /// How many of those bytes each online replica has acknowledged.
    pub(super) replica_offsets: Vec<u64>,
}

impl Report {
    pub(super) fn question() -> Cmd {
        let sections = ["memory", "persistence", "replication"];
        redis::cmd("INFO").arg(&sections).take()
    }

    pub(super) fn read(text: &str) -> Report {
        let mut report = Report::default();
        for (name, value) in text.lines().filter_map(|line| line.split_once(':')) {
            match name {
                "maxmemory_policy" if value != "noeviction" => report.eviction = Some(value.into()),
                "aof_enabled" => report.lacks_aof = value == "0",
                "connected_slaves" => report.connected_replicas = value.parse().unwrap_or(0),
                "master_repl_offset" => report.offset = value.parse().unwrap_or(0),
                _ if name.starts_with("slave") => {
                    report.replica_offsets.extend(offset_if_online(value));
                }
                _ => {}
            }
        }
        report
    }

    pub fn online_replicas(&self) -> u32 {
        self.replica_offsets.len() as u32
    }

    /// Whether a restart of the primary would lose games.
    pub fn is_volatile(&self) -> bool {
        self.lacks_aof && self.connected_replicas == 0
    }
}

fn offset_if_online(replica: &str) -> Option<u64> {
    let pairs = replica.split(',').filter_map(|pair| pair.split_once('='));
    let fields: HashMap<&str, &str> = pairs.collect();
    let offset = fields.get("offset")?.parse().ok()?;
    (*fields.get("state")? == "online").then_some(offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replica_that_is_still_loading_is_connected_but_not_online() {
        let report = Report::read(
            "# Replication\r\naof_enabled:0\r\nconnected_slaves:2\r\n\
             slave0:ip=::1,port=1,state=wait_bgsave,offset=0,lag=0\r\n\
             slave1:ip=::1,port=2,state=online,offset=70,lag=1\r\nmaster_repl_offset:84\r\n",
        );
        assert_eq!((report.offset, &*report.replica_offsets), (84, &[70][..]));
        assert!(!report.is_volatile());
    }

    #[test]
    fn a_field_that_is_left_out_shows_no_risk() {
        let report = Report::read("# Memory\r\nused_memory:1\r\n");
        assert_eq!((report.is_volatile(), report.eviction), (false, None));
    }
}
