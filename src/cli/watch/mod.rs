//! `meydan watch`: one game move by move, or a live list of games.

mod game;
mod list;
mod scoreboard;

use std::process::ExitCode;

use super::target::Target;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    watched: Watched,
    #[command(flatten)]
    server: Target,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Watched {
    /// The game's id
    game: Option<String>,
    /// List that player's games as they start, change and end
    #[arg(long, value_name = "ID")]
    player: Option<String>,
    /// Likewise for a group's games
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

pub(super) async fn run(Arguments { watched, server }: Arguments) -> anyhow::Result<ExitCode> {
    let client = server.lasting_client().await?;
    match (watched.player, watched.group) {
        (Some(player), _) => list::run(client.follow_player(&player)).await,
        (_, Some(group)) => list::run(client.follow_group(&group)).await,
        _ => game::run(&client, &watched.game.unwrap_or_default()).await,
    }
}
