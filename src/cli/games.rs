//! `meydan games`, which lists the running games.

use std::process::ExitCode;

use super::clocks::parse_duration;
use super::narrate;
use super::screen::Screen;
use super::target::Target;
use crate::v1::{GetOverviewRequest, ListRunningGamesRequest};

#[derive(clap::Args)]
#[command(after_help = "A game must meet every filter that is given.")]
pub(super) struct Arguments {
    /// Only games that an arbiter has paused
    #[arg(long)]
    paused: bool,
    /// Only games whose last event is at least this old
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    idle_for: Option<prost_types::Duration>,
    /// Only games whose timeout or bot's turn is over five seconds late
    #[arg(long)]
    overdue: bool,
    #[command(flatten)]
    server: Target,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let (client, screen) = (arguments.server.client().await?, Screen::new());
    let mut request = ListRunningGamesRequest {
        paused: arguments.paused,
        idle_for: arguments.idle_for,
        overdue: arguments.overdue,
        page_size: 100,
        page_token: String::new(),
    };
    let mut listed = 0;
    loop {
        let page = client.list_running_games(request.clone()).await?;
        listed += page.games.len();
        for (game, state) in page
            .games
            .into_iter()
            .filter_map(|it| it.game.zip(it.state))
        {
            screen.say(&narrate::standing(&game, &state))?;
        }
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            break;
        }
    }
    // Apart from the list, so that a script reads only games.
    let overview = client.get_overview(GetOverviewRequest {}).await?;
    let maintenance = narrate::maintenance(overview.maintenance.as_ref());
    eprintln!(
        "Listed {listed} of {} running games. {maintenance}",
        overview.running_games
    );
    Ok(ExitCode::SUCCESS)
}
