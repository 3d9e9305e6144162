//! One player's stream of one game, and the way by which their moves go.

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt, stream};
use http::header::{AUTHORIZATION, SEC_WEBSOCKET_PROTOCOL};
use prost::Message as _;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tonic::Streaming;

use super::bare_calls::{Bearer, Games, explain};
use crate::cli::dialer::{Dialer, Socket};
use crate::v1::play_game_request::Kind;
use crate::v1::*;

/// The library's own size is cleared before each read, which would make the benchmark measure its client.
const READ_BUFFER_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Transport {
    /// A call for each move, and WatchGame
    Calls,
    /// PlayGame over gRPC
    Stream,
    /// PlayGame over a WebSocket, which is a new connection for each game
    Websocket,
}

/// How one player reaches the server.
pub(super) struct Access {
    pub games: Games,
    pub dialer: Dialer,
    pub bearer: Bearer,
}

pub(super) struct Player {
    line: Line,
    owes_answer: bool,
}

enum Line {
    Calls(Games, Streaming<WatchGameResponse>),
    Stream(mpsc::Sender<PlayGameRequest>, Streaming<PlayGameResponse>),
    Socket(Box<WebSocketStream<Socket>>),
}

impl Player {
    /// Returns once the game's state has come.
    pub async fn join(
        transport: Transport,
        access: &Access,
        watch: WatchGameRequest,
    ) -> anyhow::Result<Player> {
        let mut games = access.games.clone();
        let first = PlayGameRequest::default().with_watch(watch.clone());
        let line = match transport {
            Transport::Calls => {
                let opened = games.watch_game(watch).await.map_err(explain)?;
                Line::Calls(games, opened.into_inner())
            }
            Transport::Stream => {
                let (sender, mut requests) = mpsc::channel(1);
                sender.send(first).await?;
                let requests = stream::poll_fn(move |context| requests.poll_recv(context));
                let opened = games.play_game(requests).await.map_err(explain)?;
                Line::Stream(sender, opened.into_inner())
            }
            Transport::Websocket => {
                let mut socket = Box::new(open_socket(access).await?);
                socket.send(Message::binary(first.encode_to_vec())).await?;
                Line::Socket(socket)
            }
        };
        let owes_answer = false;
        let mut player = Player { line, owes_answer };
        player.next_state(0).await?;
        Ok(player)
    }

    pub async fn send(&mut self, kind: Kind) -> anyhow::Result<()> {
        self.owes_answer = !matches!(self.line, Line::Calls(..));
        match (&mut self.line, kind) {
            (Line::Calls(games, _), Kind::ThrowSticks(request)) => {
                games.throw_sticks(request).await.map_err(explain)?;
            }
            (Line::Calls(games, _), Kind::MakeMove(request)) => {
                games.make_move(request).await.map_err(explain)?;
            }
            (Line::Calls(..), _) => bail!("the benchmark only throws and moves"),
            (Line::Stream(sender, _), kind) => {
                sender.send(PlayGameRequest { kind: Some(kind) }).await?
            }
            (Line::Socket(socket), kind) => {
                let request = PlayGameRequest { kind: Some(kind) };
                socket
                    .send(Message::binary(request.encode_to_vec()))
                    .await?;
            }
        }
        Ok(())
    }

    /// The first state past that version. It also waits for the answer to the last request.
    pub async fn next_state(&mut self, after: u32) -> anyhow::Result<GameState> {
        let mut newer = None;
        loop {
            let message = self.next_message().await?.context("a stream ended early")?;
            for answer in message.answers {
                if let Some(failure) = answer.failure {
                    bail!("{} ({:?})", failure.message, failure.reason());
                }
                self.owes_answer = false;
            }
            let state = message.update.and_then(|update| update.state);
            newer = newer.or(state.filter(|state| state.version > after));
            if let Some(state) = newer.take_if(|_| !self.owes_answer) {
                return Ok(state);
            }
        }
    }

    /// `None` once the stream has ended well.
    pub async fn next_message(&mut self) -> anyhow::Result<Option<PlayGameResponse>> {
        match &mut self.line {
            Line::Calls(_, updates) => {
                let update = updates.message().await.map_err(explain)?;
                Ok(update.map(|update| PlayGameResponse::default().with_update(update)))
            }
            Line::Stream(_, responses) => responses.message().await.map_err(explain),
            Line::Socket(socket) => loop {
                match socket.next().await.transpose()? {
                    Some(Message::Binary(bytes)) => {
                        return Ok(Some(PlayGameResponse::decode(bytes)?));
                    }
                    Some(Message::Close(Some(end))) if !end.reason.is_empty() => bail!(end.reason),
                    Some(_) => {}
                    None => return Ok(None),
                }
            },
        }
    }
}

async fn open_socket(access: &Access) -> anyhow::Result<WebSocketStream<Socket>> {
    let Access { dialer, bearer, .. } = access;
    let host = dialer.origin.authority().context("--target has no host")?;
    let mut request =
        format!("ws://{host}/meydan.v1.GameService/PlayGame").into_client_request()?;
    let headers = request.headers_mut();
    headers.insert(SEC_WEBSOCKET_PROTOCOL, "meydan.proto".try_into()?);
    if let Some(token) = &bearer.0 {
        headers.insert(AUTHORIZATION, token.as_bytes().try_into()?);
    }
    let socket = dialer.socket().await;
    let socket = socket.map_err(|error| dialer.unreachable(error.into()))?;
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    Ok(client_async_with_config(request, socket, Some(config))
        .await?
        .0)
}
