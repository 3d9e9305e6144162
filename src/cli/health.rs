use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::target::Target;
use crate::client;
use crate::grpc::READINESS;
use crate::server::parse_duration;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Ask only whether the process is alive, whatever the state of Redis
    #[arg(long)]
    liveness: bool,
    /// How long to wait for the answer
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = parse_duration)]
    timeout: Duration,
    /// Where a replica on this machine listens, for when there is no --target
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(
    Arguments {
        liveness,
        timeout,
        listen,
        mut server,
    }: Arguments,
) -> anyhow::Result<ExitCode> {
    if server.addresses.is_empty() {
        server.addresses.extend(listen.map(reachable));
    }
    let request = HealthCheckRequest {
        service: if liveness { "" } else { READINESS }.into(),
    };
    let check = async {
        let mut health = HealthClient::new(server.dialer()?.channel());
        anyhow::Ok(health.check(request).await.map_err(client::Error::from)?)
    };
    let status = tokio::time::timeout(timeout, check)
        .await
        .ok()
        .context("no answer in time")??
        .get_ref()
        .status();
    writeln!(std::io::stdout(), "{}", status.as_str_name())?;
    Ok(if status == ServingStatus::Serving {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// A server that listens on every address is reached on loopback.
fn reachable(listen: String) -> String {
    match listen.parse() {
        Ok(SocketAddr::V4(at)) if at.ip().is_unspecified() => {
            format!("{}:{}", Ipv4Addr::LOCALHOST, at.port())
        }
        Ok(SocketAddr::V6(at)) if at.ip().is_unspecified() => {
            format!("[{}]:{}", Ipv6Addr::LOCALHOST, at.port())
        }
        _ => listen,
    }
}
