use tonic::{Request, Response, Status};

use super::auth::Right;
use super::changes::{Intervention, changed};
use super::generated::arbiter_service_server::ArbiterService;
use super::service::{Admitted, Reply, Service};
use crate::codec::api;
use crate::runtime::Applied;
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
    ) -> Result<Applied, Status> {
        let intervention = ruling.map(Intervention::Rule);
        self.intervene(&call.caller, game_id, request_id, intervention)
            .await
    }
}

#[tonic::async_trait]
impl ArbiterService for Service {
    async fn pause_game(&self, request: Request<PauseGameRequest>) -> Reply<PauseGameResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_pause(request.limit);
        let applied = self.rule(&call, &request.game_id, request.request_id, ruling);
        changed!(PauseGameResponse, applied.await?)
    }

    async fn resume_game(&self, request: Request<ResumeGameRequest>) -> Reply<ResumeGameResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = Ok(Ruling::Resume);
        let applied = self.rule(&call, &request.game_id, request.request_id, ruling);
        changed!(ResumeGameResponse, applied.await?)
    }

    async fn adjust_clock(
        &self,
        request: Request<AdjustClockRequest>,
    ) -> Reply<AdjustClockResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_adjustment(request.seat, request.change);
        let applied = self.rule(&call, &request.game_id, request.request_id, ruling);
        changed!(AdjustClockResponse, applied.await?)
    }

    async fn replace_seat(
        &self,
        request: Request<ReplaceSeatRequest>,
    ) -> Reply<ReplaceSeatResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_replacement(request.seat, request.occupant);
        let applied = self.rule(&call, &request.game_id, request.request_id, ruling);
        changed!(ReplaceSeatResponse, applied.await?)
    }

    async fn adjudicate(&self, request: Request<AdjudicateRequest>) -> Reply<AdjudicateResponse> {
        let (call, request) = self.admit(request, Right::Arbitrate)?;
        let ruling = api::parse_adjudication(request.verdict);
        let applied = self.rule(&call, &request.game_id, request.request_id, ruling);
        changed!(AdjudicateResponse, applied.await?)
    }
}
