use std::time::{Duration, Instant};

/// About what one core searches, for sizing a search that is bounded by time.
const POSITIONS_A_MILLISECOND: u64 = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BotLevel {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl BotLevel {
    pub fn name(self) -> &'static str {
        match self {
            BotLevel::Easy => "easy",
            BotLevel::Medium => "medium",
            BotLevel::Hard => "hard",
            BotLevel::Expert => "expert",
        }
    }

    /// The longest that it thinks about a move. The expert leaves a tenth of its second for the commit.
    pub fn thinking_time(self) -> Duration {
        Duration::from_millis(if self == BotLevel::Expert { 900 } else { 100 })
    }
}

/// When a search must stop. It always finishes looking one move ahead.
pub(crate) struct Budget<'a> {
    limit: Limit,
    is_cancelled: &'a dyn Fn() -> bool,
    pub positions: u64,
}

#[derive(Clone, Copy)]
enum Limit {
    Deadline(Instant),
    Positions(u64),
}

/// The search must stop: its budget is spent, or it is cancelled.
#[derive(Debug, PartialEq)]
pub(crate) struct OutOfTime;

impl<'a> Budget<'a> {
    /// A power of two. The limits are checked once in this many positions.
    pub const CHECK_EVERY: u64 = 256;

    pub fn new(deadline: Instant, is_cancelled: &'a dyn Fn() -> bool) -> Budget<'a> {
        Budget {
            limit: Limit::Deadline(deadline),
            is_cancelled,
            positions: 0,
        }
    }

    /// A search within it must give the same answer each time, on any machine.
    pub fn of_positions(most: u64, is_cancelled: &'a dyn Fn() -> bool) -> Budget<'a> {
        Budget {
            limit: Limit::Positions(most),
            is_cancelled,
            positions: 0,
        }
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.limit, Limit::Positions(_))
    }

    /// A guess, unless the budget is repeatable.
    pub fn positions_left(&self) -> u64 {
        match self.limit {
            Limit::Deadline(deadline) => {
                let time_left = deadline.saturating_duration_since(Instant::now());
                time_left.as_micros() as u64 * POSITIONS_A_MILLISECOND / 1000
            }
            Limit::Positions(most) => most.saturating_sub(self.positions),
        }
    }

    /// Runs a search on at most that share of what is left.
    pub fn spend_percent<T>(&mut self, percent: u32, search: impl FnOnce(&mut Budget) -> T) -> T {
        let whole = self.limit;
        self.limit = match whole {
            Limit::Deadline(deadline) => {
                let now = Instant::now();
                Limit::Deadline(now + deadline.saturating_duration_since(now) * percent / 100)
            }
            Limit::Positions(_) => {
                Limit::Positions(self.positions + self.positions_left() / 100 * u64::from(percent))
            }
        };
        let found = search(self);
        self.limit = whole;
        found
    }

    #[inline]
    pub fn visit(&mut self) -> Result<(), OutOfTime> {
        self.positions += 1;
        let is_over = self.positions.is_multiple_of(Budget::CHECK_EVERY)
            && (self.positions_left() == 0 || (self.is_cancelled)());
        if is_over { Err(OutOfTime) } else { Ok(()) }
    }
}
