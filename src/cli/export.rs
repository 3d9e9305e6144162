//! `meydan export`, which writes archived games as JSON Lines.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::draft::Draft;
use super::json;
use crate::archive::{Archive, ArchivedGame, ArchivedLog, Cursor, Selection};
use crate::codec::api;
use crate::server::{ArchiveFlags, parse_prefix};
use crate::table::{Group, PlayerId, Time};
use crate::v1::GameRecord;
use crate::vocabulary::stored::Read;

#[derive(clap::Args)]
#[command(
    mut_arg("archive_url", |url| url.required(true)),
    after_help = "A TIME is a date, which begins at midnight UTC, or reads like 2026-05-01T09:00:00+03:00. \
                  Without --player, --group, --since or --until, it exports every game."
)]
pub(super) struct Arguments {
    /// Only this player's games
    #[arg(long, value_name = "ID", value_parser = PlayerId::new)]
    player: Option<PlayerId>,
    /// Only this group's games
    #[arg(long, value_name = "NAME", value_parser = Group::new)]
    group: Option<Group>,
    /// Only games that ended at this time or later
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Time>,
    /// Only games that ended before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Time>,
    /// Where to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it exists, once the new one is whole
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    archive: ArchiveFlags,
    /// The replicas' prefix, which names the archive's schema
    #[arg(long, value_name = "PREFIX", default_value = "meydan", value_parser = parse_prefix)]
    key_prefix: String,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let ended = arguments.since.unwrap_or(Time(0))..arguments.until.unwrap_or(Time(u64::MAX));
    ensure!(!ended.is_empty(), "--since must be before --until");
    let selection = Selection {
        player: arguments.player,
        group: arguments.group,
        ended,
    };

    let begin = |path| Draft::begin(path, arguments.force);
    let draft = arguments.output.as_deref().map(begin).transpose()?;

    let address = arguments.archive.address()?.context("give --archive-url")?;
    let archive = Archive::for_export(address, &arguments.key_prefix)?;
    archive
        .identity()
        .await
        .context("cannot use the archive at --archive-url")?;
    let total = archive.count(&selection).await?;

    let out: Box<dyn Write> = match &draft {
        Some(draft) => Box::new(&draft.file),
        None => Box::new(io::stdout()),
    };
    let would_garble_output = arguments.output.is_none() && io::stdout().is_terminal();
    let progress = if would_garble_output {
        ProgressBar::hidden()
    } else {
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} games, {eta} left")?;
        ProgressBar::new(total).with_style(style)
    };
    let written = write_games(&archive, &selection, BufWriter::new(out), &progress).await;
    progress.finish_and_clear();
    let exported = progress.position();
    let unreadable =
        written.with_context(|| format!("stopped after {exported} of {total} games"))?;
    if let Some(draft) = draft {
        ensure!(
            unreadable == 0 || !draft.is_replacing(),
            "the old file is kept, since games are unreadable: {unreadable}"
        );
        draft.finish()?;
    }
    eprintln!("Games exported: {exported}");
    ensure!(
        unreadable == 0,
        "games left out as unreadable: {unreadable}"
    );
    Ok(ExitCode::SUCCESS)
}

/// Gives how many games it could not read.
async fn write_games(
    archive: &Archive,
    selection: &Selection,
    mut out: impl Write,
    progress: &ProgressBar,
) -> anyhow::Result<u64> {
    let (mut cursor, mut unreadable) = (Cursor::default(), 0);
    while let page = archive.export_page(selection, &mut cursor).await?
        && !page.is_empty()
    {
        for (uid, log) in page {
            match log.and_then(record) {
                Ok(record) => {
                    json::write_line(&record, &mut out)?;
                    progress.inc(1);
                }
                Err(error) => {
                    progress.suspend(|| eprintln!("{uid}: {error}"));
                    unreadable += 1;
                }
            }
        }
    }
    out.flush()?;
    Ok(unreadable)
}

fn record(log: ArchivedLog) -> Read<GameRecord> {
    let ArchivedGame {
        game,
        state,
        annulment,
        ..
    } = &log.of;
    Ok(GameRecord {
        game: Some(api::game(game)),
        state: Some(api::state(game, state)),
        events: api::events(state.lineup(game), &log.events()?),
        annulment: annulment.as_ref().map(api::annulment),
    })
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = api::parse_time("", text.trim().parse().ok());
    time.map_err(|_| "must read like 2026-05-01 or 2026-05-01T09:00:00+03:00, and be after 1970")
}
