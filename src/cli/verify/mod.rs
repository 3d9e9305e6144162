//! `meydan verify`, for a disputed game.

mod cause;
mod fields;
mod file;
mod luck;
pub(crate) mod replay;
mod times;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

use self::file::ExportedFile;
use self::replay::Sound;
use super::draft::Draft;
use super::json::TooNew;
use super::target::Target;
use super::{json, narrate, output, record};
use crate::v1::GameRecord;

const STILL_RUNNING: u8 = 3;
const UNSIGNED: &str =
    "A file is not signed, so it does not prove who played, or that the game took place.";

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if the game has ended and all of it holds, with 1 if something does not \
                        hold or cannot be read, and with 3 if it holds so far but has not ended."
)]
pub(super) struct Arguments {
    /// The id of a game on the server, or the uid of an archived one
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    game: Option<String>,
    /// Check a file that --export or `meydan export` wrote, without a server
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Also save the game as protobuf JSON
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let record = match &arguments.file {
        Some(path) => {
            let mut file = ExportedFile::open(path)?;
            ensure!(file.has_more()?, "{path:?} holds no game");
            let first = file.next_game()?;
            if file.has_more()? {
                ensure!(
                    arguments.export.is_none(),
                    "--export takes one game, and {path:?} has more"
                );
                return verify_many(first, file);
            }
            first?
        }
        None => {
            let game = arguments.game.unwrap_or_default();
            let fetch =
                async { record::fetch(&arguments.server.client().await?, game.clone()).await };
            let fetched = fetch.await;
            fetched.map_err(|error| point_to_file_flag(error, &game))?
        }
    };
    if let Some(path) = &arguments.export {
        let mut draft = Draft::begin(path, arguments.force)?;
        let written = {
            let mut out = BufWriter::new(&mut draft.file);
            json::write(&record, &mut out).and_then(|()| out.flush())
        };
        written.with_context(|| format!("cannot write {path:?}"))?;
        draft.finish()?;
    }
    verify_one(&record, arguments.file.is_some())
}

/// A game's id may look like a file's name, so the server is asked first.
fn point_to_file_flag(error: anyhow::Error, game: &str) -> anyhow::Error {
    let path = Path::new(game);
    let is_json = path
        .extension()
        .is_some_and(|kind| kind == "json" || kind == "jsonl");
    if is_json || path.is_file() {
        error.context(format!(
            "to check a file, use --file {game}. As a game's id it failed"
        ))
    } else {
        error
    }
}

/// Prints the game move by move.
fn verify_one(record: &GameRecord, is_from_file: bool) -> anyhow::Result<ExitCode> {
    let game = record.game.as_ref().context("the record has no game")?;
    let verdict = replay::check(record);
    let sound = verdict
        .as_ref()
        .err()
        .map_or(record.events.len(), |flaw| flaw.sound_events);
    let mut out = BufWriter::new(std::io::stdout());
    let mut seated = game.clone();
    for event in &record.events[..sound] {
        writeln!(
            out,
            "{:>5}  {}",
            event.version,
            narrate::event(&mut seated, event)
        )?;
    }
    out.flush()?;
    let Sound {
        has_ended,
        warnings,
    } = verdict?;
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    if let Some(annulment) = &record.annulment {
        writeln!(out, "{}", narrate::annulment(annulment))?;
    }
    for line in luck::report(record, game) {
        writeln!(out, "{line}")?;
    }
    if is_from_file {
        writeln!(out, "{UNSIGNED}")?;
    }
    let throws = match (game.seed_hash.is_empty(), has_ended) {
        (true, _) => "",
        (false, true) => " Every throw follows from the seed, and the seed matches its hash.",
        (false, false) => " Its throws can be checked only once the end reveals the seed.",
    };
    let running = if has_ended {
        ""
    } else {
        ", but the game has not ended"
    };
    writeln!(out, "All {sound} events follow the rules{running}.{throws}")?;
    out.flush()?;
    Ok(if has_ended {
        ExitCode::SUCCESS
    } else {
        STILL_RUNNING.into()
    })
}

/// The games of a file, by how they came out.
#[derive(Default)]
struct Tally {
    count: u64,
    flawed: u64,
    too_new: u64,
    running: u64,
}

impl Tally {
    /// Checks the next game, and returns its id and its verdict.
    fn check(&mut self, read: Result<GameRecord, TooNew>) -> String {
        self.count += 1;
        let record = match read {
            Ok(record) => record,
            Err(too_new) => {
                self.too_new += 1;
                return format!("{}: {too_new}", too_new.game_id);
            }
        };
        let checked = replay::check(&record);
        for warning in checked.iter().flat_map(|sound| &sound.warnings) {
            eprintln!("warning: game {}, {warning}", self.count);
        }
        let verdict = match checked {
            Ok(_) if record.annulment.is_some() => format!(
                "all {} events hold, but the result is annulled",
                record.events.len()
            ),
            Ok(sound) if sound.has_ended => format!("all {} events hold", record.events.len()),
            Ok(_) => {
                self.running += 1;
                "it holds so far, but has not ended".into()
            }
            Err(flaw) if flaw.is_too_new => {
                self.too_new += 1;
                flaw.to_string()
            }
            Err(flaw) => {
                self.flawed += 1;
                flaw.to_string()
            }
        };
        format!("{}: {verdict}", record.game.unwrap_or_default().game_id)
    }
}

/// Prints a line for each game, and goes on past any that does not hold or is too new.
fn verify_many(
    first: Result<GameRecord, TooNew>,
    mut rest: ExportedFile,
) -> anyhow::Result<ExitCode> {
    let (mut next, mut out) = (Some(first), std::io::stdout());
    let mut tally = Tally::default();
    while let Some(read) = next {
        let line = tally.check(read);
        writeln!(out, "{:>5}  {}", tally.count, output::printable(&line))?;
        next = rest.has_more()?.then(|| rest.next_game()).transpose()?;
    }
    let Tally {
        count,
        flawed,
        too_new,
        running,
    } = tally;
    ensure!(flawed == 0, "games that do not hold: {flawed} of {count}");
    ensure!(
        too_new == 0,
        "games that cannot be checked: {too_new} of {count}"
    );
    writeln!(out, "{UNSIGNED}")?;
    writeln!(out, "All {count} games follow the rules.")?;
    Ok(if running == 0 {
        ExitCode::SUCCESS
    } else {
        STILL_RUNNING.into()
    })
}
