//! Shows a list of games. A terminal gets the running ones redrawn in place, below the endings, and
//! a pipe gets a line for each change.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::cli::narrate;
use crate::v1::{Game, GameState};

/// So that they fit the smallest usual terminal.
const MOST_ROWS: usize = 20;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Scoreboard {
    /// By uid.
    running: HashMap<String, Row>,
    terminal: ProgressBar,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    game_id: String,
    text: String,
}

impl Scoreboard {
    pub fn new() -> anyhow::Result<Scoreboard> {
        let terminal = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout());
        terminal.set_style(ProgressStyle::with_template("{msg}")?);
        terminal.enable_steady_tick(REDRAW_INTERVAL);
        Ok(Scoreboard {
            running: HashMap::new(),
            terminal,
        })
    }

    pub fn remove(&mut self, uid: &str) {
        self.running.remove(uid);
    }

    /// `is_last` if the game has left the list.
    pub fn show(&mut self, game: &Game, state: &GameState, is_last: bool) -> io::Result<()> {
        let text = narrate::standing(game, state);
        let is_new = self
            .running
            .remove(&game.uid)
            .is_none_or(|row| row.text != text);
        if is_last || (is_new && self.terminal.is_hidden()) {
            self.terminal.suspend(|| writeln!(io::stdout(), "{text}"))?;
        }
        if !is_last {
            let game_id = game.game_id.clone();
            self.running.insert(game.uid.clone(), Row { game_id, text });
        }
        Ok(())
    }

    pub fn draw(&self) {
        if self.terminal.is_hidden() {
            return;
        }
        let mut rows: Vec<&Row> = self.running.values().collect();
        rows.sort_unstable();
        let total = match rows.len() {
            count @ ..=MOST_ROWS => format!("{count} running"),
            count => format!("{count} running, of which {MOST_ROWS} are shown"),
        };
        let lines = rows.iter().take(MOST_ROWS).map(|row| row.text.as_str());
        self.terminal
            .set_message(lines.chain([total.as_str()]).collect::<Vec<_>>().join("\n"));
    }
}
