use std::collections::HashMap;
use std::fmt::Debug;
use std::time::SystemTime;

use futures_util::future::join_all;
use meydan::v1::game_service_client::GameServiceClient;
use meydan::v1::result_service_client::ResultServiceClient;
use meydan::v1::*;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};
use tonic_types::StatusExt;

use super::{Feed, LONGEST_WAIT, Watch, mangala, turn};

#[derive(Clone)]
pub struct Client {
    pub channel: Channel,
    pub token: Option<String>,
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
        Client::over(endpoint.timeout(LONGEST_WAIT).connect_lazy())
    }

    pub fn over(channel: Channel) -> Client {
        let token = None;
        Client { channel, token }
    }

    pub fn with_token(&self, token: &str) -> Client {
        Client {
            token: Some(token.into()),
            ..self.clone()
        }
    }

    /// With the same token.
    pub fn moved_to(&self, endpoint: Endpoint) -> Client {
        Client {
            channel: Client::on(endpoint).channel,
            ..self.clone()
        }
    }

    /// `method` is like `GameService/GetState`.
    pub async fn call_without_reading<Answer: prost::Message + Default + 'static>(
        &self,
        method: &str,
        request: impl prost::Message + 'static,
    ) -> Result<tonic::Streaming<Answer>, Status> {
        let mut grpc = tonic::client::Grpc::new(self.service());
        grpc.ready().await.unwrap();
        let path = format!("/meydan.v1.{method}").parse().unwrap();
        let codec = tonic_prost::ProstCodec::default();
        let answer = grpc.server_streaming(tonic::Request::new(request), path, codec);
        Ok(answer.await?.into_inner())
    }

    pub fn service(&self) -> InterceptedService<Channel, Client> {
        InterceptedService::new(self.channel.clone(), self.clone())
    }

    pub fn games(&self) -> GameServiceClient<InterceptedService<Channel, Client>> {
        GameServiceClient::new(self.service())
    }

    pub fn results(&self) -> ResultServiceClient<InterceptedService<Channel, Client>> {
        ResultServiceClient::new(self.service())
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
            .get_state(GetStateRequest::default().with_game_id(id))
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
            ..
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
        let (request_id, expected_version) = (format!("{}-{choice}", state.version), state.version);
        if turn.must_throw {
            let request = ThrowSticksRequest::default()
                .with_game_id(game_id)
                .with_player_id(player_id)
                .with_request_id(request_id)
                .with_expected_version(expected_version);
            let ThrowSticksResponse {
                state,
                events,
                replayed,
                ..
            } = self.games().throw_sticks(request).await?.into_inner();
            return Ok(Played {
                state: state.unwrap(),
                events,
                replayed,
            });
        }
        let r#move = turn.legal_moves[choice % turn.legal_moves.len()]
            .r#move
            .clone();
        self.make_move(
            MakeMoveRequest::default()
                .with_game_id(game_id)
                .with_player_id(player_id)
                .with_request_id(request_id)
                .with_expected_version(expected_version)
                .with_move(r#move.unwrap()),
        )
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
            .abort_game(AbortGameRequest::default().with_game_id(id))
            .await
            .unwrap();
    }

    pub async fn signal(&self, id: &str, player: &str, code: u32) -> Result<(), Status> {
        let request = SendSignalRequest::default()
            .with_game_id(id)
            .with_player_id(player);
        self.games()
            .send_signal(request.with_code(code))
            .await
            .map(drop)
    }

    pub async fn resign(&self, id: &str, player: &str) -> Result<ResignResponse, Status> {
        let request = ResignRequest::default()
            .with_game_id(id)
            .with_player_id(player)
            .with_request_id("resign");
        Ok(self.games().resign(request).await?.into_inner())
    }

    pub async fn log(&self, id: &str) -> Vec<GameEvent> {
        self.try_log(id).await.unwrap()
    }

    pub async fn try_log(&self, id: &str) -> Result<Vec<GameEvent>, Status> {
        let mut events = Vec::new();
        loop {
            let request = ListEventsRequest::default()
                .with_game_id(id)
                .with_after_version(events.len() as u32);
            let page = self.games().list_events(request).await?.into_inner();
            events.extend(page.events);
            if events.len() as u32 >= page.version {
                return Ok(events);
            }
        }
    }

    pub async fn resume(
        &self,
        id: &str,
        after_version: Option<u32>,
        after_tag: u32,
    ) -> Result<Watch, Status> {
        let request = WatchGameRequest::default()
            .with_game_id(id)
            .with_after_tag(after_tag);
        let request = super::edited(request, |it| it.after_version = after_version);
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
            let request = ListGamesRequest::default()
                .with_player_id(player)
                .with_page_size(page_size)
                .with_page_token(page_token);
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
        let request = ListGamesRequest::default()
            .with_player_id(player)
            .with_active_only(true);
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
        let timer = super::timed(
            mangala(&id),
            super::sudden_death(wait.as_millis() as u64 + 1000),
        )
        .with_seats(super::seats(&["kum", "saat"]));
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
        let request = ErasePlayerRequest::default().with_player_id(player);
        Ok(self.games().erase_player(request).await?.get_ref().games)
    }

    pub async fn subscribe(&self, name: &str, ack_timeout_millis: u64) -> Subscription {
        let request = CreateSubscriptionRequest::default()
            .with_subscription(name)
            .with_ack_timeout(super::ms(ack_timeout_millis));
        self.results()
            .create_subscription(request)
            .await
            .unwrap()
            .into_inner()
            .subscription
            .unwrap()
    }

    pub async fn consume(&self, name: &str, max_unacked: u32) -> Result<Feed, Status> {
        let request = StreamResultsRequest::default()
            .with_subscription(name)
            .with_max_unacked(max_unacked);
        Ok(Feed::new(
            self.results().stream_results(request).await?.into_inner(),
        ))
    }

    pub async fn ack(&self, name: &str, results: &[GameResult]) -> Result<(), Status> {
        let ack_ids = results.iter().map(|result| &result.ack_id);
        self.results()
            .ack_results(
                AckResultsRequest::default()
                    .with_subscription(name)
                    .with_ack_ids(ack_ids),
            )
            .await
            .map(drop)
    }

    pub async fn backlog(&self, name: &str) -> u64 {
        let listed = self
            .results()
            .list_subscriptions(ListSubscriptionsRequest::default())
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
