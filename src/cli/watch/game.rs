use std::process::ExitCode;

use crate::cli::clocks::Deadline;
use crate::cli::follow::FollowedGame;
use crate::cli::narrate;
use crate::cli::screen::Screen;
use crate::client::{Client, GameUpdate};
use crate::v1::Side;

pub(super) async fn run(client: &Client, game_id: &str) -> anyhow::Result<ExitCode> {
    let (mut screen, mut followed) = (Screen::new(), FollowedGame::open(client, game_id).await?);
    let (mut shown_absent, mut shown_maintenance) = (Vec::new(), None);
    let mut deadline: Option<Deadline> = None;
    loop {
        let countdown = deadline.as_ref().map(Deadline::show).transpose()?;
        let GameUpdate { view, events, .. } = loop {
            let update = followed.next().await?;
            let GameUpdate { view, events, .. } = &update;
            if !events.is_empty()
                || view.absent != shown_absent
                || view.maintenance != shown_maintenance
            {
                break update;
            }
        };
        drop(countdown);
        let FollowedGame { game, session, .. } = &mut followed;
        if view.outcome.is_some() {
            screen.ending(game, &events, &view.state, Side::First)?;
            return Ok(ExitCode::SUCCESS);
        }
        screen.events(game, &events)?;
        screen.board_if_changed(game, &view.state, Side::First)?;
        deadline = Deadline::of(game, &view.state, session);
        let time_until = |time| session.time_until(time);
        for line in narrate::comings_and_goings(game, &shown_absent, &view.absent, time_until) {
            screen.say(&line)?;
        }
        if view.maintenance != shown_maintenance {
            screen.say(&narrate::maintenance(view.maintenance.as_ref()))?;
        }
        (shown_absent, shown_maintenance) = (view.absent, view.maintenance);
    }
}
