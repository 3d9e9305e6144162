//! Asks the player for a line, and makes sense of it.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::Context;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::cli::output::printable;
use crate::games::{self, GameKind};
use crate::v1::{GameState, Turn, r#move};

const LONGEST_LINE: u64 = 200;

pub(super) enum Entry {
    Throw,
    Move(r#move::Kind),
    Draw,
    Resign,
    Quit,
}

pub(super) struct Keyboard {
    pub kind: GameKind,
    /// A read cannot be cancelled, so one that a timeout has overtaken serves the next question.
    reading: Option<JoinHandle<io::Result<Option<String>>>>,
}

impl Keyboard {
    pub fn new(kind: GameKind) -> Keyboard {
        Keyboard {
            kind,
            reading: None,
        }
    }

    /// `None` if the line means nothing. The end of the input means quitting.
    pub async fn ask(&mut self, state: &GameState, turn: &Turn) -> anyhow::Result<Option<Entry>> {
        write!(io::stdout(), "{}", prompt(state, turn))?;
        io::stdout().flush()?;
        let line = self
            .reading
            .get_or_insert_with(|| spawn_blocking(read_line))
            .await;
        self.reading = None;
        Ok(match line.context("cannot read the input")??.as_deref() {
            None | Some("quit" | "q") => Some(Entry::Quit),
            Some("draw") => Some(Entry::Draw),
            Some("resign") => Some(Entry::Resign),
            Some(line) => self.kind.parse_entry(line).map(Entry::Move),
        })
    }
}

fn prompt(state: &GameState, turn: &Turn) -> String {
    let choices: Vec<String> = turn
        .legal_moves
        .iter()
        .filter_map(games::text::move_text)
        .collect();
    let note = state.board.as_ref().and_then(games::text::turn_note);
    let note = note.map_or(String::new(), |note| format!(", {note}"));
    format!(
        "{}{note} [{}]> ",
        printable(&turn.player_id),
        choices.join(", ")
    )
}

/// Trimmed and in lower case. A line that is too long reads as empty.
fn read_line() -> io::Result<Option<String>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = input
        .by_ref()
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut line)?;
    if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        line.clear();
    }
    // A pipe does not echo the newline.
    if length == 0 || !input.is_terminal() {
        writeln!(io::stdout())?;
    }
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
    Ok((length > 0).then(|| text.trim().to_lowercase()))
}
