//! `PlayGame`, over gRPC or a WebSocket, and the other streams as WebSockets.

use futures_util::stream::{BoxStream, SplitSink};
use futures_util::{SinkExt, StreamExt, stream};
use meydan::v1::play_game_request::Kind;
use meydan::v1::*;
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::{WebSocketStream, client_async};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use super::{Client, in_time};

pub type Socket = WebSocketStream<TcpStream>;

pub struct Play {
    requests: Requests,
    responses: BoxStream<'static, Result<PlayGameResponse, Status>>,
    /// All that it has been sent, and the latest of its states.
    pub events: Vec<GameEvent>,
    pub state: GameState,
}

enum Requests {
    Grpc(mpsc::Sender<PlayGameRequest>),
    Socket(SplitSink<Socket, Message>),
}

pub fn watch_as(id: &str, player: &str) -> WatchGameRequest {
    let watch = WatchGameRequest::default().with_game_id(id);
    watch.with_player_id(player).with_after_version(0)
}

/// It names neither game nor player.
pub fn sowing(pit: u32, request_id: &str) -> Kind {
    Kind::MakeMove(super::sow("", "", pit).with_request_id(request_id))
}

fn request(kind: Kind) -> PlayGameRequest {
    super::edited(PlayGameRequest::default(), |it| it.kind = Some(kind))
}

impl Play {
    /// Returns after the stream's first message.
    pub async fn over_grpc(client: &Client, first: Kind) -> Result<Play, Status> {
        let (sender, mut requests) = mpsc::channel(1);
        sender.send(request(first)).await.unwrap();
        let requests = stream::poll_fn(move |context| requests.poll_recv(context));
        let responses = client.games().play_game(requests).await?.into_inner();
        Play::start(Requests::Grpc(sender), responses.boxed()).await
    }

    pub async fn over_websocket(
        address: &str,
        token: Option<&str>,
        first: Kind,
    ) -> Result<Play, Status> {
        let socket = websocket(address, "GameService/PlayGame", token, request(first)).await;
        let (sink, messages) = socket.split();
        Play::start(Requests::Socket(sink), responses(messages)).await
    }

    async fn start(
        requests: Requests,
        responses: BoxStream<'static, Result<PlayGameResponse, Status>>,
    ) -> Result<Play, Status> {
        let (events, state) = Default::default();
        let mut play = Play {
            requests,
            responses,
            events,
            state,
        };
        play.message().await?;
        Ok(play)
    }

    /// `None` is a heartbeat. False once the stream takes no more.
    pub async fn send(&mut self, kind: Option<Kind>) -> bool {
        let request = kind.map(request).unwrap_or_default();
        match &mut self.requests {
            Requests::Grpc(sender) => sender.send(request).await.is_ok(),
            Requests::Socket(sink) => sink.send(binary(&request)).await.is_ok(),
        }
    }

    pub async fn message(&mut self) -> Result<Option<PlayGameResponse>, Status> {
        let message = in_time(self.responses.next()).await.transpose()?;
        if let Some(update) = message.as_ref().and_then(|it| it.update.clone()) {
            self.events.extend(update.events);
            self.state = update.state.unwrap_or(std::mem::take(&mut self.state));
        }
        Ok(message)
    }

    /// The next message that has an answer, or `None` if the stream ends first.
    pub async fn answered(&mut self) -> Result<Option<PlayGameResponse>, Status> {
        loop {
            match self.message().await? {
                Some(message) if message.answers.is_empty() => {}
                other => return Ok(other),
            }
        }
    }

    pub async fn ask(&mut self, kind: Kind) -> Answer {
        self.send(Some(kind)).await;
        in_time(self.answered())
            .await
            .unwrap()
            .unwrap()
            .answers
            .remove(0)
    }

    /// How many more answers come, and how the stream ends.
    pub async fn finish(&mut self) -> (usize, Result<(), Status>) {
        let mut answers = 0;
        let ending = in_time(async {
            while let Some(message) = self.message().await? {
                answers += message.answers.len();
            }
            Ok(())
        });
        let ending = ending.await;
        (answers, ending)
    }
}

fn binary(message: &impl prost::Message) -> Message {
    Message::binary(message.encode_to_vec())
}

/// `method` is like `GameService/WatchGame`.
pub async fn websocket(
    address: &str,
    method: &str,
    token: Option<&str>,
    first: impl prost::Message,
) -> Socket {
    let mut request = format!("ws://{address}/meydan.v1.{method}")
        .into_client_request()
        .unwrap();
    let bearer = token
        .map(|token| format!(", bearer.{token}"))
        .unwrap_or_default();
    let subprotocols = format!("meydan.proto{bearer}").parse().unwrap();
    request
        .headers_mut()
        .insert("sec-websocket-protocol", subprotocols);
    let tcp = TcpStream::connect(address).await.unwrap();
    let (mut socket, _) = in_time(client_async(request, tcp)).await.unwrap();
    socket.send(binary(&first)).await.unwrap();
    socket
}

/// A socket's messages, with its close as a status.
pub fn responses<M: prost::Message + Default + 'static>(
    messages: impl futures_util::Stream<Item = Result<Message, tokio_tungstenite::tungstenite::Error>>
    + Send
    + 'static,
) -> BoxStream<'static, Result<M, Status>> {
    let read = async |message| match message {
        Ok(Message::Binary(bytes)) => Some(Ok(M::decode(bytes).unwrap())),
        Ok(Message::Ping(_)) => None,
        Ok(Message::Close(frame)) => status_of_close(frame.unwrap()).map(Err),
        other => Some(Err(Status::unknown(format!("{other:?}")))),
    };
    messages.filter_map(read).boxed()
}

fn status_of_close(CloseFrame { code, reason }: CloseFrame) -> Option<Status> {
    let code = Some(i32::from(u16::from(code))).filter(|&code| code != 1000)?;
    let (reason, message) = reason.split_once(": ").unwrap();
    Some(with_reason(Code::from_i32(code - 4000), reason, message))
}

pub fn status_of_failure(failure: &Failure) -> Status {
    let reason = failure
        .reason()
        .as_str_name()
        .trim_start_matches("ERROR_REASON_");
    with_reason(
        Code::from_i32(failure.code as i32),
        reason,
        &failure.message,
    )
}

fn with_reason(code: Code, reason: &str, message: &str) -> Status {
    let details = ErrorDetails::with_error_info(reason, "meydan", []);
    Status::with_error_details(code, message, details)
}

impl std::fmt::Debug for Play {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a stream at version {}", self.state.version)
    }
}
