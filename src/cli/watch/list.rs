//! Keeps a list of games on the screen.

use std::process::ExitCode;

use super::scoreboard::Scoreboard;
use crate::cli::outage::Outage;
use crate::client::GameList;

/// `owner` is the player whose list it is.
pub(super) async fn run(mut list: GameList, owner: Option<String>) -> anyhow::Result<ExitCode> {
    let (mut scoreboard, mut outage) = (Scoreboard::new(owner)?, Outage::default());
    loop {
        let update = list.next().await?;
        outage.give_up_if_too_long(&update.connection)?;
        for listed in update.changed {
            scoreboard.show(
                &listed.game.unwrap_or_default(),
                &listed.state.unwrap_or_default(),
            )?;
        }
        update.gone.iter().for_each(|uid| scoreboard.remove(uid));
        scoreboard.draw();
    }
}
