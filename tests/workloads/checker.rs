//! Proves the service's guarantees from what its clients recorded.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use meydan::v1::game_event::Kind;
use meydan::v1::{Actor, EndReason, GameEvent, GameState, Outcome};

#[derive(Clone, Debug, Default)]
pub struct History {
    pub games: BTreeMap<String, GameHistory>,
    /// Calls whose outcome was unknown, and which were sent again.
    pub retries: usize,
    /// Streams that ended with `HISTORY_CHANGED`.
    pub rewinds: usize,
    pub listings: Vec<Listing>,
    pub ruled: BTreeMap<String, RuledGame>,
    pub attended: BTreeMap<String, AttendedGame>,
    pub followed: Vec<Following>,
    pub erasures: Vec<Erasure>,
    pub turns_announced: usize,
}

#[derive(Clone, Debug)]
pub struct RuledGame {
    pub log: Vec<GameEvent>,
    /// The events of the arbiter's successful calls.
    pub acknowledged: Vec<GameEvent>,
}

/// A game whose players kept acting and reconnecting, as the libraries do.
#[derive(Clone, Debug)]
pub struct AttendedGame {
    /// Up to its end, or to when they left.
    pub log: Vec<GameEvent>,
    /// What the library showed each of them.
    pub shown: Vec<Vec<GameEvent>>,
    /// Its version once they had all come.
    pub arrival: u32,
}

/// The latest of each game, by id.
pub type States = BTreeMap<String, GameState>;

#[derive(Clone, Debug)]
pub struct Following {
    /// The list, read once everything has settled.
    pub listed: States,
    pub shown: States,
}

/// What the service has of a player, some time after it erased them.
#[derive(Clone, Debug)]
pub struct Erasure {
    pub player: String,
    /// The states, logs and results of their games, as text.
    pub shown: Vec<String>,
    pub listed: Vec<String>,
}

/// One pass through every page of a player's games.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The games whose creation had been acknowledged before it began.
    pub due: BTreeSet<String>,
    pub listed: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct GameHistory {
    /// The log, read once everything has settled.
    pub log: Vec<GameEvent>,
    /// Each successful reply, with its request id.
    pub acknowledged: Vec<(String, Vec<GameEvent>)>,
    /// What each watcher received, across all of its streams.
    pub watched: Vec<Vec<GameEvent>>,
    /// Events that a watcher was sent as new, after `HISTORY_CHANGED` had told it that they were lost.
    pub revived: Vec<GameEvent>,
    pub results: Vec<Outcome>,
    /// How many times the archive has it, if there is one. The log then comes from there.
    pub times_archived: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation {
    AcknowledgedEventLost,
    AppliedTwice,
    WatcherMisled,
    NeverEnded,
    ResultMissing,
    NotArchivedOnce,
    NotListedOnce,
    RulingNotMadeOnce,
    UnearnedLoss,
    FollowerMisled,
    NotErased,
}

impl History {
    pub fn logs(&self) -> impl Iterator<Item = (&String, &Vec<GameEvent>)> {
        let tables = self.games.iter().map(|(id, game)| (id, &game.log));
        let ruled = self.ruled.iter().map(|(id, game)| (id, &game.log));
        let attended = self.attended.iter().map(|(id, game)| (id, &game.log));
        tables.chain(ruled).chain(attended)
    }

    /// Each with its game, or its player.
    pub fn violations(&self) -> Vec<(&str, Violation)> {
        let mut found = Vec::new();
        for (id, game) in &self.games {
            found.extend(game.violations().into_iter().map(|it| (id.as_str(), it)));
        }
        let mislisted = self.listings.iter().flat_map(Listing::missed_or_repeated);
        found.extend(mislisted.map(|id| (id, Violation::NotListedOnce)));
        for (id, RuledGame { log, acknowledged }) in &self.ruled {
            let rulings = log.iter().filter(|event| event.actor() == Actor::Arbiter);
            if !rulings.eq(acknowledged) {
                found.push((id, Violation::RulingNotMadeOnce));
            }
        }
        for (id, game) in &self.attended {
            if game.log.iter().skip(game.arrival as usize).any(is_penalty) {
                found.push((id, Violation::UnearnedLoss));
            }
            if game.shown.iter().any(|shown| *shown != game.log) {
                found.push((id, Violation::WatcherMisled));
            }
        }
        for Following { listed, shown } in &self.followed {
            let ids = BTreeSet::from_iter(listed.keys().chain(shown.keys()));
            let wrong = ids
                .into_iter()
                .filter(|&id| listed.get(id) != shown.get(id));
            found.extend(wrong.map(|id| (id.as_str(), Violation::FollowerMisled)));
        }
        for Erasure {
            player,
            shown,
            listed,
        } in &self.erasures
        {
            if !listed.is_empty() || shown.iter().any(|text| text.contains(player)) {
                found.push((player, Violation::NotErased));
            }
        }
        found
    }
}

/// What was checked.
impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let calls: usize = self.games.values().map(|it| it.acknowledged.len()).sum();
        let rulings: usize = self.ruled.values().map(|it| it.acknowledged.len()).sum();
        let games = self.games.len() + self.ruled.len() + self.attended.len();
        write!(
            f,
            "{games} games, {calls} moves, {} retries, {} rewinds, {rulings} rulings, {} turns announced, {} erasures",
            self.retries,
            self.rewinds,
            self.turns_announced,
            self.erasures.len(),
        )
    }
}

