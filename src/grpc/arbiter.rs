use tonic::{Request, Response};

use super::audit::AuditLine;
use super::auth::Right;
use super::changes::{Intervention, reply};
use super::generated::arbiter_service_server::ArbiterService;
use super::service::{Admitted, Reply, Service, parse_game_id};
use crate::codec::api::{self, ChangeReply};
use crate::table::Ruling;
use crate::v1::*;
use crate::vocabulary::api::Parsed;

impl Service {
    async fn rule(
        &self,
        call: &Admitted,
        game_id: &str,
        request_id: String,
        ruling: Parsed<Ruling>,
    ) -> Reply<ChangeReply> {
        let (id, intervention) = (parse_game_id(game_id)?, ruling.map(Intervention::Rule));
        let applied = self.intervene(&call.caller, &id, request_id, intervention);
        applied.await.map(reply)
    }
}

#[tonic::async_trait]
impl ArbiterService for Service {
    async fn pause_game(&self, request: Request<PauseGameRequest>) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_pause(request.limit);
        self.rule(&call, &request.game_id, request.request_id, ruling)
            .await
    }

    async fn resume_game(&self, request: Request<ResumeGameRequest>) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = Ok(Ruling::Resume);
        self.rule(&call, &request.game_id, request.request_id, ruling)
            .await
    }

    async fn adjust_clock(&self, request: Request<AdjustClockRequest>) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_adjustment(request.seat, request.change);
        self.rule(&call, &request.game_id, request.request_id, ruling)
            .await
    }

    async fn replace_seat(&self, request: Request<ReplaceSeatRequest>) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_replacement(request.seat, request.occupant);
        self.rule(&call, &request.game_id, request.request_id, ruling)
            .await
    }

    async fn adjudicate(&self, request: Request<AdjudicateRequest>) -> Reply<ChangeReply> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_adjudication(request.verdict);
        self.rule(&call, &request.game_id, request.request_id, ruling)
            .await
    }

    async fn annul_game(&self, request: Request<AnnulGameRequest>) -> Reply<AnnulGameResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let (id, note) = (
            parse_game_id(&request.game_id)?,
            api::parse_note(request.note)?,
        );
        let audit = AuditLine::new(&call.caller, "AnnulGame", Some(&id));
        let annulment = audit.conclude(self.runtime.annulments.annul(&id, note).await)?;
        Ok(Response::new(AnnulGameResponse {
            annulment: Some(api::annulment(&annulment)),
        }))
    }
}
