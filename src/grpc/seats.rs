//! What a player asks for their seat, by a call or on a stream.

use std::time::Duration;

use tonic::{Request, Status};

use super::audit::AuditLine;
use super::auth::{Caller, Right};
use super::changes::reply;
use super::service::{Reply, Service, field, parse_game_id};
use crate::codec::api::{self, ChangeReply};
use crate::runtime::{Applied, Call, Failure, Who};
use crate::table::{Action, Expected, GameId, PlayerId, RequestId, Tag};
use crate::v1::*;
use crate::vocabulary::Refusal;
use crate::vocabulary::api::{InvalidField, Parsed};

/// The fields that every such request has, and what it asks for.
pub(super) struct SeatRequest {
    pub game_id: String,
    pub player_id: String,
    pub request_id: String,
    expected: Parsed<Option<Expected>>,
    action: Parsed<Action>,
    think_time: Parsed<Option<Duration>>,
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
        self.act(&call.caller, &id?, player, request)
            .await
            .map(reply)
    }

    pub(super) async fn act(
        &self,
        caller: &Caller,
        id: &GameId,
        player: PlayerId,
        request: SeatRequest,
    ) -> Result<Applied, Status> {
        let request_id = field("request_id", RequestId::optional(request.request_id))?;
        let action = request.action?;
        let is_abort = action == Action::Abort;
        let audited_as = concession(&action).filter(|_| caller.player().is_none());
        let call = Call::Seat {
            who: match audited_as {
                Some(_) => Who::BackendFor(player.clone()),
                None => Who::Player(player.clone()),
            },
            action,
            expected: request.expected?,
            think_time: request.think_time?,
        };
        let audit = audited_as.map(|action| AuditLine::new(caller, action, Some(id)));
        let applied = match self.runtime.games.act(id, call, request_id).await {
            Err(Failure::NotSeated | Failure::Refused(Refusal::NotSeated)) if is_abort => {
                Err(Refusal::AbortNotAllowed.into())
            }
            applied => applied,
        };
        let Some(mut audit) = audit else {
            return Ok(applied?);
        };
        let seat = applied
            .as_ref()
            .ok()
            .and_then(|it| it.snapshot.lineup().sitting_of(&player));
        match seat {
            Some((_, seat)) => audit.detail(format_args!("for seat {seat}")),
            None => audit.detail("for a player"),
        }
        audit.conclude_change(applied)
    }
}

/// Its call's name, if it can end the game by the player's will and not by play.
fn concession(action: &Action) -> Option<&'static str> {
    match action {
        Action::Resign => Some("Resign"),
        Action::Abort => Some("AbortGame"),
        Action::OfferDraw => Some("OfferDraw"),
        Action::AnswerDraw { accept } => accept.then_some("AnswerDraw"),
        Action::Throw(_) | Action::Move(_) => None,
    }
}

/// Any other is an intervention.
pub(super) fn is_players_abort(caller: &Caller, request: &AbortGameRequest) -> bool {
    caller.player().is_some() || !request.player_id.is_empty()
}

macro_rules! seat_requests {
    ($($message:ident: |$request:ident| ($expected:expr, $think_time:expr, $action:expr),)*) => {$(
        impl From<$message> for SeatRequest {
            fn from($request: $message) -> SeatRequest {
                SeatRequest {
                    expected: $expected,
                    think_time: api::parse_think_time($think_time),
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
        request.think_time,
        api::parse_entropy(&request.entropy).map(Action::Throw)
    ),
    MakeMoveRequest: |request| (
        parse_expected(request.expected_version, request.expected_tag),
        request.think_time,
        api::parse_move(request.r#move).map(Action::Move)
    ),
    ResignRequest: |request| (Ok(None), None, Ok(Action::Resign)),
    AbortGameRequest: |request| (Ok(None), None, Ok(Action::Abort)),
    OfferDrawRequest: |request| (Ok(None), None, Ok(Action::OfferDraw)),
    AnswerDrawRequest: |request| (Ok(None), None, Ok(Action::AnswerDraw { accept: request.accept })),
}

fn parse_expected(version: Option<u32>, tag: u32) -> Parsed<Option<Expected>> {
    let tag = Tag::new(tag);
    if version.is_none() && tag.is_some() {
        return Err(InvalidField::new("expected_tag", "needs expected_version"));
    }
    Ok(version.map(|version| Expected { version, tag }))
}
