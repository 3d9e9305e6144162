//! Parses the command line, and gives every flag its environment variable.

use std::env;

use clap::builder::BoolishValueParser;
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use super::{
    arbiter, archive, bench, export, games, health, inspect, maintenance, play, review, serve,
    token, verify, watch,
};
use crate::games::solve;

const VARIABLE_PREFIX: &str = "MEYDAN_";

/// Runs games of Kös and Mangala over gRPC.
///
/// Every flag is also an environment variable: MEYDAN_ and its name.
#[derive(clap::Parser)]
#[command(
    name = "meydan",
    version,
    propagate_version = true,
    max_term_width = 110
)]
pub(super) enum Command {
    /// Run a replica of the service
    Serve(Box<serve::Arguments>),
    /// Play in the terminal, against a bot or another person
    Play(play::Arguments),
    /// Follow a game live, or a player's or a group's games
    Watch(watch::Arguments),
    /// List the running games, or those that are paused, idle or stuck
    Games(games::Arguments),
    /// Print a game's timeline: its moves and their times, rulings, outages and connections
    Inspect(inspect::Arguments),
    /// Pause a game, adjust a clock, replace a player, or rule on the result or annul it
    #[command(subcommand)]
    Arbiter(arbiter::Command),
    /// Stop all play, or let it go on
    #[command(subcommand)]
    Maintenance(maintenance::Switch),
    /// Show an ended game's worst moves, the better ones, and how the lead went
    Review(review::Arguments),
    Solve(solve::Arguments),
    /// Replay a game's log through the rules, and check its throws
    Verify(verify::Arguments),
    /// Write a player's or a period's archived games as JSON Lines
    Export(export::Arguments),
    /// Detach a store's archive, or replace it
    #[command(subcommand)]
    Archive(archive::Change),
    /// Keep games going against a server, and report its rate and latency
    Bench(bench::Arguments),
    /// Mint a token for development, or say what the server makes of one
    Token(token::Arguments),
    /// Ask a replica whether it is ready, as a container's probe does
    Health(health::Arguments),
}

fn command() -> clap::Command {
    with_variables(Command::command())
}

fn with_variables(command: clap::Command) -> clap::Command {
    command
        .mut_args(with_variable)
        .mut_subcommands(with_variables)
}

fn with_variable(argument: Arg) -> Arg {
    let Some(variable) = argument.get_long().map(variable_of) else {
        return argument;
    };
    // Values are hidden from the help because they can be secrets.
    let argument = argument.env(variable).hide_env_values(true);
    match argument.get_action() {
        ArgAction::SetTrue => argument.value_parser(BoolishValueParser::new()),
        _ => argument,
    }
}

fn variable_of(flag: &str) -> String {
    format!(
        "{VARIABLE_PREFIX}{}",
        flag.to_ascii_uppercase().replace('-', "_")
    )
}

/// Exits with clap's message if the command line is wrong.
pub(super) fn parse() -> Command {
    let parsed = command()
        .try_get_matches()
        .and_then(|matches| Command::from_arg_matches(&matches));
    parsed.unwrap_or_else(|error| blame_variable(error).exit())
}

/// clap names only the flag, even when the value came from its variable.
fn blame_variable(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(usage)) = error.get(ContextKind::InvalidArg)
        && let Some(flag) = usage
            .split(' ')
            .next()
            .filter(|flag| flag.starts_with("--"))
        && !env::args_os().any(|given| given.to_string_lossy().split('=').next() == Some(flag))
        && env::var_os(variable_of(&flag[2..])).is_some()
    {
        let named = format!("{} ({flag})", variable_of(&flag[2..]));
        error.insert(ContextKind::InvalidArg, ContextValue::String(named));
    }
    error
}

/// Variables that look like ours but mean nothing, less those that Kubernetes sets for a Service.
pub(super) fn unknown_variables() -> Vec<String> {
    let command = command();
    let known: Vec<_> = command
        .get_subcommands()
        .flat_map(|sub| sub.get_subcommands().chain([sub]))
        .flat_map(|sub| sub.get_arguments())
        .filter_map(Arg::get_env)
        .collect();
    env::vars_os()
        .filter(|(name, _)| !known.contains(&name.as_os_str()))
        .map(|(name, _)| name.to_string_lossy().into_owned())
        .filter(|name| {
            name.starts_with(VARIABLE_PREFIX)
                && !name.contains("_PORT")
                && !name.contains("_SERVICE_")
        })
        .collect()
}
