//! `meydan inspect`: a game's log and its trail as one timeline.

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use prost_types::Timestamp;

use super::screen::Screen;
use super::target::Target;
use super::verify::replay;
use super::{clocks, narrate, record};
use crate::client::restarts_thinking;
use crate::games::Move;
use crate::table::State;
use crate::v1::*;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The id of a game, or the uid of an archived one
    game: String,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(Arguments { game, server }: Arguments) -> anyhow::Result<ExitCode> {
    let client = server.client().await?;
    let record = record::fetch(&client, game.clone()).await?;
    let trail = client.get_trail(GetTrailRequest { game_id: game }).await?;

    let (screen, mut shown_date) = (Screen::new(), String::new());
    if trail.is_partial {
        screen.say("The trail has only the latest 32 entries of each seat.")?;
    }
    for line in timeline(&record, &trail.entries) {
        let time = SystemTime::try_from(line.time)?;
        let time = humantime::format_rfc3339_millis(time).to_string();
        let (date, time) = time
            .trim_end_matches('Z')
            .split_once('T')
            .unwrap_or_default();
        if date != shown_date {
            screen.say(&format!("{date}, in UTC"))?;
            shown_date = date.into();
        }
        let version = line.version.map(|it| it.to_string()).unwrap_or_default();
        screen.say(&format!("{time} {version:>5}  {}", line.text))?;
    }
    if let Some((game, state)) = record.game.zip(record.state) {
        screen.say(&narrate::standing(&game, &state))?;
    }
    Ok(ExitCode::SUCCESS)
}

struct Line {
    time: Timestamp,
    /// Only an event has one.
    version: Option<u32>,
    text: String,
}

/// Events keep the log's order, even where a clock that was set back has their times out of it.
fn timeline(record: &GameRecord, trail: &[TrailEntry]) -> Vec<Line> {
    let mut seated = record.game.clone().unwrap_or_default();
    let has_banks = seated.clock.as_ref().is_some_and(|it| it.bank.is_some());
    let states = if has_banks {
        replay::states(record)
    } else {
        Vec::new()
    };
    let states =
        HashMap::<u32, State>::from_iter(states.into_iter().map(|it| (it.head.version, it)));

    let (mut lines, mut trail, mut position_time) =
        (Vec::new(), trail.iter().peekable(), Timestamp::default());
    for call in record.events.chunk_by(|one, next| one.tag == next.tag) {
        let time = call[0].time.unwrap_or_default();
        let is_no_later =
            |entry: &&TrailEntry| clocks::between(time, entry.time.unwrap_or_default()).is_zero();
        while let Some(entry) = trail.next_if(is_no_later) {
            lines.push(line_of_entry(&seated, entry));
        }
        let state_after = call.last().and_then(|last| states.get(&last.version));
        let mut timing = timing(&call[0], clocks::between(position_time, time), state_after);
        for event in call {
            let text = narrate::event(&mut seated, event) + &std::mem::take(&mut timing);
            let version = Some(event.version);
            lines.push(Line {
                time,
                version,
                text,
            });
        }
        if call.iter().any(|event| restarts_thinking(event, None)) {
            position_time = time;
        }
    }
    lines.extend(trail.map(|entry| line_of_entry(&seated, entry)));
    lines.extend(record.annulment.iter().map(|annulment| Line {
        time: annulment.time.unwrap_or_default(),
        version: None,
        text: narrate::annulment(annulment),
    }));
    lines
}

/// Empty unless it is a player's own throw or move.
fn timing(event: &GameEvent, taken: Duration, state_after: Option<&State>) -> String {
    let is_on_board = event.kind.as_ref().and_then(Move::choice_behind).is_some();
    if event.actor() != Actor::Player || !is_on_board {
        return String::new();
    }
    let lag = event.lag.and_then(|lag| Duration::try_from(lag).ok());
    let thinking = taken.saturating_sub(lag.unwrap_or_default());
    let bank = state_after.map(|state| state.seat(event.seat as u8).bank);
    let parts = [("thought", Some(thinking)), ("lag", lag), ("bank", bank)];
    let part = |(name, time): (&str, Option<Duration>)| {
        Some(format!("{name} {:.2} s", time?.as_secs_f64()))
    };
    format!(
        "  [{}]",
        Vec::from_iter(parts.into_iter().filter_map(part)).join(", ")
    )
}

fn line_of_entry(game: &Game, entry: &TrailEntry) -> Line {
    let who = narrate::name(game, entry.seat);
    let reason = entry
        .reason()
        .as_str_name()
        .trim_start_matches("ERROR_REASON_");
    let text = match entry.kind() {
        TrailKind::Arrived => format!("{who} connects"),
        TrailKind::Closed => format!("{who} closes the connection"),
        TrailKind::FellSilent => format!("{who} is dropped, after their connection fell silent"),
        TrailKind::CutOff => format!("{who} is cut off by the service"),
        TrailKind::Refused => format!("{who} plays too late, and is refused ({reason})"),
        TrailKind::ActedFor => format!("A backend acts in the name of {who}"),
        TrailKind::Unspecified => "An entry of a kind that this version does not know".into(),
    };
    Line {
        time: entry.time.unwrap_or_default(),
        version: None,
        text,
    }
}
