use std::ops::Add;
use std::time::{Duration, SystemTime};

/// Microseconds since the Unix epoch, by the store's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Time(pub u64);

impl Time {
    /// Later than anything that happens, and small enough for a score in Redis.
    pub const NEVER: Time = Time(250_000_000_000_000_000);

    /// This machine's clock. Only a store that has no other may use it for games.
    pub fn of_this_machine() -> Time {
        Time(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    pub fn from_millis(millis: u64) -> Time {
        Time(millis.saturating_mul(1000))
    }

    /// Rounded up, so that nothing scheduled by it is early.
    pub fn millis(self) -> u64 {
        self.0.div_ceil(1000)
    }

    /// `other`, if this is the zero that stands for "not yet".
    pub fn or(self, other: Time) -> Time {
        if self == Time(0) { other } else { self }
    }

    /// No earlier than the epoch.
    pub fn earlier_by(self, duration: Duration) -> Time {
        Time(0) + self.since(Time(0) + duration)
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Time) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, duration: Duration) -> Time {
        Time(
            self.0
                .saturating_add(duration.as_micros().try_into().unwrap_or(u64::MAX)),
        )
    }
}

/// Time given or taken away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Adjustment {
    More(Duration),
    Less(Duration),
}

impl Adjustment {
    pub fn from_micros(micros: i64) -> Adjustment {
        let amount = Duration::from_micros(micros.unsigned_abs());
        if micros < 0 {
            Adjustment::Less(amount)
        } else {
            Adjustment::More(amount)
        }
    }

    pub fn micros(self) -> i64 {
        let micros = |amount: Duration| i64::try_from(amount.as_micros()).unwrap_or(i64::MAX);
        match self {
            Adjustment::More(amount) => micros(amount),
            Adjustment::Less(amount) => -micros(amount),
        }
    }

    /// Never below zero.
    pub fn applied_to(self, time: Duration) -> Duration {
        match self {
            Adjustment::More(amount) => time.saturating_add(amount),
            Adjustment::Less(amount) => time.saturating_sub(amount),
        }
    }
}
