//! The games in an exported file, one at a time, so that the file may be of any size.

use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::cli::json::{self, TooNew};
use crate::files;
use crate::v1::GameRecord;

const MOST_GAME_BYTES: u64 = 512 << 20;

pub(super) struct ExportedFile<'a> {
    path: &'a Path,
    text: Box<dyn BufRead>,
    games_read: u64,
}

impl ExportedFile<'_> {
    pub fn open(path: &Path) -> anyhow::Result<ExportedFile<'_>> {
        Ok(ExportedFile {
            path,
            text: Box::new(files::open_text(path)?),
            games_read: 0,
        })
    }

    pub fn has_more(&mut self) -> anyhow::Result<bool> {
        let path = self.path;
        self.skip_blanks()
            .with_context(|| format!("cannot read {path:?}"))
    }

    pub fn next_game(&mut self) -> anyhow::Result<Result<GameRecord, TooNew>> {
        self.games_read += 1;
        self.read_game().with_context(|| match self.games_read {
            1 => format!("cannot read a game from {:?}", self.path),
            number => format!("game {number} of {:?} cannot be read", self.path),
        })
    }

    fn read_game(&mut self) -> anyhow::Result<Result<GameRecord, TooNew>> {
        // Or a long array would be loaded whole, only to be refused.
        let is_an_object = self.text.fill_buf()?.starts_with(b"{");
        ensure!(
            is_an_object,
            "it is not an exported game, which begins with {{"
        );
        let mut text = self.text.by_ref().take(MOST_GAME_BYTES);
        let record = json::read(&mut text);
        ensure!(text.limit() > 0, "it is over {MOST_GAME_BYTES} bytes");
        // The parser's own words don't say what to do about it.
        let is_misencoded = |error: &anyhow::Error| error.to_string().contains("invalid unicode");
        match record {
            Err(error) if is_misencoded(&error) => {
                Err(error.context("it is not valid UTF-8; save it as UTF-8"))
            }
            record => record,
        }
    }

    /// False at the end of the file.
    fn skip_blanks(&mut self) -> io::Result<bool> {
        while let Some(next) = self.text.fill_buf()?.first() {
            if !next.is_ascii_whitespace() {
                return Ok(true);
            }
            self.text.consume(1);
        }
        Ok(false)
    }
}
