use std::io::{Read, Write, stderr, stdin, stdout};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use tracing::Level;

use crate::cli::output::printable;
use crate::files;
use crate::grpc::{Auth, Explanation, Holder, Issuer, MOST_HEADER_BYTES};
use crate::table::Time;

/// Exits with 1 if the server would refuse the token.
pub(super) async fn run(issuers: Vec<Issuer>, token: &str) -> anyhow::Result<ExitCode> {
    // A key that is left out may be the cause.
    let warnings = tracing_subscriber::fmt()
        .with_writer(stderr)
        .with_max_level(Level::WARN);
    warnings
        .with_ansi(false)
        .with_target(false)
        .without_time()
        .init();
    let token = read_token(token)?;
    let auth = Auth::new(issuers).await?;
    let (lines, code) = match auth.explain(&token).await {
        Ok(explanation) => (describe(explanation), ExitCode::SUCCESS),
        Err(cause) => (vec![("refused", cause.to_string())], ExitCode::FAILURE),
    };
    for (label, text) in lines {
        writeln!(stdout(), "{label:<8} {}", printable(&text))?;
    }
    Ok(code)
}

/// As people paste it, with or without its header's `Bearer`.
fn read_token(argument: &str) -> anyhow::Result<String> {
    let mut bytes = argument.as_bytes().to_vec();
    if argument == "-" {
        bytes.clear();
        stdin().take(files::SMALL as u64).read_to_end(&mut bytes)?;
    }
    let text = files::decode_text(&bytes)?;
    let token = text.split_whitespace().last().unwrap_or_default();
    ensure!(
        token.len() < MOST_HEADER_BYTES,
        "the token does not fit in the {MOST_HEADER_BYTES} bytes of a call's headers"
    );
    Ok(token.into())
}

fn describe(explanation: Explanation) -> Vec<(&'static str, String)> {
    let Explanation {
        caller,
        issuer,
        why_no_role,
    } = explanation;
    let mut lines = Vec::new();
    match &caller.holder {
        Holder::Player(player) => lines.push(("player", player.as_str().into())),
        Holder::Agent(agent) => {
            let roles: Vec<&str> = agent.roles.iter().map(|role| role.name()).collect();
            lines.push(("roles", roles.join(", ")));
            lines.extend(agent.subject.clone().map(|subject| ("subject", subject)));
        }
        Holder::Trusted => {}
    }
    lines.extend(why_no_role.map(|cause| ("roles", format!("none: {cause}"))));
    lines.extend(issuer.map(|issuer| ("issuer", issuer)));
    if let Some(expires) = caller.expires {
        let left = Duration::from_secs(expires.since(Time::of_this_machine()).as_secs());
        lines.push((
            "expires",
            format!("in {}", humantime::format_duration(left)),
        ));
    }
    lines
}
