use std::process::ExitCode;

use super::{arguments, telemetry};
use crate::server::{Flags, Server, StoreChoice};

const DATA_FILE: &str = "meydan.db";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    server: Flags,
    /// Threads for serving calls [default: half the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Process")]
    threads: Option<u16>,
    #[command(flatten, next_help_heading = "Process")]
    logs: telemetry::Arguments,
}

pub(super) fn run(
    Arguments {
        server,
        threads,
        logs,
    }: Arguments,
) -> anyhow::Result<ExitCode> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Half, because waking a second thread costs more than it gives on a small machine.
    let mut builder = match threads.map_or(cores.div_ceil(2), usize::from) {
        1 => tokio::runtime::Builder::new_current_thread(),
        threads => {
            let mut builder = tokio::runtime::Builder::new_multi_thread();
            builder.worker_threads(threads);
            builder
        }
    };
    let runtime = builder.enable_all().build()?;
    let served = runtime.block_on(async {
        let (traces, flush_time) = (telemetry::start(logs)?, server.shutdown_timeout / 10);
        for variable in arguments::unknown_variables() {
            tracing::warn!(variable, "this variable belongs to no flag, and is ignored");
        }
        // The usual soft limit of 1024 open files is far below --max-connections.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "cannot raise the limit on open files");
        }
        let told_to_stop = stop_signal()?;
        let server = Server::with_flags(server, StoreChoice::File(DATA_FILE.into())).await?;
        told_to_stop.await;
        tracing::info!("stopping");
        server.shutdown().await;
        if let Some(traces) = traces {
            let _ =
                tokio::task::spawn_blocking(move || traces.shutdown_with_timeout(flush_time)).await;
        }
        Ok(ExitCode::SUCCESS)
    });
    runtime.shutdown_background();
    served
}

/// Listens from now on, so that a signal during start-up is not lost.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
