//! `meydan maintenance`, which stops all play and lets it go on.

use std::process::ExitCode;

use super::clocks::parse_duration;
use super::narrate;
use super::screen::Screen;
use super::target::Target;
use crate::v1::SetMaintenanceRequest;

#[derive(clap::Subcommand)]
pub(super) enum Switch {
    /// Stop every game and clock, and create no more
    On {
        /// When it ends by itself [default: when it is lifted]
        #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
        limit: Option<prost_types::Duration>,
        #[command(flatten)]
        server: Target,
    },
    /// Let play go on
    Off {
        #[command(flatten)]
        server: Target,
    },
}

pub(super) async fn run(switch: Switch) -> anyhow::Result<ExitCode> {
    let (on, limit, server) = match switch {
        Switch::On { limit, server } => (true, limit, server),
        Switch::Off { server } => (false, None, server),
    };
    let client = server.client().await?;
    let set = client
        .set_maintenance(SetMaintenanceRequest { on, limit })
        .await;
    let set = set.map_err(|error| match error.is_outcome_unknown() {
        true => anyhow::Error::new(error).context("it may hold for only some games, so repeat it"),
        false => error.into(),
    })?;
    Screen::new().say(&narrate::maintenance(set.maintenance.as_ref()))?;
    Ok(ExitCode::SUCCESS)
}
