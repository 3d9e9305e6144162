//! `meydan arbiter`: one call of `ArbiterService`, and what came of it.

use std::process::ExitCode;

use super::clocks::parse_duration;
use super::screen::Screen;
use super::target::Target;
use super::{clocks, narrate};
use crate::client::{self, Client};
use crate::v1::*;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Rule(Ruling),
    /// Strike an ended game's result. It cannot be undone
    Annul {
        /// The game's id, or the uid of an archived one
        game: String,
        /// Why, for its players to read
        #[arg(
            long,
            value_name = "TEXT",
            default_value = "",
            hide_default_value = true
        )]
        note: String,
        #[command(flatten)]
        server: Target,
    },
}

#[derive(clap::Subcommand)]
pub(super) enum Ruling {
    /// Stop the game's clocks and bots
    Pause {
        #[command(flatten)]
        call: Call,
        /// When it resumes by itself
        #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = parse_duration)]
        limit: prost_types::Duration,
    },
    /// Let a paused game go on
    Resume {
        #[command(flatten)]
        call: Call,
    },
    /// Give a seat time, or take some away
    Clock {
        #[command(flatten)]
        call: Call,
        /// From 1
        seat: u32,
        /// Such as +2m or -30s
        #[arg(allow_hyphen_values = true, value_parser = parse_change)]
        change: prost_types::Duration,
    },
    /// Put another player or a bot in a seat
    Replace {
        #[command(flatten)]
        call: Call,
        /// From 1
        seat: u32,
        #[command(flatten)]
        newcomer: Newcomer,
    },
    /// End the game with a verdict
    Adjudicate {
        #[command(flatten)]
        call: Call,
        verdict: Decision,
    },
}

#[derive(clap::Args)]
pub(super) struct Call {
    /// The game's id
    game: String,
    /// Repeat an earlier command without the risk of doing it twice
    #[arg(long, value_name = "ID")]
    request_id: Option<String>,
    #[command(flatten)]
    server: Target,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
#[command(next_help_heading = None)]
pub(super) struct Newcomer {
    /// The player who takes the seat
    #[arg(long, value_name = "ID")]
    player: Option<String>,
    /// Or the bot
    #[arg(long, value_name = "LEVEL", value_parser = narrate::BOT_LEVELS)]
    bot: Option<String>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
pub(super) enum Decision {
    /// Seat 1 wins, with seat 3 in a team game
    First,
    /// Seat 2 wins, with seat 4 in a team game
    Second,
    Draw,
    /// No result
    Void,
}

struct Answer {
    state: GameState,
    events: Vec<GameEvent>,
    replayed: bool,
}

pub(super) async fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Rule(ruling) => rule(ruling).await,
        Command::Annul { game, note, server } => {
            let request = AnnulGameRequest {
                game_id: game,
                note,
            };
            let answer = server.client().await?.annul_game(request).await?;
            Screen::new().say(&narrate::annulment(&answer.annulment.unwrap_or_default()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

async fn rule(ruling: Ruling) -> anyhow::Result<ExitCode> {
    let Call {
        game,
        request_id,
        server,
    } = ruling.call();
    let new_id = || format!("{:016x}", rand::random::<u64>());
    let request_id = request_id.clone().unwrap_or_else(new_id);
    let look = GetStateRequest {
        game_id: game.clone(),
    };
    let client = server.client().await?;
    let before = client.get_state(look).await?;
    let mut seated = narrate::as_seated(
        &before.game.unwrap_or_default(),
        &before.state.unwrap_or_default(),
    );

    let answer = ruling.send(&client, request_id.clone()).await;
    let Answer {
        state,
        events,
        replayed,
    } = answer.map_err(|error| {
        if !error.is_outcome_unknown() {
            return error.into();
        }
        let advice = format!("it may have happened, so repeat it with --request-id {request_id}");
        anyhow::Error::new(error).context(advice)
    })?;

    let screen = Screen::new();
    match (replayed, events.is_empty()) {
        (true, _) => screen.say("That had been done already.")?,
        (false, true) => screen.say("That changes nothing.")?,
        (false, false) => screen.events(&mut seated, &events)?,
    }
    screen.say(&narrate::standing(&seated, &state))?;
    if let Some(banks) = clocks::banks(&seated, &state) {
        screen.say(&banks)?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Ruling {
    fn call(&self) -> &Call {
        match self {
            Ruling::Pause { call, .. }
            | Ruling::Resume { call }
            | Ruling::Clock { call, .. }
            | Ruling::Replace { call, .. }
            | Ruling::Adjudicate { call, .. } => call,
        }
    }

    async fn send(&self, client: &Client, request_id: String) -> Result<Answer, client::Error> {
        let game_id = self.call().game.clone();
        // All five responses have the same fields.
        macro_rules! ask {
            ($method:ident, $request:ident { $($field:ident: $value:expr),* }) => {{
                let request = $request { game_id, request_id, $($field: $value),* };
                let response = client.$method(request).await?;
                Ok(Answer {
                    state: response.state.unwrap_or_default(),
                    events: response.events,
                    replayed: response.replayed,
                })
            }};
        }
        match self {
            Ruling::Pause { limit, .. } => ask!(
                pause_game,
                PauseGameRequest {
                    limit: Some(*limit)
                }
            ),
            Ruling::Resume { .. } => ask!(resume_game, ResumeGameRequest {}),
            Ruling::Clock { seat, change, .. } => {
                ask!(
                    adjust_clock,
                    AdjustClockRequest {
                        seat: *seat,
                        change: Some(*change)
                    }
                )
            }
            Ruling::Replace { seat, newcomer, .. } => {
                ask!(
                    replace_seat,
                    ReplaceSeatRequest {
                        seat: *seat,
                        occupant: Some(newcomer.seat())
                    }
                )
            }
            Ruling::Adjudicate { verdict, .. } => {
                ask!(
                    adjudicate,
                    AdjudicateRequest {
                        verdict: Verdict::from(*verdict).into()
                    }
                )
            }
        }
    }
}

impl Newcomer {
    fn seat(&self) -> Seat {
        let player = self.player.clone().map(seat::Occupant::PlayerId);
        Seat {
            occupant: player.or(self.bot.as_deref().map(narrate::bot_named)),
        }
    }
}

impl From<Decision> for Verdict {
    fn from(decision: Decision) -> Verdict {
        match decision {
            Decision::First => Verdict::FirstWon,
            Decision::Second => Verdict::SecondWon,
            Decision::Draw => Verdict::Draw,
            Decision::Void => Verdict::Void,
        }
    }
}

fn parse_change(text: &str) -> anyhow::Result<prost_types::Duration> {
    let Some(taken) = text.strip_prefix('-') else {
        return parse_duration(text.strip_prefix('+').unwrap_or(text));
    };
    let prost_types::Duration { seconds, nanos } = parse_duration(taken)?;
    Ok(prost_types::Duration {
        seconds: -seconds,
        nanos: -nanos,
    })
}
