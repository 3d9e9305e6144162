//! Makes enums of the listed games, whose methods pass each call on to the game in hand. They mean
//! what the methods of the same names in `traits.rs` do.

macro_rules! list_games {
    ($($game:ident($board:ty),)*) => {
        pub(crate) use listed::{Board, BoardEvent, GameKind, Move, text};

        mod listed {
            use prost::{Message, Name};

            use super::traits::{Narrated, Playable, Searchable, Served, Storable};
            use super::*;
            use crate::v1::create_game_request::Setup;
            use crate::v1::{self, analyze_request, game_created, game_event, game_state, r#move};
            use crate::vocabulary::api::Parsed;
            use crate::vocabulary::stored::{Read, decode};
            use crate::vocabulary::{
                BotLevel, Budget, Chance, Choice, Edition, Entropy, Format, LegalMove, Played, Ranking,
                Refusal, Score, Side,
            };

            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) enum GameKind {
                $($game,)*
            }

            #[derive(Clone, Debug, PartialEq)]
            pub(crate) enum Board {
                $($game($board),)*
            }

            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) enum Move {
                $($game(<$board as Playable>::Move),)*
            }

            #[derive(Clone, Debug, PartialEq)]
            pub(crate) enum BoardEvent {
                $($game(<$board as Playable>::Event),)*
            }

            dispatch::for_table!($($game($board))*);
            dispatch::for_api!($($game($board))*);
            dispatch::for_storage!($($game($board))*);
            dispatch::for_terminal!($($game($board))*);
            #[cfg(test)]
            dispatch::for_tests!($($game($board))*);
        }
    };
}

macro_rules! for_table {
    ($($game:ident($board:ty))*) => {
        impl GameKind {
            pub const ALL: &[GameKind] = &[$(GameKind::$game),*];

            pub fn name(self) -> &'static str {
                match self { $(GameKind::$game => <$board>::NAME,)* }
            }

            pub fn seat_counts(self) -> &'static [u8] {
                match self { $(GameKind::$game => <$board>::SEAT_COUNTS,)* }
            }

            pub fn needs_seed(self) -> bool {
                match self { $(GameKind::$game => <$board>::NEEDS_SEED,)* }
            }

            pub fn review_positions(self) -> u64 {
                match self { $(GameKind::$game => <$board>::REVIEW_POSITIONS,)* }
            }
        }

        impl Move {
            pub fn kind(self) -> GameKind {
                match self { $(Move::$game(_) => GameKind::$game,)* }
            }

            pub fn is_pass(self) -> bool {
                match self { $(Move::$game(play) => <$board>::is_pass(play),)* }
            }
        }

        impl BoardEvent {
            pub fn begins_turn(&self, previous: Option<&BoardEvent>) -> bool {
                match (self, previous) {$(
                    (BoardEvent::$game(event), Some(BoardEvent::$game(previous))) => {
                        <$board>::begins_turn(event, Some(previous))
                    }
                    (BoardEvent::$game(event), _) => <$board>::begins_turn(event, None),
                )*}
            }
        }

        impl Board {
            pub fn kind(&self) -> GameKind {
                match self { $(Board::$game(_) => GameKind::$game,)* }
            }

            pub fn fill_in_rated_defaults(&mut self) {
                match self { $(Board::$game(board) => board.fill_in_rated_defaults(),)* }
            }

            pub fn seat_count(&self) -> u8 {
                match self { $(Board::$game(board) => board.seat_count(),)* }
            }

            pub fn seat(&self) -> Option<u8> {
                match self { $(Board::$game(board) => board.seat(),)* }
            }

            pub fn must_throw(&self) -> bool {
                match self { $(Board::$game(board) => board.must_throw(),)* }
            }

            pub fn legal_moves(&self) -> Vec<LegalMove<Move>> {
                match self {$(
                    Board::$game(board) => {
                        board.legal_moves().into_iter().map(|legal| legal.map(Move::$game)).collect()
                    }
                )*}
            }

            pub fn throw(
                &mut self,
                entropy: &Entropy,
                chance: Chance<'_>,
            ) -> Result<Played<BoardEvent>, Refusal> {
                match self {
                    $(Board::$game(board) => Ok(board.throw(entropy, chance)?.map(BoardEvent::$game)),)*
                }
            }

            pub fn play(&mut self, play: Move, edition: Edition) -> Result<Played<BoardEvent>, Refusal> {
                match (self, play) {
                    $((Board::$game(board), Move::$game(play)) => {
                        Ok(board.play(play, edition)?.map(BoardEvent::$game))
                    })*
                    _ => Err(Refusal::WrongGameKind),
                }
            }

            pub fn balanced_opening(&mut self, draw: u32) -> Vec<Move> {
                match self {$(
                    Board::$game(board) => board.balanced_opening(draw).into_iter().map(Move::$game).collect(),
                )*}
            }

            pub fn lose_set(&mut self) -> Option<Played<BoardEvent>> {
                match self { $(Board::$game(board) => Some(board.lose_set()?.map(BoardEvent::$game)),)* }
            }

            pub fn score(&self) -> Score {
                match self { $(Board::$game(board) => board.score(),)* }
            }

            pub fn score_if_conceded(&self, winner: Side) -> Score {
                match self { $(Board::$game(board) => board.score_if_conceded(winner),)* }
            }

            pub fn choose(
                &self,
                level: BotLevel,
                budget: &mut Budget,
                rng: &mut impl rand::Rng,
            ) -> Option<Move> {
                match self { $(Board::$game(board) => board.choose(level, budget, rng).map(Move::$game),)* }
            }

            pub fn rank(&self, budget: &mut Budget) -> Ranking<Move> {
                match self { $(Board::$game(board) => board.rank(budget).map(Move::$game),)* }
            }

            pub fn obvious_moves(&self) -> Vec<Move> {
                match self {
                    $(Board::$game(board) => board.obvious_moves().into_iter().map(Move::$game).collect(),)*
                }
            }
        }
    };
}

