use std::num::NonZeroU16;
use std::time::Duration;

/// A seat may send this many at once, and then one each interval.
pub(crate) const SIGNAL_BURST: u32 = 3;
pub(crate) const SIGNAL_INTERVAL: Duration = Duration::from_secs(2);

/// A number that a player passes to a game's open streams, such as an emote's. It is no part of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signal {
    pub seat: u8,
    pub code: NonZeroU16,
}
