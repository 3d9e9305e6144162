//! Takes a WebSocket through the gate's checks to the handler of its RPC.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::Instant;
use tonic::{Request, Response, Status};

use super::handshake::{Agreed, Rpc, Upgrade};
use super::socket::{Socket, Upgraded};
use crate::grpc::auth::Right;
use crate::grpc::error::Error;
use crate::grpc::generated::analysis_service_server::AnalysisService;
use crate::grpc::generated::game_service_server::GameService;
use crate::grpc::headers;
use crate::grpc::peer::Peer;
use crate::grpc::play::Session;
use crate::grpc::record::CallRecord;
use crate::grpc::service::{Messages, Origin, Service};
use crate::grpc::wire::Outgoing;
use crate::vocabulary::api::InvalidField;

enum Opened {
    Play(Box<Session>),
    /// For an RPC that takes one request.
    Responses(Messages<Bytes>),
}

impl Opened {
    fn responses(response: Response<Messages<impl Outgoing>>) -> Opened {
        Opened::Responses(response.into_inner().map_ok(Outgoing::encoded).boxed())
    }
}

pub(in crate::grpc) async fn serve<Io: AsyncRead + AsyncWrite + Unpin + Send>(
    service: &Service,
    peer: Arc<Peer>,
    Upgrade(agreed): Upgrade,
    connection: Box<Upgraded<Io>>,
) {
    let most_bytes = service.limiter.limits.request_bytes;
    // Each step is boxed, so that an idle socket does not keep the room that it takes.
    let mut socket = Box::pin(Socket::new(connection, agreed.encoding, most_bytes)).await;
    let opened = open_on_record(service, peer, agreed, &mut socket)
        .boxed()
        .await;
    let ending = match opened {
        Ok(Opened::Play(session)) => session.run(&mut *socket).await,
        Ok(Opened::Responses(responses)) => relay(responses, &mut socket).await,
        Err(status) => Err(status),
    };
    Box::pin(socket.close(ending)).await;
}

async fn open_on_record<Io: AsyncRead + AsyncWrite + Unpin + Send>(
    service: &Service,
    peer: Arc<Peer>,
    agreed: Box<Agreed>,
    socket: &mut Socket<Io>,
) -> Result<Opened, Status> {
    let record = CallRecord::begin(agreed.names, &agreed.headers);
    let opening = pin!(open(service, peer.clone(), agreed, record.deadline, socket));
    let shared = &service.runtime.shared;
    let opened = record.run(shared, opening).await;
    record.end(shared, &peer, opened.as_ref().err());
    opened
}

async fn open<Io: AsyncRead + AsyncWrite + Unpin + Send>(
    service: &Service,
    peer: Arc<Peer>,
    agreed: Box<Agreed>,
    deadline: Option<Instant>,
    socket: &mut Socket<Io>,
) -> Result<Opened, Status> {
    let Agreed {
        rpc,
        names,
        headers,
        ..
    } = *agreed;
    headers::check_size(&headers)?;
    peer.check_room()?;
    let (origin, _in_flight) = service
        .let_in(&headers, names.method, peer, deadline)
        .await?;
    drop(headers);
    socket.player = origin.player.clone();
    Ok(match rpc {
        Rpc::PlayGame => {
            origin.caller.check(Right::Read)?;
            Opened::Play(Session::open(service, origin, socket).await?)
        }
        Rpc::WatchGame => {
            Opened::responses(service.watch_game(request(origin, socket).await?).await?)
        }
        Rpc::FollowGames => {
            Opened::responses(service.follow_games(request(origin, socket).await?).await?)
        }
        Rpc::ReviewGame => {
            Opened::responses(service.review_game(request(origin, socket).await?).await?)
        }
    })
}

/// The first message, as tonic would hand it to a handler.
async fn request<M: prost::Message + Default>(
    origin: Origin,
    socket: &mut Socket<impl AsyncRead + AsyncWrite + Unpin>,
) -> Result<Request<M>, Status> {
    let first = poll_fn(|context| socket.poll_read(context));
    let first = origin.peer.ending.run_until_cancelled(first).await;
    let mut request = Request::new(first.ok_or(Error::SHUTTING_DOWN)??);
    request.extensions_mut().insert(origin);
    Ok(request)
}

async fn relay(
    mut responses: Messages<Bytes>,
    socket: &mut Socket<impl AsyncRead + AsyncWrite + Unpin>,
) -> Result<(), Status> {
    loop {
        // It goes on reading, for pings and for the client's close.
        let next = poll_fn(|context| match socket.poll_read::<()>(context) {
            Poll::Pending => responses.poll_next_unpin(context),
            Poll::Ready(Err(ending)) => Poll::Ready(Some(Err(ending))),
            Poll::Ready(Ok(())) => {
                let invalid = InvalidField::new("request", "this RPC takes only one");
                Poll::Ready(Some(Err(invalid.into())))
            }
        });
        match next.await {
            Some(response) => socket.write(response?).await?,
            None => return Ok(()),
        }
    }
}
