//! Sends a player's action, on their game's stream if that is open, and otherwise as a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::Instant;
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

use super::caller::Limits;
use super::calls::random_id;
use super::error::status_of;
use super::game_stream::GameStream;
use super::outbox::Outbox;
use super::{Client, Error};
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::play_game_request::Kind;
use crate::v1::*;

pub(super) trait Action: Clone {
    fn with_ids(self, game_id: &str, player_id: &str, request_id: &str) -> Self;

    fn into_kind(self) -> Kind;

    /// Gives the game's version after it.
    fn call(
        channel: Channel,
        request: Request<Self>,
    ) -> impl Future<Output = Result<u32, Status>> + Send;
}

macro_rules! actions {
    ($($request:ident: $kind:ident, $method:ident;)*) => {$(
        impl Action for $request {
            fn with_ids(self, game_id: &str, player_id: &str, request_id: &str) -> Self {
                self.with_game_id(game_id).with_player_id(player_id).with_request_id(request_id)
            }

            fn into_kind(self) -> Kind {
                Kind::$kind(self)
            }

            async fn call(channel: Channel, request: Request<Self>) -> Result<u32, Status> {
                let reply = GameServiceClient::new(channel).$method(request).await?;
                Ok(reply.into_inner().state.map_or(0, |state| state.version))
            }
        }
    )*};
}

actions! {
    ThrowSticksRequest: ThrowSticks, throw_sticks;
    MakeMoveRequest: MakeMove, make_move;
    ResignRequest: Resign, resign;
    OfferDrawRequest: OfferDraw, offer_draw;
    AnswerDrawRequest: AnswerDraw, answer_draw;
    AbortGameRequest: AbortGame, abort_game;
}

impl Client {
    /// Gives the game's version after the action.
    pub(super) async fn act<A: Action>(
        &self,
        stream: Option<&GameStream>,
        (game_id, player_id): (&str, &str),
        action: A,
    ) -> Result<u32, Error> {
        let request_id = &random_id();
        // After a try that an open stream has failed or left waiting, the others are calls, which may reach
        // another replica.
        let is_by_calls = &AtomicBool::new(false);
        let send = move |channel, request: Request<A>| async move {
            let outbox = stream.and_then(GameStream::outbox);
            let outbox = outbox.filter(|_| !is_by_calls.load(Relaxed));
            let ask =
                |outbox: Arc<Outbox>| outbox.ask(request_id, request.get_ref().clone().into_kind());
            let Some(answer) = outbox.map(ask) else {
                return A::call(channel, request).await.map(Response::new);
            };
            is_by_calls.store(true, Relaxed);
            let Ok(Answer {
                version, failure, ..
            }) = answer.await
            else {
                is_by_calls.store(false, Relaxed);
                return Err(Status::unavailable("the stream closed before its answer"));
            };
            failure.map_or(Ok(Response::new(version)), |it| Err(status_of(it)))
        };
        let action = action.with_ids(game_id, player_id, request_id);
        let one_try = |channel, request| async move {
            let start = Instant::now();
            let reply = send(channel, request).await?;
            stream.inspect(|stream| _ = stream.round_trip.send_replace(start.elapsed()));
            Ok(reply)
        };
        let limits = Limits {
            first_try: stream.map_or(Duration::MAX, |stream| stream.pace().limit),
            outlasts_maintenance: true,
            ..self.limits()
        };
        self.call(action, limits, one_try).await
    }
}
