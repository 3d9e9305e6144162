//! `meydan bench`: keeps games going against a server, and reports what it sustains.

mod bare_calls;
mod followers;
mod player;
mod raw_connection;
mod table;
mod tally;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use self::player::Transport;
use self::table::{Plan, Table};
use super::target::Target;
use super::token::Minter;
use crate::games::GameKind;
use crate::server::parse_duration;

const CONNECTING_AT_ONCE: usize = 64;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Games to keep going, each with two connections and two streams. Given several of --target,
    /// a game's players use different ones
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// How long to play
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_duration)]
    duration: Duration,
    /// Which game to play. A throw counts as a move
    #[arg(long, value_name = "GAME", default_value = GameKind::ALL[0].name())]
    kind: GameKind,
    /// How moves are sent
    #[arg(long, value_name = "WAY", default_value = "calls")]
    transport: Transport,
    /// Replace an ended game on new connections
    #[arg(long)]
    fresh_connections: bool,
    /// Give the games an absence limit and notifications
    #[arg(long)]
    presence: bool,
    /// Give each player a bank of time, on which every move draws
    #[arg(long)]
    banks: bool,
    /// Have each player follow their games too, and report how soon that shows a move or a new game
    #[arg(long)]
    follow: bool,
    /// Send this many moves a second in all, and count latency from when each was due
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// The server's secret, to mint each player a token in place of one backend's --token
    #[arg(long, value_name = "FILE")]
    jwt_secret_file: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments {
        games,
        duration,
        kind,
        transport,
        fresh_connections,
        presence,
        banks,
        follow,
        rate,
        jwt_secret_file,
        json,
        server,
    } = arguments;
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let plan = Arc::new(Plan {
        dialers: server.dialers()?,
        token: server.token,
        minter: jwt_secret_file.map(Minter::with_secret).transpose()?,
        interval: rate.map(|rate| Duration::from_secs(games.into()) / rate),
        tally: Default::default(),
        kind,
        transport,
        fresh_connections: fresh_connections && transport != Transport::Websocket,
        presence,
        banks,
        follow,
        duration,
    });
    let tables = stream::iter(0..games)
        .map(|number| Table::open(plan.clone(), number as usize))
        .buffer_unordered(CONNECTING_AT_ONCE);
    let tables: Vec<Table> = tables.try_collect().await?;

    let start = Instant::now();
    let mut running = JoinSet::new();
    for (index, table) in (0..).zip(tables) {
        running.spawn(table.run(
            start + plan.interval.unwrap_or_default() / games * index,
            start + duration,
        ));
    }
    let style = ProgressStyle::with_template("{bar:30} {elapsed} {msg}")?;
    let progress = ProgressBar::new(duration.as_millis() as u64).with_style(style);
    while start.elapsed() < duration {
        sleep_until((Instant::now() + PROGRESS_INTERVAL).min(start + duration)).await;
        let so_far = plan.tally.lock().report(start.elapsed());
        progress.set_position(start.elapsed().as_millis() as u64);
        progress.set_message(format!(
            "{} moves a second, {} errors",
            so_far.moves_per_second, so_far.errors
        ));
    }
    let elapsed = start.elapsed();
    progress.finish_and_clear();
    running.join_all().await;
    let report = plan.tally.lock().report(elapsed);

    let text = if json {
        serde_json::to_string(&report)?
    } else {
        report.to_string()
    };
    writeln!(std::io::stdout(), "{text}")?;
    if let Some(error) = &plan.tally.lock().first_error {
        eprintln!("first error: {}", super::output::printable(error));
    }
    Ok(if report.errors == 0 && report.moves > 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
