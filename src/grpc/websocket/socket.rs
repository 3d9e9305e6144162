//! An open WebSocket, as the contract's messages and statuses.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use tonic::Status;
use tonic_types::StatusExt;

use super::encoding::Encoding;
use super::pings::Pings;
use crate::codec::api::PlayFrame;
use crate::grpc::methods::code_name;
use crate::grpc::peer::Keepalive;
use crate::grpc::play::{Duplex, client_has_gone};
use crate::grpc::player_limits::PlayerLimits;
use crate::grpc::wire::{self, Outgoing};
use crate::room::Taken;
use crate::v1::PlayGameRequest;
use crate::vocabulary::api::InvalidField;

/// Every idle socket holds one. It grows for a larger message.
const READ_BUFFER_BYTES: usize = 512;
const LONGEST_CLOSING: Duration = Duration::from_secs(2);
const NORMAL_CLOSURE: u16 = 1000;
/// A failure's close code is this plus its gRPC code.
const FIRST_PRIVATE_CODE: u16 = 4000;
const MOST_CLOSE_TEXT_BYTES: usize = 123;

/// A connection whose handshake has been answered.
pub(crate) struct Upgraded<Io> {
    pub io: Io,
    /// What was read from it after the handshake's request.
    pub early_bytes: Vec<u8>,
    pub keepalive: Keepalive,
}

pub(super) struct Socket<Io> {
    /// Whom its unread messages count against.
    pub player: Option<Arc<PlayerLimits>>,
    stream: WebSocketStream<Io>,
    encoding: Encoding,
    most_bytes: usize,
    unsent: Option<Message>,
    unread: Option<[Taken; 2]>,
    pings: Pings,
    /// A ping or a pong has yet to be written.
    owes_flush: bool,
    /// What it has sent can no longer be read as messages.
    is_unreadable: bool,
}

impl<Io: AsyncRead + AsyncWrite + Unpin> Socket<Io> {
    pub async fn new(
        connection: Box<Upgraded<Io>>,
        encoding: Encoding,
        most_bytes: usize,
    ) -> Box<Self> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(most_bytes))
            .max_frame_size(Some(most_bytes));
        let Upgraded {
            io,
            early_bytes,
            keepalive,
        } = *connection;
        let stream =
            WebSocketStream::from_partially_read(io, early_bytes, Role::Server, Some(config));
        Box::new(Socket {
            player: None,
            stream: stream.await,
            encoding,
            most_bytes,
            unsent: None,
            unread: None,
            pings: Pings::new(keepalive),
            owes_flush: false,
            is_unreadable: false,
        })
    }

    pub fn poll_read<M: prost::Message + Default>(
        &mut self,
        context: &mut Context<'_>,
    ) -> Poll<Result<M, Status>> {
        loop {
            let Poll::Ready(message) = self.poll_message(context)? else {
                ready!(self.pings.poll_due(context))?;
                let ping = Message::Ping(Bytes::new());
                self.stream.start_send_unpin(ping).map_err(gone)?;
                self.owes_flush = true;
                continue;
            };
            self.pings.hear(message.is_ping() || message.is_pong())?;
            match message {
                Message::Ping(_) => self.owes_flush = true,
                Message::Pong(_) => {}
                Message::Close(_) => return Poll::Ready(Err(client_has_gone())),
                message => return Poll::Ready(Ok(self.encoding.read(message)?)),
            }
        }
    }

    fn poll_message(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, Status>> {
        // Before reading on, or the pongs would pile up for a client that pings and never reads.
        if self.owes_flush {
            ready!(self.stream.poll_flush_unpin(context)).map_err(gone)?;
            self.owes_flush = false;
        }
        let message = ready!(self.stream.poll_next_unpin(context)).ok_or_else(client_has_gone)?;
        Poll::Ready(message.map_err(|error| self.give_up_reading(error)))
    }

    fn give_up_reading(&mut self, error: tungstenite::Error) -> Status {
        self.is_unreadable = true;
        match error {
            tungstenite::Error::Capacity(_) => wire::too_large(self.most_bytes).into(),
            tungstenite::Error::Io(_)
            | tungstenite::Error::Protocol(ResetWithoutClosingHandshake) => client_has_gone(),
            other => InvalidField::new("request", other).into(),
        }
    }

    /// Only once the last message has been written.
    pub fn start_write(&mut self, response: Bytes) {
        let message = self.encoding.write(response);
        self.unread = self
            .player
            .as_ref()
            .map(|it| it.count_as_unread(message.len()));
        self.unsent = Some(message);
    }

    pub fn poll_written(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>> {
        if let Some(message) = self.unsent.take() {
            self.stream.start_send_unpin(message).map_err(gone)?;
        }
        ready!(self.stream.poll_flush_unpin(context)).map_err(gone)?;
        self.unread = None;
        Poll::Ready(Ok(()))
    }

    pub async fn write(&mut self, response: Bytes) -> Result<(), Status> {
        self.start_write(response);
        poll_fn(|context| self.poll_written(context)).await
    }

    /// It reads to the client's own end, since a reset could take the last messages away from the client.
    pub async fn close(&mut self, ending: Result<(), Status>) {
        let closing = async {
            // If the client has closed first, this only sends the reply to that.
            let _ = self.stream.close(Some(close_frame(ending))).await;
            let _ = self.stream.flush().await;
            while let Some(Ok(_)) = self.stream.next().await {}
            let io = self.stream.get_mut();
            io.shutdown().await?;
            if self.is_unreadable {
                tokio::io::copy(io, &mut tokio::io::sink()).await?;
            }
            std::io::Result::Ok(())
        };
        let _ = timeout(LONGEST_CLOSING, closing).await;
    }
}

impl<Io: AsyncRead + AsyncWrite + Unpin + Send> Duplex for Socket<Io> {
    fn poll_request(&mut self, context: &mut Context<'_>) -> Poll<Result<PlayGameRequest, Status>> {
        self.poll_read(context)
    }

    fn start_send(&mut self, frame: PlayFrame) {
        self.start_write(frame.encoded());
    }

    fn poll_sent(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>> {
        self.poll_written(context)
    }
}

fn gone(_: tungstenite::Error) -> Status {
    client_has_gone()
}

fn close_frame(ending: Result<(), Status>) -> CloseFrame {
    let Err(status) = ending else {
        let (code, reason) = (NORMAL_CLOSURE.into(), "".into());
        return CloseFrame { code, reason };
    };
    let info = status.get_details_error_info();
    let reason = info
        .as_ref()
        .map_or(code_name(status.code()), |info| &info.reason);
    let mut text = format!("{reason}: {}", status.message());
    text.truncate(text.floor_char_boundary(MOST_CLOSE_TEXT_BYTES));
    CloseFrame {
        code: (FIRST_PRIVATE_CODE + status.code() as u16).into(),
        reason: text.into(),
    }
}
