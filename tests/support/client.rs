use std::collections::HashMap;
use std::fmt::Debug;
use std::time::SystemTime;

use futures_util::future::join_all;
use meydan::proto::game_service_client::GameServiceClient;
use meydan::proto::result_service_client::ResultServiceClient;
use meydan::proto::*;
use meydan::v1;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};
use tonic_types::StatusExt;

use super::{Feed, LONGEST_WAIT, Watch, mangala, turn};

#[derive(Clone)]
pub struct Client {
    pub channel: Channel,
    token: Option<String>,
}

impl Interceptor for Client {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(token) = &self.token {
            request
                .metadata_mut()
                .insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        Ok(request)
    }
}

#[derive(Debug)]
pub struct Played {
    pub state: GameState,
    pub events: Vec<GameEvent>,
    pub replayed: bool,
}

impl Client {
    pub fn to(address: &str) -> Client {
        Client::on(Endpoint::from_shared(format!("http://{address}")).unwrap())
    }

    pub fn on(endpoint: Endpoint) -> Client {
        Client {
            channel: endpoint.timeout(LONGEST_WAIT).connect_lazy(),
            token: None,
        }
    }

    pub fn with_token(&self, token: &str) -> Client {
        Client {
            token: Some(token.into()),
            ..self.clone()
        }
    }

    pub fn service(&self) -> InterceptedService<Channel, Client> {
        InterceptedService::new(self.channel.clone(), self.clone())
    }

    pub fn games(&self) -> GameServiceClient<InterceptedService<Channel, Client>> {
        GameServiceClient::new(self.service())
    }

    /// For what has been added since the first release. The rest of this client keeps to the
    /// released messages, and so stands for a program written against them.
    pub fn games_v1(
        &self,
    ) -> v1::game_service_client::GameServiceClient<InterceptedService<Channel, Client>> {
        v1::game_service_client::GameServiceClient::new(self.service())
    }

    pub fn results(&self) -> ResultServiceClient<InterceptedService<Channel, Client>> {
        ResultServiceClient::new(self.service())
    }

    pub fn results_v1(
        &self,
    ) -> v1::result_service_client::ResultServiceClient<InterceptedService<Channel, Client>> {
        v1::result_service_client::ResultServiceClient::new(self.service())
    }

    pub async fn create(&self, request: CreateGameRequest) -> GameState {
        self.games()
            .create_game(request)
            .await
            .unwrap()
            .into_inner()
            .state
            .unwrap()
    }

    pub async fn get(&self, id: &str) -> Result<GetStateResponse, Status> {
        Ok(self
            .games()
            .get_state(GetStateRequest { game_id: id.into() })
            .await?
            .into_inner())
    }

    pub async fn state(&self, id: &str) -> GameState {
        self.get(id).await.unwrap().state.unwrap()
    }

    pub async fn make_move(&self, request: MakeMoveRequest) -> Result<Played, Status> {
        let MakeMoveResponse {
            state,
            events,
            replayed,
        } = self.games().make_move(request).await?.into_inner();
        Ok(Played {
            state: state.unwrap(),
            events,
            replayed,
        })
    }

    /// Throws, or makes the legal move that `choice` picks. The same arguments make the same request.
    pub async fn play(&self, id: &str, state: &GameState, choice: usize) -> Result<Played, Status> {
        let turn = turn(state).expect("a running game");
        let (game_id, player_id) = (id.to_owned(), turn.player_id.clone());
        let (request_id, expected_version) =
            (format!("{}-{choice}", state.version), Some(state.version));
        if turn.must_throw {
            let request = ThrowSticksRequest {
                game_id,
                player_id,
                request_id,
                expected_version,
                entropy: vec![],
            };
            let ThrowSticksResponse {
                state,
                events,
                replayed,
            } = self.games().throw_sticks(request).await?.into_inner();
            return Ok(Played {
                state: state.unwrap(),
                events,
                replayed,
            });
        }
        let r#move = turn.legal_moves[choice % turn.legal_moves.len()].r#move;
        self.make_move(MakeMoveRequest {
            game_id,
            player_id,
            request_id,
            expected_version,
            r#move,
        })
        .await
    }

    pub async fn play_out(&self, id: &str) -> GameState {
        let mut state = self.state(id).await;
        while turn(&state).is_some() {
            state = self
                .play(id, &state, state.version as usize * 7 / 3)
                .await
                .unwrap()
                .state;
        }
        state
    }

    pub async fn abort(&self, id: &str) {
        self.games()
            .abort_game(AbortGameRequest {
                game_id: id.into(),
                ..Default::default()
            })
            .await
            .unwrap();
    }

    pub async fn resign(&self, id: &str, player: &str) -> Result<ResignResponse, Status> {
        let request = ResignRequest {
            game_id: id.into(),
            player_id: player.into(),
            request_id: "resign".into(),
        };
        Ok(self.games().resign(request).await?.into_inner())
    }