macro_rules! for_api {
    ($($game:ident($board:ty))*) => {
        impl GameKind {
            pub fn of_setup(setup: &Setup) -> GameKind {
                match setup { $(Setup::$game(_) => GameKind::$game,)* }
            }

            pub fn standard_setup(self) -> Setup {
                match self { $(GameKind::$game => Setup::$game(Default::default()),)* }
            }

            pub fn setup_of_sets(self, sets: u32) -> Option<Setup> {
                match self { $(GameKind::$game => <$board>::setup_of_sets(sets).map(Setup::$game),)* }
            }

            pub fn move_fields(self) -> &'static [&'static str] {
                match self { $(GameKind::$game => <$board>::MOVE_FIELDS,)* }
            }
        }

        /// Three messages of the contract have a `oneof` of the same setups.
        impl Setup {
            pub(crate) fn from_game(setup: v1::game::Setup) -> Setup {
                match setup { $(v1::game::Setup::$game(setup) => Setup::$game(setup),)* }
            }

            /// A subject that is no setup is a game's id, which is given back.
            pub(crate) fn from_subject(subject: analyze_request::Subject) -> Result<Setup, String> {
                match subject {
                    $(analyze_request::Subject::$game(setup) => Ok(Setup::$game(setup)),)*
                    analyze_request::Subject::GameId(id) => Err(id),
                }
            }

            pub(crate) fn has_start(&self) -> bool {
                match self { $(Setup::$game(setup) => <$board>::has_start(setup),)* }
            }
        }

        impl Board {
            pub fn parse_setup(setup: Setup, seat_count: u8) -> Parsed<Board> {
                match setup {
                    $(Setup::$game(setup) => <$board>::parse_setup(setup, seat_count).map(Board::$game),)*
                }
            }

            pub fn parse_position(setup: Setup, seat_count: u8) -> Parsed<Board> {
                match setup {
                    $(Setup::$game(setup) => <$board>::parse_position(setup, seat_count).map(Board::$game),)*
                }
            }

            pub fn setup_message(&self) -> v1::game::Setup {
                match self { $(Board::$game(board) => v1::game::Setup::$game(board.setup_message()),)* }
            }

            pub fn opening_message(&self) -> game_created::Position {
                match self {
                    $(Board::$game(board) => game_created::Position::$game(board.opening_message()),)*
                }
            }

            pub fn state_message(&self, is_running: bool) -> game_state::Board {
                match self {
                    $(Board::$game(board) => game_state::Board::$game(board.state_message(is_running)),)*
                }
            }
        }

        impl Move {
            pub fn parse(kind: &r#move::Kind) -> Option<Parsed<Move>> {
                None$(.or_else(|| Some(<$board>::parse_move(kind)?.map(Move::$game))))*
            }

            pub fn choice_behind(kind: &game_event::Kind) -> Option<Choice<'_, Move>> {
                None$(.or_else(|| Some(<$board>::choice_behind(kind)?.map(Move::$game))))*
            }

            pub fn message(self) -> v1::Move {
                let kind = match self { $(Move::$game(play) => <$board>::move_message(play),)* };
                v1::Move { kind: Some(kind) }
            }
        }

        impl BoardEvent {
            pub fn message(&self) -> game_event::Kind {
                match self { $(BoardEvent::$game(event) => <$board>::event_message(event),)* }
            }
        }
    };
}

