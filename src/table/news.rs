//! What absent players should hear. It follows from a game's state and attendance alone, so whatever
//! is no longer true simply no longer follows.

use std::time::Duration;

use super::{Activity, Attendance, Lineup, Status, Time};
use crate::vocabulary::Side;

/// From when it falls due.
pub(crate) const NEWS_LIFETIME: Duration = Duration::from_secs(24 * 3600);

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

/// Tells one piece of a game's news from all its others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NewsKey {
    pub seat: u8,
    pub reason: Reason,
    /// The version from which it has been true.
    pub version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct News {
    pub key: NewsKey,
    /// When it arose.
    pub time: Time,
    /// [`Time::NEVER`] while its player is present.
    pub due: Time,
}

impl News {
    pub fn has_expired(&self, now: Time) -> bool {
        now > self.due + NEWS_LIFETIME
    }
}

/// The changes to the queue of news that go with one rewrite of an attendance.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Mail {
    pub posted: Vec<News>,
    pub withdrawn: Vec<NewsKey>,
}

impl NotificationRules {
    /// The soonest that the commit which led to this state can give anyone news.
    pub(super) fn soonest_news(&self, lineup: Lineup, now: Time) -> Time {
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
    pub fn news(&self, lineup: Lineup) -> Vec<News> {
        let Lineup { game, state } = lineup;
        let (Some(rules), Some(activity)) = (game.terms.notifications, state.activity.as_deref())
        else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for seat in lineup.players_seats() {
            let player = self.of(lineup.person_in(seat));
            let is_hosted = !player.hosts.is_empty();
            let absent_from = match is_hosted {
                true => Time::NEVER,
                false => player.present_until,
            };
            let mut add = |reason, version, time, due: Time| {
                let key = NewsKey {
                    seat,
                    reason,
                    version,
                };
                let due = due.max(absent_from);
                all.push(News { key, time, due });
            };
            let own_call = activity.call_versions[usize::from(seat) - 1];
            for (reason, version, time) in facts(lineup, activity, seat) {
                let is_shown = is_hosted || version <= player.seen_version;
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

    fn unposted_news(&self, lineup: Lineup, now: Time) -> impl Iterator<Item = News> {
        let is_unposted = move |news: &News| !self.posted.contains(&news.key);
        let news = self.news(lineup).into_iter().filter(is_unposted);
        news.filter(move |news| !news.has_expired(now))
    }

    pub(super) fn next_news(&self, lineup: Lineup, now: Time) -> Option<Time> {
        self.unposted_news(lineup, now).map(|news| news.due).min()
    }

    /// Notes the news that is due as posted, and forgets what is no longer true. An ending is posted
    /// ahead of time, since the store may not keep its game for as long as the delay.
    pub fn sort_mail(&mut self, lineup: Lineup, now: Time) -> Mail {
        let is_due = |news: &News| news.due <= now || lineup.state.has_ended();
        let posted: Vec<News> = self.unposted_news(lineup, now).filter(is_due).collect();
        let all = self.news(lineup);
        let is_outdated = |key: &mut NewsKey| !all.iter().any(|news| news.key == *key);
        let withdrawn = self.posted.extract_if(.., is_outdated).collect();
        self.posted.extend(posted.iter().map(|news| news.key));
        Mail { posted, withdrawn }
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

/// No news is older than its player's place in the game, so none passes from one player to the next.
fn seating_version(lineup: Lineup, seat: u8) -> u32 {
    let replacement = lineup.replacement_in(seat);
    replacement.map_or(1, |replacement| replacement.version)
}