/// Whether it is for lateness or absence.
fn is_penalty(event: &GameEvent) -> bool {
    use EndReason::{Abandoned, Forfeited, Left, NoShow};
    event.actor() == Actor::Clock
        || match &event.kind {
            Some(Kind::GameEnded(end)) => {
                matches!(end.reason(), Abandoned | Forfeited | Left | NoShow)
            }
            Some(Kind::SeatChanged(change)) => change.stand_in != 0,
            _ => false,
        }
}

impl Listing {
    fn missed_or_repeated(&self) -> impl Iterator<Item = &str> {
        let is_not_once =
            |id: &&String| self.listed.iter().filter(|listed| listed == id).count() != 1;
        self.due
            .iter()
            .chain(&self.listed)
            .filter(is_not_once)
            .map(String::as_str)
    }
}

impl GameHistory {
    pub fn violations(&self) -> Vec<Violation> {
        let is_logged = |event: &GameEvent| self.log.get(event.version as usize - 1) == Some(event);
        let tags_by_players = self
            .log
            .iter()
            .filter(|event| event.actor() == Actor::Player)
            .map(|event| event.tag);
        let mut tag_of_request = BTreeMap::new();
        let each_request_has_one_commit = self.acknowledged.iter().all(|(request, events)| {
            *tag_of_request.entry(request).or_insert(events[0].tag) == events[0].tag
        });
        let requested: BTreeSet<u32> = tag_of_request.into_values().collect();
        let outcome = match self.log.last().and_then(|event| event.kind.as_ref()) {
            Some(Kind::GameEnded(outcome)) => Some(outcome),
            _ => None,
        };
        let has_no_gap = self
            .log
            .iter()
            .map(|event| event.version)
            .eq(1..=self.log.len() as u32);
        let guarantees = [
            (
                Violation::AcknowledgedEventLost,
                self.acknowledged
                    .iter()
                    .flat_map(|(_, events)| events)
                    .all(is_logged),
            ),
            (
                Violation::AppliedTwice,
                each_request_has_one_commit
                    && tags_by_players
                        .collect::<BTreeSet<_>>()
                        .is_subset(&requested),
            ),
            (
                Violation::WatcherMisled,
                has_no_gap
                    && self.revived.is_empty()
                    && self.watched.iter().all(|seen| *seen == self.log),
            ),
            (Violation::NeverEnded, outcome.is_some()),
            (
                Violation::NotArchivedOnce,
                self.times_archived.is_none_or(|times| times == 1),
            ),
            (
                Violation::ResultMissing,
                !self.results.is_empty()
                    && self.results.iter().all(|result| Some(result) == outcome),
            ),
        ];
        guarantees
            .into_iter()
            .filter(|(_, holds)| !holds)
            .map(|(violation, _)| violation)
            .collect()
    }
}
