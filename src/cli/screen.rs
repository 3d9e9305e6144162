//! Draws games on standard output, in colour only on a terminal that allows it.

use std::io::{self, IsTerminal, Write};

use super::{clocks, narrate, output};
use crate::games;
use crate::v1::{Game, GameEvent, GameState, Side};
use crate::vocabulary::text::Canvas;

pub(super) struct Screen {
    has_color: bool,
    last_board: String,
}

impl Screen {
    pub fn new() -> Screen {
        Screen {
            has_color: io::stdout().is_terminal() && !output::no_color(),
            last_board: String::new(),
        }
    }

    pub fn say(&self, text: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{text}")
    }

    pub fn events(&self, game: &mut Game, events: &[GameEvent]) -> io::Result<()> {
        events
            .iter()
            .try_for_each(|event| self.say(&narrate::event(game, event)))
    }

    /// The last events and the final board, with who won as the last line.
    pub fn ending(
        &mut self,
        game: &mut Game,
        events: &[GameEvent],
        state: &GameState,
        viewer: Side,
    ) -> io::Result<()> {
        let (before, end) = events.split_at(events.len().saturating_sub(1));
        self.events(game, before)?;
        self.board_if_changed(game, state, viewer)?;
        self.events(game, end)
    }

    pub fn board(&mut self, game: &Game, state: &GameState, viewer: Side) -> io::Result<()> {
        self.last_board.clear();
        self.board_if_changed(game, state, viewer)
    }

    pub fn board_if_changed(
        &mut self,
        game: &Game,
        state: &GameState,
        viewer: Side,
    ) -> io::Result<()> {
        let Some(board) = &state.board else {
            return Ok(());
        };
        let name_of = &|side| narrate::side_name(game, side);
        let mut lines = games::text::draw(
            board,
            &Canvas {
                viewer,
                name_of,
                has_color: self.has_color,
            },
        );
        lines.extend(clocks::banks(game, state));
        let board = format!("\n{}\n", lines.join("\n"));
        if board == self.last_board {
            return Ok(());
        }
        self.last_board = board;
        self.say(&self.last_board)
    }
}
