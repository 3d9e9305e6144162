//! Streams of a player's or a group's games. A follower hears of new games on the list's channel and
//! of changes on each game's own, so a move is published once. It keeps no queue: for each game it
//! knows only what it sent last.

mod finder;
mod followed;
mod follower;
mod moment;

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::Shared;
use super::error::MOST_FOLLOWED;

/// Reads of indexes on a replica, apart from each stream's first.
const SCANS_AT_ONCE: usize = 64;

/// Opens followers.
pub(crate) struct Followers {
    shared: Arc<Shared>,
    /// A permit for each game of each follower.
    room: Arc<Semaphore>,
    /// Any player may follow any group, so those streams together may take only half of the room.
    onlookers_room: Arc<Semaphore>,
    scans: Semaphore,
}

impl Followers {
    pub(super) fn new(shared: Arc<Shared>) -> Arc<Followers> {
        let most_games = shared.settings.most_followed_games;
        Arc::new(Followers {
            shared,
            room: Arc::new(Semaphore::new(most_games)),
            onlookers_room: Arc::new(Semaphore::new(most_games.div_ceil(2))),
            scans: Semaphore::new(SCANS_AT_ONCE),
        })
    }
}
