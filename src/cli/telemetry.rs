//! Where a replica's logs go.

use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

#[derive(clap::Args)]
#[group(id = "telemetry")]
pub(super) struct Arguments {
    /// error, warn, info, or debug, which logs every call
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
    /// How lines are written to standard error
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn start(Arguments { log_level, log_format }: Arguments) -> anyhow::Result<()> {
    let lines = fmt::layer().with_writer(stderr).with_target(false);
    let lines = match log_format {
        Format::Text => lines.with_ansi(stderr().is_terminal() && !super::narrate::no_color()).boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    // Libraries stay at warnings, because their debug lines can quote tokens and stored bytes.
    let filter =
        Targets::new().with_target("meydan", log_level).with_default(log_level.min(LevelFilter::WARN));
    Ok(tracing_subscriber::registry().with(lines.with_filter(filter)).try_init()?)
}
