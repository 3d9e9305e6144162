//! One game as the terminal tells it.

use anyhow::Context;

use super::outage::Outage;
use crate::client::{Client, Fairness, GameSession, GameUpdate, Updates};
use crate::v1::Game;

pub(super) struct FollowedGame {
    pub session: GameSession,
    /// With the seats as of the last event told.
    pub game: Game,
    updates: Updates,
    outage: Outage,
}

impl FollowedGame {
    pub async fn open(client: &Client, game_id: &str) -> anyhow::Result<FollowedGame> {
        let session = client.join(game_id, "").await?;
        Ok(FollowedGame {
            game: session.view().game,
            updates: session.updates(),
            session,
            outage: Outage::default(),
        })
    }

    /// Not to be called after the update with the outcome.
    pub async fn next(&mut self) -> anyhow::Result<GameUpdate> {
        let update = self.updates.next().await?.context("the game is over")?;
        self.outage.give_up_if_too_long(&update.view.connection)?;
        if update.restarted {
            eprintln!("the server lost the latest moves, so here is the game from its start");
            self.game = update.view.game.clone();
        }
        if update.view.throws == Fairness::Failed {
            eprintln!("warning: this game's throws do not follow from its seed");
        }
        Ok(update)
    }
}
