//! `meydan play`. It knows no rules: the server lists the legal moves and explains the others.

mod keyboard;
mod turn;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;

use self::keyboard::Keyboard;
use super::follow::FollowedGame;
use super::screen::Screen;
use super::target::Target;
use super::{narrate, output};
use crate::client::GameUpdate;
use crate::games::GameKind;
use crate::server::Server;
use crate::v1::{AbortGameRequest, CreateGameRequest, Seat, Side, TimeControl, game_state, seat};

#[derive(clap::Args)]
#[command(
    after_help = "Without --target it runs a server of its own. With one, it needs a backend's token, \
                        or a server without keys."
)]
pub(super) struct Arguments {
    /// Which game
    game: GameKind,
    /// How well the bot plays
    #[arg(long, value_name = "LEVEL", default_value = "medium", value_parser = narrate::BOT_LEVELS)]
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
    /// Play a match of this many sets
    #[arg(long, value_name = "N")]
    sets: Option<u32>,
    /// Time for each turn. Without --bank, a move is made for you when it runs out
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    turn_time: Option<Duration>,
    /// Time for a whole set, as on a chess clock. You lose the set when it runs out
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    bank: Option<Duration>,
    /// Added to the bank after each turn
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration, requires = "bank")]
    increment: Option<Duration>,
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
    let client = arguments.server.lasting_client().await?;
    let setup = match arguments.sets {
        Some(sets) => arguments.game.setup_of_sets(sets),
        None => Some(arguments.game.standard_setup()),
    };
    let title = arguments.game.title();
    ensure!(setup.is_some(), "--sets: {title} is not played in sets");
    let request = CreateGameRequest {
        seats: seats(&arguments),
        setup,
        clock: clock(&arguments)?,
        allow_spectators: true,
        ..Default::default()
    };
    let created = client.create_game(request).await?;
    let game_id = created.game.unwrap_or_default().game_id;
    let mut screen = Screen::new();
    if own_server.is_none() {
        screen.say(&format!("Game {}", output::printable(&game_id)))?;
    }
    screen.say(arguments.game.help())?;

    let mut followed = FollowedGame::open(&client, &game_id).await?;
    let mut viewer = if arguments.second {
        Side::Second
    } else {
        Side::First
    };
    let mut keyboard = Keyboard::new(arguments.game);
    loop {
        let GameUpdate { view, events, .. } = followed.next().await?;
        let state = &view.state;
        if view.outcome.is_some() {
            screen.ending(&mut followed.game, &events, state, viewer)?;
            return Ok(ExitCode::SUCCESS);
        }
        screen.events(&mut followed.game, &events)?;
        let Some(game_state::Status::Turn(turn)) = &state.status else {
            continue;
        };
        if events.is_empty() || turn.player_id.is_empty() || state.paused_until.is_some() {
            continue;
        }
        viewer = turn.side();
        followed.session.player_id.clone_from(&turn.player_id);
        if !turn::take(&followed, &mut screen, &mut keyboard, state, turn).await? {
            let _ = client
                .abort_game(AbortGameRequest::default().with_game_id(game_id))
                .await;
            screen.say("The game was left unfinished.")?;
            return Ok(ExitCode::SUCCESS);
        }
    }
}

fn clock(arguments: &Arguments) -> anyhow::Result<Option<TimeControl>> {
    let Arguments {
        turn_time,
        bank,
        increment,
        sets,
        ..
    } = *arguments;
    let message = |time: Option<Duration>| time.map(TryInto::try_into).transpose();
    let timeout_loses_set = bank.is_some() && sets.is_some();
    let clock = TimeControl {
        turn_time: message(turn_time)?,
        bank: message(bank)?,
        increment: message(increment)?,
        forfeit_after: (bank.is_some() && !timeout_loses_set).into(),
        timeout_loses_set,
        ..Default::default()
    };
    Ok(turn_time.or(bank).map(|_| clock))
}

fn seats(arguments: &Arguments) -> Vec<Seat> {
    let person = |name: &str| seat::Occupant::PlayerId(name.into());
    let bot = narrate::bot_named(&arguments.bot);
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
