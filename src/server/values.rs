//! Reads flags' values.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

const LONGEST_DURATION: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

pub(super) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("must read like 127.0.0.1:50051")
}

pub(super) fn parse_pause(text: &str) -> Result<Duration, &'static str> {
    let duration =
        humantime::parse_duration(text).map_err(|_| "must read like 300ms, 15s or 7d")?;
    (duration <= LONGEST_DURATION)
        .then_some(duration)
        .ok_or("must be under 100 years")
}

pub(crate) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    Some(parse_pause(text)?)
        .filter(|duration| duration.as_millis() > 0)
        .ok_or("must be at least 1ms")
}

/// Braces would change the hash tags, and quotes would end the name of the schema.
pub(crate) fn parse_prefix(text: &str) -> Result<String, String> {
    crate::table::GameId::new(text)
        .map(|_| text.into())
        .map_err(|problem| problem.to_string())
}
