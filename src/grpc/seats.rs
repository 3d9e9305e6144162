//! What a player asks for their seat, by a call or on a stream.

use tonic::{Request, Status};

use super::auth::Right;
use super::changes::reply;
use super::service::{Reply, Service, field, parse_game_id};
use crate::codec::api::{self, ChangeReply};
use crate::runtime::{Applied, Call, Who};
use crate::table::{Action, Expected, GameId, PlayerId, RequestId, Tag};
use crate::v1::*;
use crate::vocabulary::api::{InvalidField, Parsed};

/// The fields that every such request has, and what it asks for.
pub(super) struct SeatRequest {
    pub game_id: String,
    pub player_id: String,
    pub request_id: String,
    expected: Parsed<Option<Expected>>,
    action: Parsed<Action>,
}

impl Service {
    pub(super) async fn act_by_call(
        &self,
        request: Request<impl Into<SeatRequest>>,
    ) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Play)?;
        let request: SeatRequest = request.into();
        let id = parse_game_id(&request.game_id);
        let player = call.caller.player_meant_by(&request.player_id)?;
        self.act(&id?, player, request).await.map(reply)
    }

    pub(super) async fn act(
        &self,
        id: &GameId,
        player: PlayerId,
        request: SeatRequest,
    ) -> Result<Applied, Status> {
        let request_id = field("request_id", RequestId::optional(request.request_id))?;
        let call = Call::Seat {
            who: Who::Player(player),
            action: request.action?,
            expected: request.expected?,
        };
        Ok(self.runtime.games.act(id, call, request_id).await?)
    }
}

macro_rules! seat_requests {
    ($($message:ident: |$request:ident| ($expected:expr, $action:expr),)*) => {$(
        impl From<$message> for SeatRequest {
            fn from($request: $message) -> SeatRequest {
                SeatRequest {
                    expected: $expected,
                    action: $action,
                    game_id: $request.game_id,
                    player_id: $request.player_id,
                    request_id: $request.request_id,
                }
            }
        }
    )*};
}

seat_requests! {
    ThrowSticksRequest: |request| (
        parse_expected(request.expected_version, request.expected_tag),
        api::parse_entropy(&request.entropy).map(Action::Throw)
    ),
    MakeMoveRequest: |request| (
        parse_expected(request.expected_version, request.expected_tag),
        api::parse_move(request.r#move).map(Action::Move)
    ),
    ResignRequest: |request| (Ok(None), Ok(Action::Resign)),
    OfferDrawRequest: |request| (Ok(None), Ok(Action::OfferDraw)),
    AnswerDrawRequest: |request| (Ok(None), Ok(Action::AnswerDraw { accept: request.accept })),
}

fn parse_expected(version: Option<u32>, tag: u32) -> Parsed<Option<Expected>> {
    let tag = Tag::new(tag);
    if version.is_none() && tag.is_some() {
        return Err(InvalidField::new("expected_tag", "needs expected_version"));
    }
    Ok(version.map(|version| Expected { version, tag }))
}
