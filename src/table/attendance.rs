//! Who has a stream open on a game, and what they have seen of it. It lies beside the game's state,
//! and is no part of its log.

use std::fmt;
use std::time::Duration;

use super::{Lineup, NotificationKey, Person, SHORTEST_OUTAGE, Time};

/// Names one replica's presence lease in one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LeaseId(pub u64);

impl fmt::Display for LeaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The default is that of a new game: nobody has come yet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attendance {
    /// Counts the rewrites.
    pub revision: u64,
    /// Of the latest rewrite.
    pub time: Time,
    /// By [`Person`]. Those past its end have not come yet.
    pub people: Vec<Whereabouts>,
    /// The notifications that have been queued and are still true, so that none is queued twice.
    pub posted: Vec<NotificationKey>,
    /// When a player last came to an empty table, which starts the others' limits again.
    pub last_return: Time,
    /// Where an outage has moved the end of the wait at an empty table to.
    pub extended_deadline: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Whereabouts {
    /// Those of the replicas on which the player has a stream.
    pub leases: Vec<LeaseId>,
    /// The longest that the player's client may take to give up a stream that has fallen silent.
    pub time_to_notice: Duration,
    /// Without a stream, the player is absent from this time on. It may lie a little ahead.
    pub present_until: Time,
    /// The latest version that is known to have reached the player.
    pub seen_version: u32,
    /// Where an outage has moved the end of the absence limit to.
    pub extended_deadline: Time,
}

static NEVER_CAME: Whereabouts = Whereabouts {
    leases: Vec::new(),
    time_to_notice: Duration::ZERO,
    present_until: Time(0),
    seen_version: 0,
    extended_deadline: Time(0),
};

impl Whereabouts {
    pub fn arrive(&mut self, lease: LeaseId, time_to_notice: Duration) {
        self.time_to_notice = match self.leases.is_empty() {
            true => time_to_notice,
            false => time_to_notice.max(self.time_to_notice),
        };
        if !self.leases.contains(&lease) {
            self.leases.push(lease);
        }
        self.extended_deadline = Time::default();
    }

    pub fn depart(&mut self, lease: LeaseId, present_until: Time, seen_version: u32) {
        self.leases.retain(|&other| other != lease);
        self.present_until = self.present_until.max(present_until);
        self.seen_version = self.seen_version.max(seen_version);
    }
}

impl Attendance {
    pub fn of(&self, person: Person) -> &Whereabouts {
        let known = self.people.get(usize::from(person.0));
        known.unwrap_or(&NEVER_CAME)
    }

    pub fn of_mut(&mut self, person: Person) -> &mut Whereabouts {
        let index = usize::from(person.0);
        if self.people.len() <= index {
            self.people.resize_with(index + 1, Whereabouts::default);
        }
        &mut self.people[index]
    }

    /// Whether the player has a stream.
    pub fn has_stream(&self, person: Person) -> bool {
        !self.of(person).leases.is_empty()
    }

    /// Lets `edit` note arrivals and departures, and notes a return to an empty table.
    pub fn note_streams(&mut self, lineup: Lineup, now: Time, edit: impl FnOnce(&mut Attendance)) {
        let was_empty = self.is_table_empty(lineup, now);
        edit(self);
        if was_empty && !self.is_table_empty(lineup, now) {
            self.last_return = now;
        }
    }

    /// For a lease that has lapsed, whose replica has been silent since `silent_since` or before.
    /// Its streams may look open to its players, so they stay present until they must have noticed.
    pub fn drop_lease(&mut self, lease: LeaseId, silent_since: Time, now: Time) {
        for person in &mut self.people {
            if person.leases.contains(&lease) {
                person.depart(lease, now.max(silent_since + person.time_to_notice), 0);
            }
        }
    }

    /// If the store's clock has been set back since the last rewrite, dates nothing later than `now`.
    pub fn set_clock_back(&mut self, now: Time) {
        if self.time.since(now) < SHORTEST_OUTAGE {
            return;
        }
        self.time = now;
        self.last_return = self.last_return.min(now);
        self.extended_deadline = self.extended_deadline.min(now);
        for person in &mut self.people {
            person.present_until = person.present_until.min(now);
            person.extended_deadline = person.extended_deadline.min(now);
        }
    }

    /// Each seat whose player has no stream, and when they turned absent or will.
    pub(super) fn without_stream(&self, lineup: Lineup) -> impl Iterator<Item = (u8, Time)> {
        lineup.players_seats().filter_map(move |seat| {
            let player = self.of(lineup.person_in(seat));
            player
                .leases
                .is_empty()
                .then_some((seat, player.present_until))
        })
    }

    /// A seat whose stand-in should hand it back.
    pub fn returned_seat(&self, lineup: Lineup) -> Option<u8> {
        let mut kept = lineup
            .players_seats()
            .filter(|&seat| lineup.awaits_return(seat));
        let returned = kept.find(|&seat| self.has_stream(lineup.person_in(seat)));
        returned.filter(|_| !lineup.state.has_ended())
    }

    /// When an absence limit runs out, a seat is to be handed back or a notification falls due, if nobody acts.
    /// A running game with a player away always has a time, if only [`Time::NEVER`], for its commits
    /// to bring forward.
    pub fn next_check(&self, lineup: Lineup, now: Time) -> Option<Time> {
        if lineup.state.has_ended() || !lineup.game.tracks_presence() {
            return None;
        }
        if self.returned_seat(lineup).is_some() || lineup.state.lies_in_the_future(now) {
            return Some(now);
        }
        self.without_stream(lineup).next()?;
        let times = [
            self.next_leaving(lineup, now),
            self.next_notification(lineup, now),
        ];
        Some(times.into_iter().flatten().min().unwrap_or(Time::NEVER))
    }
}

impl Lineup<'_> {
    /// The soonest that the commit which led to this state can give a check anything to do.
    pub fn soonest_check(self, now: Time) -> Option<Time> {
        let rules = self.game.terms.notifications;
        let notification = rules.map(|rules| rules.soonest_notification(self, now));
        notification.into_iter().chain(self.soonest_loss(&[])).min()
    }
}
