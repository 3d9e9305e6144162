use humantime::format_duration;
use tonic::{Request, Response, Status};

use super::audit::AuditLine;
use super::auth::Right;
use super::games::changed;
use super::generated::arbiter_service_server::ArbiterService;
use super::service::{Admitted, Reply, Service, field, parse_game_id};
use crate::codec::api;
use crate::runtime::{Applied, Call};
use crate::table::{Adjustment, Occupant, RequestId, Ruling};
use crate::v1::*;
use crate::vocabulary::api::Parsed;

pub(super) enum Intervention {
    Abort,
    Rule(Ruling),
}

impl Service {
    pub(super) async fn intervene(
        &self,
        call: &Admitted<'_>,
        game_id: &str,
        request_id: String,
        intervention: Parsed<Intervention>,
    ) -> Result<Applied, Status> {
        let id = parse_game_id(game_id)?;
        let request = field("request_id", RequestId::optional(request_id))?;
        let (change, (action, detail)) = match intervention? {
            Intervention::Abort => (Call::Abort, ("AbortGame", None)),
            Intervention::Rule(ruling) => (Call::Rule(ruling.clone()), describe(&ruling)),
        };
        let mut audit = AuditLine::new(&call.caller, action, Some(&id));
        if let Some(detail) = detail {
            audit.detail(detail);
        }
        match self.runtime.games.act(&id, change, request).await {
            Ok(applied) if applied.replayed => {
                audit.conclude_as_repeat();
                Ok(applied)
            }
            other => audit.conclude(other),
        }
    }

    async fn rule(
        &self,
        call: &Admitted<'_>,
        game_id: &str,
        request_id: String,
        ruling: Parsed<Ruling>,
    ) -> Result<Applied, Status> {
        let intervention = ruling.map(Intervention::Rule);
        self.intervene(call, game_id, request_id, intervention)
            .await
    }
}

/// The action and the detail of an audit line.
fn describe(ruling: &Ruling) -> (&'static str, Option<String>) {
    let (action, detail) = match ruling {
        Ruling::Resume => return ("ResumeGame", None),
        Ruling::Pause { limit } => ("PauseGame", format!("for {}", format_duration(*limit))),
        Ruling::AdjustClock { seat, change } => {
            let change = match *change {
                Adjustment::More(time) => format!("gains {}", format_duration(time)),
                Adjustment::Less(time) => format!("loses {}", format_duration(time)),
            };
            ("AdjustClock", format!("seat {seat} {change}"))
        }
        Ruling::ReplaceSeat { seat, occupant } => {
            let newcomer = match occupant {
                Occupant::Player(_) => "a player",
                Occupant::Bot(_) => "a bot",
            };
            ("ReplaceSeat", format!("seat {seat} goes to {newcomer}"))
        }
        Ruling::Adjudicate(verdict) => ("Adjudicate", verdict.name().into()),
    };
    (action, Some(detail))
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
