//! Timestamps and durations.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::table::Time;
use crate::vocabulary::api::{InvalidField, Parsed};

pub(super) const HOUR: Duration = Duration::from_secs(3600);
pub(crate) const DAY: Duration = HOUR.saturating_mul(24);
pub(super) const FORTNIGHT: Duration = DAY.saturating_mul(14);

pub(crate) fn timestamp(Time(micros): Time) -> Option<prost_types::Timestamp> {
    let (seconds, nanos) = (
        (micros / 1_000_000) as i64,
        (micros % 1_000_000 * 1000) as i32,
    );
    Some(prost_types::Timestamp { seconds, nanos })
}

pub(crate) fn parse_time(field: &str, time: Option<prost_types::Timestamp>) -> Parsed<Time> {
    time.and_then(|time| non_negative(time.seconds, time.nanos))
        .map(|since_epoch| Time(0) + since_epoch)
        .ok_or_else(|| InvalidField::new(field, "must be a time after 1970"))
}

pub(crate) fn duration(duration: Duration) -> Option<prost_types::Duration> {
    duration.try_into().ok()
}

/// Rounds up to whole microseconds, which is what the store keeps.
pub(crate) fn parse_duration(
    field: &str,
    duration: prost_types::Duration,
    range: RangeInclusive<Duration>,
) -> Parsed<Duration> {
    non_negative(duration.seconds, duration.nanos)
        .filter(|duration| range.contains(duration))
        .map(|duration| Duration::from_micros(duration.as_nanos().div_ceil(1000) as u64))
        .ok_or_else(|| {
            let [least, most] = [*range.start(), *range.end()].map(humantime::format_duration);
            InvalidField::new(field, format_args!("must be from {least} to {most}"))
        })
}

fn non_negative(seconds: i64, nanos: i32) -> Option<Duration> {
    let nanos = u32::try_from(nanos)
        .ok()
        .filter(|&nanos| nanos < 1_000_000_000)?;
    Some(Duration::new(seconds.try_into().ok()?, nanos))
}
