//! What absent players should hear. It follows from a game's state and attendance alone, so whatever
//! is no longer true simply no longer follows.

use std::time::Duration;

use super::{Activity, Attendance, Lineup, Status, Time};
use crate::vocabulary::Side;

/// From when it falls due.
pub(crate) const NOTIFICATION_LIFETIME: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NotificationRules {
    pub delay: Duration,
    pub time_low: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Reason {
    Seated,
    YourTurn,
    TimeLow,
    DrawOffered,
    GameEnded,
}

impl Reason {
    pub const ALL: [Reason; 5] = [
        Reason::Seated,
        Reason::YourTurn,
        Reason::TimeLow,
        Reason::DrawOffered,
        Reason::GameEnded,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Reason::Seated => "seated",
            Reason::YourTurn => "your_turn",
            Reason::TimeLow => "time_low",
            Reason::DrawOffered => "draw_offered",
            Reason::GameEnded => "game_ended",
        }
    }
}

/// Tells one of a game's notifications from all its others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NotificationKey {
    pub seat: u8,
    pub reason: Reason,
    /// The version from which it has been true.
    pub version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notification {
    pub key: NotificationKey,
    /// When it arose.
    pub time: Time,
    /// [`Time::NEVER`] while its player is present.
    pub due: Time,
}

impl Notification {
    pub fn has_expired(&self, now: Time) -> bool {
        now > self.due + NOTIFICATION_LIFETIME
    }
}

/// The changes to the queue of notifications that go with one rewrite of an attendance.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct NotificationChanges {
    pub posted: Vec<Notification>,
    pub withdrawn: Vec<NotificationKey>,
}

impl NotificationRules {
    /// The soonest that the commit which led to this state can give anyone a notification.
    pub(super) fn soonest_notification(&self, lineup: Lineup, now: Time) -> Time {
        let usual = now + self.delay;
        self.warning_time(lineup)
            .map_or(usual, |time| time.min(usual))
    }

    fn warning_time(&self, lineup: Lineup) -> Option<Time> {
        let turn = lineup
            .players_turn()
            .filter(|_| lineup.state.pause.is_none())?;
        let allowed = turn.due.since(turn.start);
        Some(turn.start + allowed.saturating_sub(self.time_low?))
    }
}

impl Attendance {
    /// All that is true and may be unseen, whether or not it is due yet.
    pub fn notifications(&self, lineup: Lineup) -> Vec<Notification> {
        let Lineup { game, state } = lineup;
        let (Some(rules), Some(activity)) = (game.terms.notifications, state.activity.as_deref())
        else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for seat in lineup.players_seats() {
            let player = self.of(lineup.person_in(seat));
            let has_stream = !player.leases.is_empty();
            let absent_from = match has_stream {
                true => Time::NEVER,
                false => player.present_until,
            };
            let mut add = |reason, version, time, due: Time| {
                let key = NotificationKey {
                    seat,
                    reason,
                    version,
                };
                let due = due.max(absent_from);
                all.push(Notification { key, time, due });
            };
            let own_call = activity.call_versions[usize::from(seat) - 1];
            for (reason, version, time) in facts(lineup, activity, seat) {
                let is_shown = has_stream || version <= player.seen_version;
                // A missed turn can cost the game, so only an answer shows that it was seen.
                let is_seen = version <= own_call || (is_shown && reason != Reason::YourTurn);
                if !is_seen {
                    add(reason, version, time, time + rules.delay);
                }
            }
            let is_on_turn = state.turn().is_some_and(|turn| turn.seat == seat);
            if let Some(time) = rules.warning_time(lineup).filter(|_| is_on_turn)
                && time > lineup.play_time(seat)
            {
                // A deadline that has moved has a warning of its own.
                let version = turn_version(lineup, activity, seat).max(activity.deadline_version);
                add(Reason::TimeLow, version, time, time);
            }
        }
        all
    }

    fn unposted(&self, lineup: Lineup, now: Time) -> impl Iterator<Item = Notification> {
        let is_unposted =
            move |notification: &Notification| !self.posted.contains(&notification.key);
        let notification = self.notifications(lineup).into_iter().filter(is_unposted);
        notification.filter(move |notification| !notification.has_expired(now))
    }

    pub(super) fn next_notification(&self, lineup: Lineup, now: Time) -> Option<Time> {
        self.unposted(lineup, now)
            .map(|notification| notification.due)
            .min()
    }

    /// Notes each notification that is due as posted, and forgets what is no longer true. An ending is posted
    /// ahead of time, since the store may not keep its game for as long as the delay.
    pub fn update_notifications(&mut self, lineup: Lineup, now: Time) -> NotificationChanges {
        let is_due =
            |notification: &Notification| notification.due <= now || lineup.state.has_ended();
        let posted: Vec<Notification> = self.unposted(lineup, now).filter(is_due).collect();
        let all = self.notifications(lineup);
        let is_outdated =
            |key: &mut NotificationKey| !all.iter().any(|notification| notification.key == *key);
        let withdrawn = self.posted.extract_if(.., is_outdated).collect();
        self.posted
            .extend(posted.iter().map(|notification| notification.key));
        NotificationChanges { posted, withdrawn }
    }
}

/// What concerns that seat, each with the version and the time from which it has been true.
fn facts(lineup: Lineup, activity: &Activity, seat: u8) -> Vec<(Reason, u32, Time)> {
    let state = lineup.state;
    let turn = match state.status {
        Status::Ended(outcome) => {
            return vec![(Reason::GameEnded, state.head.version, outcome.end_time)];
        }
        Status::Running(turn) => turn,
    };
    let mut facts = Vec::new();
    if turn.seat == seat && state.pause.is_none() && !lineup.awaits_return(seat) {
        let version = turn_version(lineup, activity, seat);
        facts.push((Reason::YourTurn, version, turn.start));
    }
    if let Some(replacement) = lineup.replacement_in(seat) {
        facts.push((Reason::Seated, replacement.version, replacement.time));
    } else if !state.seat(seat).has_had_turn {
        facts.push((Reason::Seated, 1, lineup.play_time(seat)));
    }
    if state.draw_offer == Some(!Side::of_seat(seat)) {
        let version = activity.offer_version.max(seating_version(lineup, seat));
        facts.push((Reason::DrawOffered, version, activity.offer_time));
    }
    facts
}

fn turn_version(lineup: Lineup, activity: &Activity, seat: u8) -> u32 {
    let since = lineup.state.last_action.max(activity.resume_version);
    since.max(seating_version(lineup, seat))
}

/// No notification is older than its player's place in the game, so none passes from one player to the next.
fn seating_version(lineup: Lineup, seat: u8) -> u32 {
    let replacement = lineup.replacement_in(seat);
    replacement.map_or(1, |replacement| replacement.version)
}
