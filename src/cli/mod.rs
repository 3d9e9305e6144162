//! The `meydan` command: flags in, library calls out.

mod arbiter;
mod archive;
mod arguments;
mod bench;
mod clocks;
mod dialer;
mod draft;
mod export;
mod follow;
mod games;
mod health;
mod inspect;
mod json;
mod kind;
mod maintenance;
mod narrate;
mod outage;
mod output;
mod play;
mod record;
mod review;
mod screen;
mod serve;
mod target;
mod telemetry;
mod token;
pub(crate) mod verify;
mod watch;

use std::io::ErrorKind;
use std::process::ExitCode;

use arguments::Command;

use crate::games::solve;

/// Runs the command line. It is public only for the binary's sake.
pub fn main() -> ExitCode {
    crate::tls::install_crypto();
    let outcome = match arguments::parse() {
        Command::Serve(arguments) => serve::run(*arguments),
        Command::Token(arguments) => block_on(token::run(arguments)),
        Command::Health(arguments) => block_on(health::run(arguments)),
        Command::Bench(arguments) => block_on(bench::run(arguments)),
        Command::Play(arguments) => block_on(play::run(arguments)),
        Command::Watch(arguments) => block_on(watch::run(arguments)),
        Command::Games(arguments) => block_on(games::run(arguments)),
        Command::Inspect(arguments) => block_on(inspect::run(arguments)),
        Command::Arbiter(command) => block_on(arbiter::run(command)),
        Command::Maintenance(switch) => block_on(maintenance::run(switch)),
        Command::Archive(change) => block_on(archive::run(change)),
        Command::Export(arguments) => block_on(export::run(arguments)),
        Command::Review(arguments) => block_on(review::run(arguments)),
        Command::Solve(arguments) => solve::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Verify(arguments) => block_on(verify::run(arguments)),
    };
    outcome.unwrap_or_else(|error| {
        // A reader that has closed its pipe wants no message.
        if error
            .downcast_ref::<std::io::Error>()
            .is_none_or(|io| io.kind() != ErrorKind::BrokenPipe)
        {
            eprintln!("error: {}", output::printable(&format!("{error:#}")));
        }
        ExitCode::FAILURE
    })
}

fn block_on(work: impl Future<Output = anyhow::Result<ExitCode>>) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}
