//! How soon a game's stream notices a dead link.

use std::time::Duration;

use crate::v1::Game;

const SHORTEST_HEARTBEAT: Duration = Duration::from_secs(1);
const LONGEST_HEARTBEAT: Duration = Duration::from_hours(24);
const HEARTBEATS_MISSED: u32 = 3;
/// Less than that, to leave time for connecting again.
const HEARTBEATS_MISSED_ON_A_CLOCK: f64 = 2.5;
/// So a dead link goes unnoticed for under a hundredth of a player's time, or three seconds.
const HEARTBEATS_A_CLOCK: u64 = 300;

#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Both ways, so that the server notices a dead link as soon as this client does.
    pub heartbeat: Duration,
    /// What the game's clock cuts the silence and a first try down to.
    pub limit: Duration,
}

impl Pace {
    pub fn usual(silence: Duration) -> Pace {
        Pace {
            heartbeat: (silence / HEARTBEATS_MISSED).clamp(SHORTEST_HEARTBEAT, LONGEST_HEARTBEAT),
            limit: Duration::MAX,
        }
    }

    /// For a player of that game. It is never slower than this one.
    pub fn in_game(self, game: Option<&Game>) -> Pace {
        // A server that shows no allowance is too old to take a request for heartbeats.
        let clock = game.and_then(|game| game.clock.as_ref());
        let Some(clock) = clock.filter(|clock| clock.lag_allowance.is_some()) else {
            return self;
        };
        let times = [clock.turn_time, clock.bank].into_iter().flatten();
        let seconds: u64 = times.map(|time| time.seconds.unsigned_abs()).sum();
        let heartbeat = Duration::from_secs(seconds / HEARTBEATS_A_CLOCK).max(SHORTEST_HEARTBEAT);
        if heartbeat >= self.heartbeat {
            return self;
        }
        let limit = heartbeat.mul_f64(HEARTBEATS_MISSED_ON_A_CLOCK);
        Pace { heartbeat, limit }
    }
}
