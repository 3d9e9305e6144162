//! What the services that change games share.

use humantime::format_duration;
use tonic::{Response, Status};

use super::audit::AuditLine;
use super::auth::Caller;
use super::service::{Service, field};
use crate::codec::api::ChangeReply;
use crate::runtime::{Applied, Call};
use crate::table::{Adjustment, GameId, Occupant, RequestId, Ruling};
use crate::vocabulary::api::Parsed;

pub(super) fn reply(applied: Applied) -> Response<ChangeReply> {
    Response::new(match &applied.frame {
        Some(frame) => ChangeReply::sharing(frame),
        None => ChangeReply::new(applied.snapshot.lineup(), &applied.events, applied.replayed),
    })
}

/// A change that no player makes, and that is audited.
pub(super) enum Intervention {
    Abort,
    Rule(Ruling),
}

impl Service {
    pub(super) async fn intervene(
        &self,
        caller: &Caller,
        id: &GameId,
        request_id: String,
        intervention: Parsed<Intervention>,
    ) -> Result<Applied, Status> {
        let request = field("request_id", RequestId::optional(request_id))?;
        let (change, (action, detail)) = match intervention? {
            Intervention::Abort => (Call::Abort, ("AbortGame", None)),
            Intervention::Rule(ruling) => (Call::Rule(ruling.clone()), describe(&ruling)),
        };
        let mut audit = AuditLine::new(caller, action, Some(id));
        if let Some(detail) = detail {
            audit.detail(detail);
        }
        audit.conclude_change(self.runtime.games.act(id, change, request).await)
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
