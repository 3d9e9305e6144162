//! Who sits where at one version of a game, and who sat there before.
//!
//! A game's own record never changes, so replacements lie in its state. The log and the attendance
//! name a player by a number, which lets an erasure leave both alone.

use std::time::Duration;

use super::{Game, Occupant, PlayerId, State, Tally, Time};
use crate::vocabulary::{BotLevel, Edition, Side};

pub(crate) const MOST_REPLACEMENTS: usize = 16;

/// Numbers whoever has sat in a game: those who began from 0, and replacements from 4. A player who
/// comes back has their first number again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Person(pub u8);

impl Person {
    const FIRST_REPLACEMENT: u8 = 4;
    pub const COUNT: usize = Person::FIRST_REPLACEMENT as usize + MOST_REPLACEMENTS;

    pub fn who_began_in(seat: u8) -> Person {
        Person(seat - 1)
    }

    /// From 1, so that it is the seat of one who began.
    pub fn number(self) -> u8 {
        self.0 + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Replacement {
    pub seat: u8,
    pub occupant: Occupant,
    /// Of its event.
    pub version: u32,
    pub time: Time,
}

/// What a state or a result shows of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeatSummary {
    pub occupant: Occupant,
    pub stand_in: Option<BotLevel>,
    pub bank: Option<Duration>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lineup<'a> {
    pub game: &'a Game,
    pub state: &'a State,
}

impl State {
    pub fn lineup<'a>(&'a self, game: &'a Game) -> Lineup<'a> {
        Lineup { game, state: self }
    }
}

impl<'a> Lineup<'a> {
    pub fn occupant(self, seat: u8) -> &'a Occupant {
        match self.replacement_in(seat) {
            Some(replacement) => &replacement.occupant,
            None => &self.game.terms.seats[usize::from(seat) - 1],
        }
    }

    /// How the seat's occupant came, unless they began there.
    pub fn replacement_in(self, seat: u8) -> Option<&'a Replacement> {
        let mut replacements = self.state.replacements.iter();
        replacements.rfind(|replacement| replacement.seat == seat)
    }

    /// The bot that occupies the seat. A stand-in does not.
    pub fn bot_in(self, seat: u8) -> Option<BotLevel> {
        match self.occupant(seat) {
            Occupant::Bot(level) => Some(*level),
            Occupant::Player(_) => None,
        }
    }

    /// The bot that makes the seat's moves, as its occupant or as a stand-in.
    pub fn playing_bot(self, seat: u8) -> Option<BotLevel> {
        self.bot_in(seat).or(self.stand_in_for(seat))
    }

    pub fn stand_in_for(self, seat: u8) -> Option<BotLevel> {
        Some(self.state.seat(seat).stand_in?.level)
    }

    /// The seat that the player holds now.
    pub fn seat_of(self, player: &PlayerId) -> Option<u8> {
        let mut seats = self.game.seats();
        seats.find(|&seat| self.occupant(seat).player() == Some(player))
    }

    /// The seats of the players who are still in the game, with a stand-in or without.
    pub fn players_seats(self) -> impl Iterator<Item = u8> + use<'a> {
        let is_player = move |&seat: &u8| self.bot_in(seat).is_none();
        let is_in = move |&seat: &u8| !self.state.seat(seat).is_given_up();
        self.game.seats().filter(is_player).filter(is_in)
    }

    /// Each taking of a seat, oldest first. A player who came back is there more than once.
    pub fn sittings(self) -> impl Iterator<Item = (Person, u8, &'a Occupant)> + use<'a> {
        let began = (1..).zip(&self.game.terms.seats);
        let began = began.map(|(seat, occupant)| (Person::who_began_in(seat), seat, occupant));
        let came = (Person::FIRST_REPLACEMENT..).zip(&self.state.replacements);
        began.chain(came.map(|(number, each)| (Person(number), each.seat, &each.occupant)))
    }

    /// Whoever holds a seat or once did, each once.
    pub fn people(self) -> impl Iterator<Item = (Person, u8, &'a Occupant)> + use<'a> {
        self.sittings().filter(move |&(person, seat, occupant)| {
            let mut earlier = self.sittings().take_while(|&(each, ..)| each < person);
            !earlier.any(|(_, held, by)| held == seat && by == occupant)
        })
    }

    pub fn players(self) -> impl Iterator<Item = &'a PlayerId> + use<'a> {
        self.people().filter_map(|(.., occupant)| occupant.player())
    }

    /// With the seat that the player holds or once did. Nobody has held two.
    pub fn sitting_of(self, player: &PlayerId) -> Option<(Person, u8)> {
        let mut sittings = self.sittings();
        let (person, seat, _) = sittings.find(|(.., by)| by.player() == Some(player))?;
        Some((person, seat))
    }

    /// Whether the player holds a seat or once did.
    pub fn names(self, player: &PlayerId) -> bool {
        self.sitting_of(player).is_some()
    }

    /// The same game and state, with the id that `rename` gives for each player.
    pub fn with_players(self, rename: impl Fn(Person, &PlayerId) -> PlayerId) -> (Game, State) {
        let (mut game, mut state) = (self.game.clone(), self.state.clone());
        let came = state.replacements.iter_mut().map(|each| &mut each.occupant);
        for occupant in game.terms.seats.iter_mut().chain(came) {
            if let Occupant::Player(player) = occupant
                && let Some((person, _)) = self.sitting_of(player)
            {
                *player = rename(person, player);
            }
        }
        (game, state)
    }

    pub fn person_in(self, seat: u8) -> Person {
        let occupant = self.occupant(seat);
        let mut sittings = self.sittings();
        let first = sittings.find(|&(_, held, by)| held == seat && by == occupant);
        first.map_or(Person::who_began_in(seat), |(person, ..)| person)
    }

    /// `None` for one who came after this version.
    pub fn identify(self, person: Person) -> Option<&'a Occupant> {
        let (.., occupant) = self.sittings().find(|&(each, ..)| each == person)?;
        Some(occupant)
    }

    /// When the seat's occupant last threw or moved, or else took the seat, in a game that tracks presence.
    pub(super) fn play_time(self, seat: u8) -> Time {
        let activity = self.state.activity.as_deref();
        let time = activity.map(|activity| activity.play_times[usize::from(seat) - 1]);
        time.unwrap_or_default().or(self.game.create_time)
    }

    pub(super) fn has_side_acted(self, side: Side) -> bool {
        let mut seats = self.game.seats_of(side);
        seats.any(|seat| self.state.seat(seat).has_acted)
    }

    /// Whether it is a rated game of players, none of whom has thrown or moved.
    pub(super) fn is_rated_but_unplayed(self, edition: Edition) -> bool {
        let mut seats = self.players().filter_map(|player| self.sitting_of(player));
        self.game.terms.rated
            && edition == Edition::Current
            && self.players().next().is_some()
            && seats.all(|(_, seat)| !self.state.seat(seat).has_acted)
    }

    pub fn is_open_to(self, player: &PlayerId) -> bool {
        self.game.terms.allow_spectators || self.names(player)
    }

    /// Seat 1 first.
    pub fn summaries(self) -> impl Iterator<Item = SeatSummary> + use<'a> {
        self.game.seats().map(move |seat| {
            let has_bank = self.game.full_bank().is_some() && self.bot_in(seat).is_none();
            SeatSummary {
                occupant: self.occupant(seat).clone(),
                stand_in: self.stand_in_for(seat),
                bank: has_bank.then_some(self.state.seat(seat).bank),
                tally: self.state.tallies.of(seat),
            }
        })
    }
}
