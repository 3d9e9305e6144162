use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use tonic::Code;

use super::caller::Limits;
use super::stream::{Item, Resuming};
use super::{Client, Connection, Error, ErrorKind};
use crate::v1::follow_games_request::Subject;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::game_state::Status;
use crate::v1::{
    FollowGamesRequest, FollowGamesResponse, GameState, GetStateRequest, ListedGame, Seat,
};

/// A player's or a group's running games. Dropping it closes its stream.
pub struct GameList {
    updates: mpsc::Receiver<Result<ListUpdate, Error>>,
    _following: AbortOnDropHandle<()>,
}

struct Follower {
    client: Client,
    request: FollowGamesRequest,
    stream: Resuming<FollowGamesResponse>,
    /// By uid.
    running: BTreeMap<String, Arc<ListedGame>>,
    changed: BTreeMap<String, ListedGame>,
    gone: Vec<String>,
    /// A new stream says nothing of the games that ended before it opened.
    unconfirmed: BTreeSet<String>,
    is_live: bool,
}

/// What has changed in a [`GameList`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListUpdate {
    /// All that are running now.
    pub running: Vec<Arc<ListedGame>>,
    /// The games that have started, changed or ended.
    pub changed: Vec<ListedGame>,
    /// The uids of games that can no longer be read, and so have left the list without an ending.
    pub gone: Vec<String>,
    /// Whether the list is up to date.
    pub connection: Connection,
}

impl Client {
    /// That player's running games.
    pub fn follow_player(&self, player_id: &str) -> GameList {
        GameList::new(
            self,
            FollowGamesRequest::default().with_player_id(player_id),
        )
    }

    /// That group's running games.
    pub fn follow_group(&self, group: &str) -> GameList {
        GameList::new(self, FollowGamesRequest::default().with_group(group))
    }
}

impl GameList {
    fn new(client: &Client, request: FollowGamesRequest) -> GameList {
        let mut follower = Follower::new(client, request);
        let (sender, updates) = mpsc::channel(1);
        let following = tokio::spawn(async move {
            while let Ok(place) = sender.reserve().await {
                place.send(follower.next().await);
            }
        });
        GameList {
            updates,
            _following: AbortOnDropHandle::new(following),
        }
    }

    /// An error is one that trying again cannot mend. Cancelling this loses nothing.
    pub async fn next(&mut self) -> Result<ListUpdate, Error> {
        let panicked = || {
            Err(Error::new(
                ErrorKind::Unreachable,
                Code::Internal,
                "a callback panicked",
            ))
        };
        self.updates.recv().await.unwrap_or_else(panicked)
    }
}

impl Follower {
    fn new(client: &Client, request: FollowGamesRequest) -> Follower {
        Follower {
            client: client.clone(),
            request,
            stream: Resuming::new(client, Duration::MAX),
            running: BTreeMap::new(),
            changed: BTreeMap::new(),
            gone: Vec::new(),
            unconfirmed: BTreeSet::new(),
            is_live: false,
        }
    }

    async fn next(&mut self) -> Result<ListUpdate, Error> {
        let open = |channel, request| async move {
            GameServiceClient::new(channel).follow_games(request).await
        };
        loop {
            let (message, is_first) = match self.stream.next(&self.request, open).await? {
                Item::Message { message, is_first } => (message, is_first),
                Item::Lost(connection) => return Ok(self.update(connection)),
            };
            if is_first {
                self.unconfirmed = self.running.keys().cloned().collect();
            }
            message
                .games
                .into_iter()
                .for_each(|listed| self.note(listed));
            if message.caught_up {
                self.look_up_unconfirmed().await;
                if !self.is_live || !self.changed.is_empty() || !self.gone.is_empty() {
                    return Ok(self.update(Connection::Live));
                }
            }
        }
    }

    fn update(&mut self, connection: Connection) -> ListUpdate {
        self.is_live = matches!(connection, Connection::Live);
        ListUpdate {
            running: self.running.values().cloned().collect(),
            changed: take(&mut self.changed).into_values().collect(),
            gone: take(&mut self.gone),
            connection,
        }
    }

    fn note(&mut self, listed: ListedGame) {
        let (Some(game), Some(state)) = (&listed.game, &listed.state) else {
            return;
        };
        let uid = game.uid.clone();
        self.unconfirmed.remove(&uid);
        let known = self
            .running
            .get(&uid)
            .and_then(|known| known.state.as_ref());
        if known.is_some_and(|known| (known.version, known.tag) == (state.version, state.tag)) {
            return;
        }
        if self.belongs(state) {
            self.running.insert(uid.clone(), Arc::new(listed.clone()));
        } else {
            self.running.remove(&uid);
        }
        self.changed.insert(uid, listed);
    }

    fn belongs(&self, state: &GameState) -> bool {
        let is_seated = match &self.request.subject {
            Some(Subject::PlayerId(player_id)) => {
                let own = Some(Seat::default().with_player_id(player_id));
                state.seats.iter().any(|seat| seat.occupant == own)
            }
            _ => true,
        };
        is_seated && !matches!(state.status, Some(Status::Outcome(_)))
    }

    /// One try, so that the list is not held up. What is left waits for the next message.
    async fn look_up_unconfirmed(&mut self) {
        let limits = Limits {
            patience: Duration::ZERO,
            ..self.client.limits()
        };
        let get_state = |channel, request| async move {
            GameServiceClient::new(channel).get_state(request).await
        };
        while let Some(uid) = self.unconfirmed.first().cloned() {
            let game_id = self.running[&uid]
                .game
                .as_ref()
                .map_or("", |game| &game.game_id);
            let request = GetStateRequest::default().with_game_id(game_id);
            match self.client.call(request, limits, get_state).await {
                Ok(found) if found.game.as_ref().is_some_and(|game| game.uid == uid) => {
                    self.note(ListedGame {
                        game: found.game,
                        state: found.state,
                        annulment: found.annulment,
                    });
                }
                Err(error)
                    if error.may_pass() || error.status().code() == Code::Unauthenticated =>
                {
                    return;
                }
                _ => {}
            }
            if self.unconfirmed.remove(&uid) {
                self.running.remove(&uid);
                self.gone.push(uid);
            }
        }
    }
}