macro_rules! for_storage {
    ($($game:ident($board:ty))*) => {
        impl GameKind {
            pub fn format(self) -> Format {
                match self { $(GameKind::$game => <$board>::FORMAT,)* }
            }

            pub fn board_record_name(self) -> &'static str {
                match self { $(GameKind::$game => <$board as Storable>::BoardRecord::NAME,)* }
            }

            /// `None` if the bytes are another game's.
            pub fn read_board(self, bytes: &[u8]) -> Read<Option<Board>> {
                match self {$(
                    GameKind::$game => {
                        let board = <$board>::read_board(decode(bytes, "board")?).transpose()?;
                        Ok(board.map(Board::$game))
                    }
                )*}
            }

            pub fn read_event(self, bytes: &[u8]) -> Read<BoardEvent> {
                match self {$(
                    GameKind::$game => {
                        <$board>::read_event(decode(bytes, "event record")?).map(BoardEvent::$game)
                    }
                )*}
            }
        }

        impl Board {
            pub fn format(&self) -> Format {
                match self { $(Board::$game(board) => board.format(),)* }
            }

            pub fn write(&self) -> Vec<u8> {
                match self { $(Board::$game(board) => board.write_board().encode_to_vec(),)* }
            }
        }

        impl BoardEvent {
            pub fn write(&self) -> Vec<u8> {
                match self { $(BoardEvent::$game(event) => <$board>::write_event(event).encode_to_vec(),)* }
            }
        }

        impl Move {
            pub fn fingerprint(self) -> Vec<u8> {
                match self { $(Move::$game(play) => <$board>::fingerprint(play),)* }
            }
        }
    };
}

macro_rules! for_terminal {
    ($($game:ident($board:ty))*) => {
        impl GameKind {
            pub fn title(self) -> &'static str {
                match self { $(GameKind::$game => <$board>::TITLE,)* }
            }

            pub fn aliases(self) -> &'static [&'static str] {
                match self { $(GameKind::$game => <$board>::ALIASES,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(GameKind::$game => <$board>::HELP,)* }
            }

            pub fn number_noun(self) -> &'static str {
                match self { $(GameKind::$game => <$board>::NUMBER_NOUN,)* }
            }

            pub fn throw_name(self, byte: u8) -> Option<String> {
                match self { $(GameKind::$game => <$board>::throw_name(byte),)* }
            }

            pub fn parse_entry(self, line: &str) -> Option<r#move::Kind> {
                match self { $(GameKind::$game => <$board>::parse_entry(line),)* }
            }
        }

        /// For the contract's messages, which themselves say which game they are of.
        pub(crate) mod text {
            use super::*;
            use crate::vocabulary::text::{Canvas, NameOf};

            pub fn draw(board: &game_state::Board, canvas: &Canvas<'_>) -> Vec<String> {
                match board { $(game_state::Board::$game(state) => <$board>::draw(state, canvas),)* }
            }

            pub fn turn_note(board: &game_state::Board) -> Option<String> {
                match board { $(game_state::Board::$game(state) => <$board>::turn_note(state),)* }
            }

            pub fn move_text(legal: &v1::LegalMove) -> Option<String> {
                None$(.or_else(|| <$board>::move_text(legal)))*
            }

            pub fn narrate(kind: &game_event::Kind, who: &str, name_of: NameOf<'_>) -> Option<String> {
                None$(.or_else(|| <$board>::narrate(kind, who, name_of)))*
            }
        }
    };
}

#[cfg(test)]
macro_rules! for_tests {
    ($($game:ident($board:ty))*) => {
        use proptest::strategy::{BoxedStrategy, Strategy};

        use super::traits::Sampled;

        impl GameKind {
            pub fn sample_openings(self) -> Vec<Board> {
                match self {
                    $(GameKind::$game => <$board>::sample_openings().into_iter().map(Board::$game).collect(),)*
                }
            }

            pub fn falsify(self, kind: &mut game_event::Kind) -> bool {
                match self { $(GameKind::$game => <$board>::falsify(kind),)* }
            }

            pub fn any_setup(self) -> BoxedStrategy<Setup> {
                match self { $(GameKind::$game => <$board>::any_setup().prop_map(Setup::$game).boxed(),)* }
            }
        }
    };
}

#[cfg(test)]
pub(super) use for_tests;
pub(super) use {for_api, for_storage, for_table, for_terminal, list_games};
