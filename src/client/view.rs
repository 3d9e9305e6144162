//! What a session shows of its game.

use tokio::sync::watch;
use tokio::time::Instant;

use super::clock::ServerClock;
use super::taps::TapGuard;
use super::throws::ThrowCheck;
use super::{Connection, Error, Fairness};
use crate::v1::{Absence, Game, GameEvent, GameState, Maintenance, Outcome, Turn};

/// A game as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameView {
    /// What it was created with.
    pub game: Game,
    /// Its latest state.
    pub state: GameState,
    /// Set while the session's player can throw or move.
    pub my_turn: Option<Turn>,
    /// Set once it has ended.
    pub outcome: Option<Outcome>,
    /// The players who are away, in a game that tracks presence.
    pub absent: Vec<Absence>,
    /// Set while the service is in maintenance. No clock runs, and an action waits until it is over.
    pub maintenance: Option<Maintenance>,
    /// The check of its throws.
    pub throws: Fairness,
    /// Whether all this is up to date.
    pub connection: Connection,
}

/// What has changed since the last update.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameUpdate {
    /// The game after `events`.
    pub view: GameView,
    /// In the first update, and after a restart, the whole log. Kinds that a newer server has added
    /// are left out.
    pub events: Vec<GameEvent>,
    /// The service lost moves. Drop what you made of earlier events.
    pub restarted: bool,
}

/// What a session shares with the task that reads its stream.
pub(super) struct Published {
    pub view: GameView,
    pub events: Vec<GameEvent>,
    pub restarts: u32,
    pub clock: ServerClock,
    pub throw_check: ThrowCheck,
    pub taps: TapGuard,
    pub thinking_since: Instant,
}

/// Every event once and in order, and each change of the view. A slow reader gets more in one update.
pub struct Updates {
    published: watch::Receiver<Published>,
    events_read: usize,
    restarts_read: Option<u32>,
    ending: Option<Option<Error>>,
}

impl Updates {
    pub(super) fn new(mut published: watch::Receiver<Published>) -> Updates {
        published.mark_changed();
        Updates {
            published,
            events_read: 0,
            restarts_read: None,
            ending: None,
        }
    }

    /// `None` once the game has ended or its session is dropped. An error is one that trying again
    /// cannot mend. Cancelling this loses nothing.
    pub async fn next(&mut self) -> Result<Option<GameUpdate>, Error> {
        if let Some(error) = self.ending.clone() {
            return error.map_or(Ok(None), Err);
        }
        if self.published.changed().await.is_err() {
            return Ok(None);
        }
        let published = self.published.borrow_and_update();
        let restarts_before = self.restarts_read.replace(published.restarts);
        let restarted = restarts_before.is_some_and(|before| before != published.restarts);
        let start = if restarted { 0 } else { self.events_read };
        self.events_read = published.events.len();
        if let Connection::Closed(error) = &published.view.connection {
            self.ending = Some(error.clone());
        }
        Ok(Some(GameUpdate {
            view: published.view.clone(),
            events: published.events[start..].to_vec(),
            restarted,
        }))
    }
}
