//! What the service may ask of a game. A game's board implements each of these traits, in the file
//! that the trait names. None has a default, so that no game inherits another's ways by accident.

use std::fmt::Debug;

use rand::Rng;

use crate::v1::{self, game_event, r#move};
use crate::vocabulary::api::Parsed;
use crate::vocabulary::stored::Read;
use crate::vocabulary::text::{Canvas, NameOf};
use crate::vocabulary::{
    BotLevel, Budget, Chance, Choice, Edition, Entropy, Format, LegalMove, Played, Ranking,
    Refusal, Score, Side,
};

/// `table.rs`: whose turn it is, and what a move does. Seats count from 1.
pub(crate) trait Playable: Clone + Debug + PartialEq {
    type Move: Copy + Debug + Eq;
    type Event: Clone + Debug + PartialEq;

    /// In field names, flags, logs and metrics.
    const NAME: &str;
    /// Two, four, or both, ascending. Odd seats play the first side.
    const SEAT_COUNTS: &[u8];
    /// Whether it has throws. Its seed's hash is then published first, and the seed at the end.
    const NEEDS_SEED: bool;

    /// For an opening: sets the options that a rated game has unless its creator chose otherwise.
    fn fill_in_rated_defaults(&mut self);

    fn seat_count(&self) -> u8;

    /// Whose turn it is, or `None` once the board itself has decided the game.
    fn seat(&self) -> Option<u8>;

    fn must_throw(&self) -> bool;

    /// Empty only if the seat must throw, or the game is over.
    fn legal_moves(&self) -> Vec<LegalMove<Self::Move>>;

    /// Whether the move only gives up the rest of a turn. It is never the only legal one, and the
    /// clock never makes it.
    fn is_pass(play: Self::Move) -> bool;

    /// After a refusal the board is thrown away, so it may be left half changed.
    fn throw(
        &mut self,
        entropy: &Entropy,
        chance: Chance<'_>,
    ) -> Result<Played<Self::Event>, Refusal>;

    /// After a refusal the board is thrown away, so it may be left half changed.
    fn play(&mut self, play: Self::Move, edition: Edition) -> Result<Played<Self::Event>, Refusal>;

    /// Comes as a set begins, and gives the moves that the service makes before any player does. They do not end
    /// the set. `draw` is random, and the same draw always gives the same moves.
    fn balanced_opening(&mut self, draw: u32) -> Vec<Self::Move>;

    /// The seat to move loses the set in progress on time. `None` in a game without sets.
    fn lose_set(&mut self) -> Option<Played<Self::Event>>;

    /// Whether the event is the first of a turn. `previous` is the board's event just before it, and is
    /// always given if the same throw or move made both.
    fn begins_turn(event: &Self::Event, previous: Option<&Self::Event>) -> bool;

    /// The points of what the board has finished: sets, or the game.
    fn score(&self) -> Score;

    /// The points if the other side gives up now.
    fn score_if_conceded(&self, winner: Side) -> Score;
}

/// `bot/`: search. It never sees a seed, and is asked only while there are legal moves.
pub(crate) trait Searchable: Playable {
    /// What a review may search in one set, or in the whole of a game without sets.
    const REVIEW_POSITIONS: u64;

    fn choose(
        &self,
        level: BotLevel,
        budget: &mut Budget,
        rng: &mut impl Rng,
    ) -> Option<Self::Move>;

    /// With all that the expert knows. A repeatable budget gives the same ranking on any machine.
    fn rank(&self, budget: &mut Budget) -> Ranking<Self::Move>;

    /// Those that look best two moves ahead, to one who only counts what is taken.
    fn obvious_moves(&self) -> Vec<Self::Move>;
}

/// `api.rs`: the game's messages in the contract. A function that takes a `Kind` is shown every
/// game's, and gives `None` for those of the others.
pub(crate) trait Served: Playable {
    /// Its default is the standard game.
    type Setup: Default;
    type State;
    type Position;

    /// Its fields of the `Move` message.
    const MOVE_FIELDS: &[&str];

    /// `seat_count` is one of [`Playable::SEAT_COUNTS`].
    fn parse_setup(setup: Self::Setup, seat_count: u8) -> Parsed<Self>;

    /// Like [`Served::parse_setup`], for analysis: it takes any position that a game can reach.
    fn parse_position(setup: Self::Setup, seat_count: u8) -> Parsed<Self>;

    /// Whether its `start` is set, which only an unrated game's may be.
    fn has_start(setup: &Self::Setup) -> bool;

    fn parse_move(kind: &r#move::Kind) -> Option<Parsed<Self::Move>>;

    /// For replaying a log. `None` also for an event that only follows from another.
    fn choice_behind(kind: &game_event::Kind) -> Option<Choice<'_, Self::Move>>;

    /// The setup that opens with this board, with its defaults filled in.
    fn setup_message(&self) -> Self::Setup;

    fn opening_message(&self) -> Self::Position;

    /// A game can end off the board, as by resigning, and then nobody is to move.
    fn state_message(&self, is_running: bool) -> Self::State;

    fn move_message(play: Self::Move) -> r#move::Kind;

    fn event_message(event: &Self::Event) -> game_event::Kind;
}

/// `stored.rs`, with its messages in `stored.proto`. Reading checks all that the game relies on,
/// so that bad bytes never lead to a panic. All games' messages share one package, so begin a new
/// one's name with the game's.
pub(crate) trait Storable: Playable {
    /// It has one field, whose number no other game's has.
    type BoardRecord: prost::Name + Default;
    /// It shares its bytes with the `Event` of `records.proto`, and so keeps to numbers 5 to 9, and
    /// 100 and up. Other games may use the same ones.
    type EventRecord: prost::Message + Default;

    /// The first format that has this game. Replicas from before it leave the game alone.
    const FORMAT: Format;

    /// The lowest format whose replicas play on rightly from this board. It is never below
    /// [`Storable::FORMAT`].
    fn format(&self) -> Format;

    fn write_board(&self) -> Self::BoardRecord;

    /// `None` if the record's field is unset, as it is in another game's bytes.
    fn read_board(record: Self::BoardRecord) -> Option<Read<Self>>;

    fn write_event(event: &Self::Event) -> Self::EventRecord;

    fn read_event(record: Self::EventRecord) -> Read<Self::Event>;

    /// Tells a repeated request from another. It begins with 2, 3 or 4, since the table's own
    /// actions have the other numbers. It may equal one of another game's.
    fn fingerprint(play: Self::Move) -> Vec<u8>;
}

/// `text.rs`: the game in a terminal, from the contract's messages alone. As in [`Served`],
/// another game's move or event gives `None`.
pub(crate) trait Narrated: Served {
    const TITLE: &str;
    /// What the command line takes besides [`Playable::NAME`].
    const ALIASES: &[&str];
    /// What to type on one's turn.
    const HELP: &str;
    /// What a typed number stands for, as in "the pit must be 1 to 6".
    const NUMBER_NOUN: &str;

    fn draw(state: &Self::State, canvas: &Canvas<'_>) -> Vec<String>;

    /// `None` for a game that is not played in sets.
    fn setup_of_sets(sets: u32) -> Option<Self::Setup>;

    /// What the prompt says of the turn, after the player's name.
    fn turn_note(state: &Self::State) -> Option<String>;

    /// As a player would type it.
    fn move_text(legal: &v1::LegalMove) -> Option<String>;

    /// The line is trimmed, and in lower case.
    fn parse_entry(line: &str) -> Option<r#move::Kind>;

    /// `who` made the event.
    fn narrate(kind: &game_event::Kind, who: &str, name_of: NameOf<'_>) -> Option<String>;

    /// What the byte of a [`Choice::Throw`] comes to. `None` in a game without throws.
    fn throw_name(byte: u8) -> Option<String>;
}

/// `tests`: what the suite in `src/suite` starts from.
#[cfg(test)]
pub(crate) trait Sampled: Served {
    /// Boards with different options, from which random play soon ends.
    fn sample_openings() -> Vec<Self>;

    /// Setups as callers might send them, valid or not.
    fn any_setup() -> impl proptest::strategy::Strategy<Value = Self::Setup> + 'static;

    /// Changes what an event of this game says happened, but not what the player chose. False for
    /// any other event.
    fn falsify(kind: &mut game_event::Kind) -> bool;
}
