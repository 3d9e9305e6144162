use std::time::Duration;

use super::{Adjustment, Head, Outcome, Person, Tag, Time};
use crate::games::BoardEvent;
use crate::vocabulary::BotLevel;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub version: u32,
    pub tag: Tag,
    pub time: Time,
    pub seat: Option<u8>,
    pub actor: Actor,
    pub kind: EventKind,
    /// What was given back, on the first event of a throw or move that came with a think time.
    pub lag: Option<Duration>,
}

impl Event {
    pub fn head(&self) -> Head {
        Head {
            version: self.version,
            tag: self.tag,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Actor {
    Player,
    Bot,
    Clock,
    Service,
    Arbiter,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EventKind {
    Created,
    Board(BoardEvent),
    DrawOffered,
    DrawDeclined,
    ClockRestarted,
    Paused {
        until: Time,
    },
    Resumed,
    ClockAdjusted(Adjustment),
    /// It holds no player's id, so that erasing a player leaves the log alone.
    SeatChanged {
        occupant: Person,
        stand_in: Option<BotLevel>,
    },
    Ended(Outcome),
}
