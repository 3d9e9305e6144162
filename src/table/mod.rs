//! A game between people: seats, clock, draw offers, presence, rulings and outcome.
//!
//! Everything here is pure. A state, a command and the time give a new state and its events.

mod absence;
mod annulment;
mod arbiter;
mod attendance;
mod clock;
mod command;
mod event;
mod game;
mod ids;
mod lag;
mod leaving;
mod lineup;
mod notifications;
mod outage;
mod outcome;
mod retrace;
mod review;
mod signal;
mod stand_in;
mod state;
mod step;
mod tally;
#[cfg(test)]
mod tests;
mod time;
mod timeout;
mod trail;

pub(crate) use absence::{Absence, PresenceRules};
pub(crate) use annulment::Annulment;
pub(crate) use arbiter::{Pause, Ruling};
pub(crate) use attendance::{Attendance, LeaseId, Whereabouts};
pub(crate) use clock::TimeControl;
pub(crate) use command::{Action, Command, Expected, apply};
pub(crate) use event::{Actor, Event, EventKind};
pub(crate) use game::{Game, Occupant, Terms};
pub(crate) use ids::{GameId, Group, Head, InvalidId, PlayerId, RequestId, Tag};
pub(crate) use lag::USUAL_LAG_ALLOWANCE;
pub(crate) use leaving::{Leaving, leave};
pub(crate) use lineup::{Lineup, MOST_REPLACEMENTS, Person, Replacement, SeatSummary};
pub(crate) use notifications::{
    NOTIFICATION_LIFETIME, Notification, NotificationChanges, NotificationKey, NotificationRules,
    Reason,
};
pub(crate) use outage::{
    Maintenance, Outage, SHORTEST_OUTAGE, TIME_TO_RETURN, restart_clock, set_clock_back,
};
pub(crate) use outcome::Outcome;
pub(crate) use retrace::{Decision, retrace};
pub(crate) use review::{Review, ReviewedMove, SeatReview};
pub(crate) use signal::{SIGNAL_BURST, SIGNAL_INTERVAL, Signal};
pub(crate) use stand_in::{StandIn, hand_back};
pub(crate) use state::{Activity, Due, SeatRecord, State, Status, Turn};
pub(crate) use step::{Change, Context, Pace, open};
pub(crate) use tally::{Tallies, Tally};
pub(crate) use time::{Adjustment, Time};
pub(crate) use timeout::expire;
pub(crate) use trail::{Parting, TRAIL_ENTRIES_A_SEAT, TooLate, Trail, TrailEntry, TrailKind};
