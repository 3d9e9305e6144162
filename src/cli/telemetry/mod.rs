//! Where a replica's logs and traces go.

mod repeats;
mod traces;

use std::io::{IsTerminal, stderr};

use anyhow::Context;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::{FilterExt, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use self::repeats::Repeats;
use self::traces::Choice;
use crate::logs;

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

/// Gives the exporter of traces, if there is one, to be flushed at the end.
pub(super) fn start(
    Arguments {
        log_level,
        log_format,
    }: Arguments,
) -> anyhow::Result<Option<SdkTracerProvider>> {
    let lines = fmt::layer().with_writer(stderr).with_target(false);
    let lines = match log_format {
        Format::Text => lines
            .with_ansi(stderr().is_terminal() && !super::output::no_color())
            .boxed(),
        Format::Json => lines
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .boxed(),
    };
    let audit_level = match log_level {
        LevelFilter::OFF => LevelFilter::OFF,
        _ => LevelFilter::INFO,
    };
    // Libraries stay at warnings, because their debug lines can quote tokens and stored bytes.
    let filter = Targets::new()
        .with_target("meydan", log_level)
        .with_target(logs::AUDIT, audit_level)
        .with_default(log_level.min(LevelFilter::WARN));
    let repeats = Repeats::default();
    tokio::spawn(repeats.clone().keep_reporting());
    let choice = Choice::from_environment();
    let exporter = choice.provider().context("the OTEL_ variables")?;
    let traces = exporter.as_ref().map(|provider| {
        let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("meydan"));
        layer
            .with_location(false)
            .with_threads(false)
            .with_filter(Targets::new().with_target("meydan", LevelFilter::DEBUG))
    });
    let registry = tracing_subscriber::registry().with(lines.with_filter(filter.and(repeats)));
    match traces {
        Some(traces) => registry.with(traces).try_init()?,
        None => registry.try_init()?,
    }
    for name in choice.unknown {
        tracing::warn!(
            name,
            "ignoring this OTEL_TRACES_EXPORTER, which is neither otlp nor none"
        );
    }
    Ok(exporter)
}
