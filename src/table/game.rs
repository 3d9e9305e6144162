use std::collections::BTreeMap;
use std::time::Duration;

use uuid::Uuid;

use super::{GameId, Group, NotificationRules, PlayerId, PresenceRules, Time, TimeControl};
use crate::games::{Board, GameKind};
use crate::vocabulary::{BotLevel, Seed, Side};

/// What never changes about a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    pub id: GameId,
    pub uid: Uuid,
    pub create_time: Time,
    pub terms: Terms,
    /// Present in a game of chance.
    pub seed: Option<Seed>,
}

/// What its creator asked for, with defaults filled in. Equal terms make a repeated create a replay.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terms {
    /// Who began, as many as the board has seats. [`Lineup`](super::Lineup) says who is there now.
    pub seats: Vec<Occupant>,
    pub opening: Board,
    pub clock: Option<TimeControl>,
    pub rated: bool,
    pub allow_spectators: bool,
    pub allow_abort: bool,
    pub labels: BTreeMap<String, String>,
    pub chosen_seed: Option<Seed>,
    pub group: Option<Group>,
    pub presence: Option<PresenceRules>,
    pub notifications: Option<NotificationRules>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Player(PlayerId),
    Bot(BotLevel),
}

impl Terms {
    /// Adds the defaults that only a rated game has. One that an earlier release created may lack some.
    pub fn with_rated_defaults(mut self) -> Terms {
        if self.rated {
            self.opening.fill_in_rated_defaults();
        }
        self
    }
}

impl Occupant {
    pub fn player(&self) -> Option<&PlayerId> {
        match self {
            Occupant::Player(player) => Some(player),
            Occupant::Bot(_) => None,
        }
    }
}

impl Game {
    pub fn kind(&self) -> GameKind {
        self.terms.opening.kind()
    }

    pub fn seats_of(&self, side: Side) -> impl Iterator<Item = u8> + use<> {
        self.seats()
            .filter(move |&seat| Side::of_seat(seat) == side)
    }

    pub fn tracks_presence(&self) -> bool {
        self.terms.presence.is_some() || self.terms.notifications.is_some()
    }

    /// What each seat's bank holds when a set begins, in a game with banks.
    pub fn full_bank(&self) -> Option<Duration> {
        self.terms.clock?.bank
    }

    pub fn seats(&self) -> impl Iterator<Item = u8> + use<> {
        1..=self.terms.opening.seat_count()
    }
}