    pub async fn log(&self, id: &str) -> Vec<GameEvent> {
        let mut events = Vec::new();
        loop {
            let request = ListEventsRequest {
                game_id: id.into(),
                after_version: events.len() as u32,
                page_size: 0,
            };
            let page = self
                .games()
                .list_events(request)
                .await
                .unwrap()
                .into_inner();
            events.extend(page.events);
            if events.len() as u32 >= page.version {
                return events;
            }
        }
    }

    pub async fn resume(
        &self,
        id: &str,
        after_version: Option<u32>,
        after_tag: u32,
    ) -> Result<Watch, Status> {
        let request = WatchGameRequest {
            game_id: id.into(),
            after_version,
            after_tag,
        };
        Ok(Watch::new(
            self.games().watch_game(request).await?.into_inner(),
        ))
    }

    /// The whole game.
    pub async fn watch(&self, id: &str) -> Watch {
        self.resume(id, Some(0), 0).await.unwrap()
    }

    /// The ids on every page of a player's games.
    pub async fn list_all(&self, player: &str, page_size: u32) -> Result<Vec<String>, Status> {
        let (mut ids, mut page_token) = (Vec::new(), String::new());
        loop {
            let request = ListGamesRequest {
                player_id: player.into(),
                page_size,
                page_token,
                active_only: false,
            };
            let page = self.games().list_games(request).await?.into_inner();
            assert!(page.games.len() <= page_size as usize);
            ids.extend(
                page.games
                    .into_iter()
                    .map(|listed| listed.game.unwrap().game_id),
            );
            page_token = page.next_page_token;
            if page_token.is_empty() {
                return Ok(ids);
            }
        }
    }

    pub async fn count_running(&self, player: &str) -> usize {
        let request = ListGamesRequest {
            player_id: player.into(),
            active_only: true,
            ..Default::default()
        };
        self.games()
            .list_games(request)
            .await
            .unwrap()
            .get_ref()
            .games
            .len()
    }

    /// For showing that something does not happen by that time. Waits until it has passed, and a
    /// timeout a second later has come, which shows that the sweep is at work.
    pub async fn outlast(&self, time: SystemTime) {
        let wait = time.duration_since(SystemTime::now()).unwrap_or_default();
        let id = format!("timer{}", rand::random::<u64>());
        let timer = CreateGameRequest {
            seats: super::seats(&["kum", "saat"]),
            ..super::timed(
                mangala(&id),
                super::sudden_death(wait.as_millis() as u64 + 1000),
            )
        };
        self.create(timer).await;
        self.watch(&id).await.rest().await;
    }

    /// Creates a game and aborts it.
    pub async fn create_ended(&self, request: CreateGameRequest) {
        let id = request.game_id.clone();
        self.create(request).await;
        self.abort(&id).await;
    }

    /// Creates and aborts a game of Mangala for each id, a few at a time.
    pub async fn create_all_ended(&self, ids: &[String]) {
        for few in ids.chunks(16) {
            join_all(few.iter().map(|id| self.create_ended(mangala(id)))).await;
        }
    }

    /// How many games it changed.
    pub async fn erase(&self, player: &str) -> Result<u64, Status> {
        let request = v1::ErasePlayerRequest::default().with_player_id(player);
        Ok(self.games_v1().erase_player(request).await?.get_ref().games)
    }

    pub async fn subscribe(&self, name: &str, ack_timeout_millis: u64) -> Subscription {
        let request = CreateSubscriptionRequest {
            subscription: name.into(),
            ack_timeout: super::span(ack_timeout_millis),
        };
        self.results()
            .create_subscription(request)
            .await
            .unwrap()
            .into_inner()
            .subscription
            .unwrap()
    }

    pub async fn consume(&self, name: &str, max_unacked: u32) -> Result<Feed, Status> {
        let request = StreamResultsRequest {
            subscription: name.into(),
            max_unacked,
        };
        Ok(Feed::new(
            self.results().stream_results(request).await?.into_inner(),
        ))
    }

    pub async fn ack(&self, name: &str, results: &[GameResult]) -> Result<(), Status> {
        let ack_ids = results.iter().map(|result| result.ack_id.clone()).collect();
        self.results()
            .ack_results(AckResultsRequest {
                subscription: name.into(),
                ack_ids,
            })
            .await
            .map(drop)
    }

    pub async fn backlog(&self, name: &str) -> u64 {
        let listed = self
            .results()
            .list_subscriptions(ListSubscriptionsRequest {})
            .await
            .unwrap()
            .into_inner();
        listed
            .subscriptions
            .iter()
            .find(|subscription| subscription.name == name)
            .unwrap()
            .backlog
    }
}

/// The code, reason and metadata of a failed call.
pub fn refusal<T: Debug>(result: Result<T, Status>) -> (Code, String, HashMap<String, String>) {
    let status = result.unwrap_err();
    let info = status
        .get_details_error_info()
        .unwrap_or_else(|| panic!("no ErrorInfo in {status:?}"));
    assert_eq!(info.domain, "meydan");
    (status.code(), info.reason, info.metadata)
}

pub fn reason<T: Debug>(result: Result<T, Status>) -> String {
    refusal(result).1
}
