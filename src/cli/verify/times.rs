//! Finds the times in a log that run backwards, or are still to come.

use std::fmt;
use std::time::Duration;

use crate::codec::api;
use crate::table::Time;
use crate::v1::GameEvent;
use crate::v1::game_event::Kind;

/// A replica estimates Redis's clock, and a failover brings another, so a genuine log can be off by this much.
const CLOCK_TOLERANCE: Duration = Duration::from_secs(10);

/// An event that is dated before one that it follows.
pub(super) struct StepBack {
    pub index: usize,
    /// Of the latest time so far, so that small steps cannot add up.
    latest_index: usize,
    length: Duration,
    /// The event itself says that the service's clock was set back, and later ones count from it.
    is_declared: bool,
}

impl fmt::Display for StepBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = humantime::format_duration(self.length);
        match self.latest_index {
            0 => write!(f, "its time is {length} before the game's creation"),
            index => write!(f, "its time is {length} before that of event {}", index + 1),
        }
    }
}

pub(super) fn first_impossible(log: &[GameEvent]) -> Option<StepBack> {
    steps_back(log).find(|step| step.length > CLOCK_TOLERANCE && !step.is_declared)
}

/// For a log that holds.
pub(super) fn warnings(log: &[GameEvent]) -> Vec<String> {
    let step = steps_back(log).min_by_key(|step| std::cmp::Reverse(step.length));
    let step = step.map(|step| {
        let version = step.index + 1;
        format!(
            "event {version}: {step}, as a failover or a change of the service's clock can cause"
        )
    });
    // Only a warning, since this machine's clock may be the wrong one.
    let now = Time::of_this_machine();
    let ahead = times(log).find(|(_, time)| time.since(now) > CLOCK_TOLERANCE);
    let ahead = ahead.map(|(index, _)| {
        let version = index + 1;
        format!("event {version}: its time is still to come, by this machine's clock")
    });
    step.into_iter().chain(ahead).collect()
}

fn steps_back(log: &[GameEvent]) -> impl Iterator<Item = StepBack> {
    let mut latest: Option<(usize, Time)> = None;
    times(log).filter_map(move |(index, time)| {
        let is_declared = matches!(log[index].kind, Some(Kind::ClockRestarted(_)));
        let before = latest;
        if is_declared || before.is_none_or(|(_, latest_time)| time > latest_time) {
            latest = Some((index, time));
        }
        let (latest_index, latest_time) = before.filter(|&(_, latest_time)| time < latest_time)?;
        Some(StepBack {
            index,
            latest_index,
            length: latest_time.since(time),
            is_declared,
        })
    })
}

/// The replay refuses a time that is missing or out of range.
fn times(log: &[GameEvent]) -> impl Iterator<Item = (usize, Time)> {
    let events = log.iter().enumerate();
    events.filter_map(|(index, event)| Some((index, api::parse_time("time", event.time).ok()?)))
}
