//! The `FollowGames` streams of one table's players.

use std::time::Duration;

use anyhow::Context;
use futures_util::future::try_join_all;
use tokio::time::Instant;
use tonic::Streaming;

use super::bare_calls::explain;
use super::player::Access;
use crate::v1::follow_games_request::Subject;
use crate::v1::{FollowGamesRequest, FollowGamesResponse, ListedGame};

#[derive(Default)]
pub(super) struct Followers(Vec<Streaming<FollowGamesResponse>>);

impl Followers {
    pub async fn open(accesses: &[Access], players: &[String]) -> anyhow::Result<Followers> {
        let mut streams = Vec::new();
        for (access, player) in accesses.iter().zip(players) {
            let subject = Some(Subject::PlayerId(player.clone()));
            let mut games = access.games.clone();
            let opened = games.follow_games(FollowGamesRequest { subject }).await;
            streams.push(opened.map_err(explain)?.into_inner());
        }
        Ok(Followers(streams))
    }

    /// The time from `sent` until all have seen the game past that version. `None` without followers.
    pub async fn see(
        &mut self,
        game_id: &str,
        after: u32,
        sent: Instant,
    ) -> anyhow::Result<Option<Duration>> {
        let is_awaited = |listed: &ListedGame| {
            listed
                .game
                .as_ref()
                .is_some_and(|game| game.game_id == game_id)
                && listed
                    .state
                    .as_ref()
                    .is_some_and(|state| state.version > after)
        };
        let see = async |stream: &mut Streaming<FollowGamesResponse>| loop {
            let message = stream.message().await.map_err(explain)?;
            if message
                .context("a stream ended early")?
                .games
                .iter()
                .any(is_awaited)
            {
                return anyhow::Ok(sent.elapsed());
            }
        };
        let latencies = try_join_all(self.0.iter_mut().map(see)).await?;
        Ok(latencies.into_iter().max())
    }
}
