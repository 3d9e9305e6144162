//! One try of a throw or move, as a call or on a `PlayGame` stream.

use std::collections::BTreeMap;
use std::sync::Mutex;

use meydan::v1::play_game_request::Kind;
use meydan::v1::*;
use tonic::Status;

use super::support::*;

pub enum Request {
    Throw(ThrowSticksRequest),
    Move(MakeMoveRequest),
}

/// The game's state after a request, and the request's events.
pub type Outcome = Result<(GameState, Vec<GameEvent>), Status>;

/// Of one game, by player.
#[derive(Default)]
pub struct Streams(Mutex<BTreeMap<String, Play>>);

impl Request {
    /// Of the game, the player and the request.
    pub fn ids(&self) -> [&str; 3] {
        match self {
            Request::Throw(it) => [&it.game_id, &it.player_id, &it.request_id],
            Request::Move(it) => [&it.game_id, &it.player_id, &it.request_id],
        }
    }

    pub async fn call(&self, client: Client) -> Outcome {
        match self {
            Request::Move(request) => {
                let played = client.make_move(request.clone()).await?;
                Ok((played.state, played.events))
            }
            Request::Throw(request) => {
                let thrown = client
                    .games()
                    .throw_sticks(request.clone())
                    .await?
                    .into_inner();
                Ok((thrown.state.unwrap(), thrown.events))
            }
        }
    }
}

impl Streams {
    /// A try that fails or is dropped takes its stream along, so the next goes on another.
    pub async fn send(&self, client: Client, request: &Request) -> Outcome {
        let [game, player, request_id] = request.ids();
        // Only an answer says anything about the request.
        let unanswered = || Status::unavailable("the stream ended");
        let open = self.0.lock().unwrap().remove(player);
        let mut play = match open {
            Some(play) => play,
            None => {
                let opening = Play::over_grpc(&client, Kind::Watch(watch_as(game, player)));
                opening.await.map_err(|_| unanswered())?
            }
        };
        let kind = match request {
            Request::Throw(it) => Kind::ThrowSticks(it.clone()),
            Request::Move(it) => Kind::MakeMove(it.clone()),
        };
        play.send(Some(kind)).await;
        let message = play
            .answered()
            .await
            .ok()
            .flatten()
            .ok_or_else(unanswered)?;
        let answer = &message.answers[0];
        assert_eq!(answer.request_id, request_id);
        if let Some(failure) = &answer.failure {
            return Err(status_of_failure(failure));
        }
        let reached = play.events.get(answer.version as usize - 1);
        let tag = reached
            .expect("an answer comes with its events, or after them")
            .tag;
        let events = Vec::from_iter(play.events.iter().filter(|it| it.tag == tag).cloned());
        while play.state.version < answer.version {
            play.message().await.ok().flatten().ok_or_else(unanswered)?;
        }
        let state = play.state.clone();
        self.0.lock().unwrap().insert(player.into(), play);
        Ok((state, events))
    }
}
