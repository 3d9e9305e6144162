//! Keeps a list of games on the screen.

use std::collections::HashSet;
use std::process::ExitCode;

use super::scoreboard::Scoreboard;
use crate::cli::outage::Outage;
use crate::client::GameList;

pub(super) async fn run(mut list: GameList) -> anyhow::Result<ExitCode> {
    let (mut scoreboard, mut outage) = (Scoreboard::new()?, Outage::default());
    loop {
        let update = list.next().await?;
        outage.give_up_if_too_long(&update.connection)?;
        let running = update
            .running
            .iter()
            .filter_map(|listed| listed.game.as_ref());
        let running_uids: HashSet<&String> = running.map(|game| &game.uid).collect();
        for listed in update.changed {
            let (game, state) = (
                listed.game.unwrap_or_default(),
                listed.state.unwrap_or_default(),
            );
            scoreboard.show(&game, &state, !running_uids.contains(&game.uid))?;
        }
        update.gone.iter().for_each(|uid| scoreboard.remove(uid));
        scoreboard.draw();
    }
}
