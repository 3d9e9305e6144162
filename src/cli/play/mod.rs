//! `meydan play`. It knows no rules: the server lists the legal moves and explains the others.

mod keyboard;
mod turn;

use std::process::ExitCode;

use super::follow::Follower;
use super::narrate;
use super::screen::Screen;
use super::target::{Target, explain};
use crate::games::GameKind;
use crate::server::Server;
use crate::v1::{
    AbortGameRequest, BotLevel, CreateGameRequest, GameState, Seat, Side, game_state, seat,
};

#[derive(clap::Args)]
#[command(
    after_help = "Without --target it runs a server of its own. With one, it needs a backend's token, \
                        or a server without keys."
)]
pub(super) struct Arguments {
    /// Which game
    game: GameKind,
    /// How well the bot plays
    #[arg(long, value_name = "LEVEL", default_value = "medium", value_parser = ["easy", "medium", "hard"])]
    bot: String,
    /// Let the bot start
    #[arg(long, conflicts_with = "two_players")]
    second: bool,
    /// Two people at one keyboard, and no bot
    #[arg(long)]
    two_players: bool,
    /// The pause before the bot acts, on this command's own server
    #[arg(long, value_name = "DURATION", default_value = "500ms")]
    bot_delay: String,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    let own_server = match arguments.server.addresses.first() {
        Some(_) => None,
        None => {
            let server = Server::start([
                "--listen",
                "127.0.0.1:0",
                "--bot-delay",
                &arguments.bot_delay,
            ])
            .await?;
            arguments.server.addresses.push(server.url());
            Some(server)
        }
    };
    let mut games = arguments.server.games().await?;
    let setup = Some(arguments.game.standard_setup());
    let request = CreateGameRequest {
        seats: seats(&arguments),
        setup,
        allow_spectators: true,
        ..Default::default()
    };
    let game_id = games
        .create_game(request)
        .await
        .map_err(explain)?
        .into_inner()
        .game
        .unwrap_or_default()
        .game_id;
    let mut screen = Screen::new();
    if own_server.is_none() {
        screen.say(&format!("Game {}", narrate::printable(&game_id)))?;
    }
    screen.say(arguments.game.help())?;

    let mut follower = Follower::new(arguments.server, games, game_id.clone());
    let mut viewer = if arguments.second {
        Side::Second
    } else {
        Side::First
    };
    loop {
        let (events, state) = follower.next().await?;
        if let Some(
            state @ GameState {
                status: Some(game_state::Status::Outcome(_)),
                ..
            },
        ) = &state
        {
            screen.ending(&follower.game, &events, state, viewer)?;
            return Ok(ExitCode::SUCCESS);
        }
        screen.events(&follower.game, &events)?;
        let Some(
            state @ GameState {
                status: Some(game_state::Status::Turn(turn)),
                ..
            },
        ) = &state
        else {
            continue;
        };
        if turn.player_id.is_empty() {
            continue;
        }
        viewer = turn.side();
        if !turn::take(&mut follower, &mut screen, arguments.game, state, turn).await? {
            let abort = AbortGameRequest {
                game_id,
                ..Default::default()
            };
            let _ = follower
                .retry(async |games| games.abort_game(abort.clone()).await)
                .await;
            screen.say("The game was left unfinished.")?;
            return Ok(ExitCode::SUCCESS);
        }
    }
}

fn seats(arguments: &Arguments) -> Vec<Seat> {
    let person = |name: &str| seat::Occupant::PlayerId(name.into());
    let level = BotLevel::from_str_name(&format!("BOT_LEVEL_{}", arguments.bot.to_uppercase()));
    let bot = seat::Occupant::Bot(level.unwrap_or_default().into());
    let occupants = match (arguments.two_players, arguments.second) {
        (true, _) => [person("Player 1"), person("Player 2")],
        (false, false) => [person("Player"), bot],
        (false, true) => [bot, person("Player")],
    };
    occupants
        .map(|occupant| Seat {
            occupant: Some(occupant),
        })
        .into()
}
