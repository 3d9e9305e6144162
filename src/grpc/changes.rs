//! What the services that change games share.

use humantime::format_duration;
use tonic::Status;

use super::audit::AuditLine;
use super::auth::Caller;
use super::service::{Service, field, parse_game_id};
use crate::runtime::{Applied, Call};
use crate::table::{Adjustment, Occupant, RequestId, Ruling};
use crate::vocabulary::api::Parsed;

/// The responses of all calls that change a game have the same fields.
macro_rules! changed {
    ($response:ident, $applied:expr) => {{
        let Applied {
            snapshot,
            events,
            replayed,
        } = $applied;
        let state = Some(api::state(&snapshot.game, &snapshot.state));
        let events = api::events(snapshot.lineup(), &events);
        Ok(Response::new($response {
            state,
            events,
            replayed,
        }))
    }};
}
pub(super) use changed;

/// A change that no player makes, and that is audited.
pub(super) enum Intervention {
    Abort,
    Rule(Ruling),
}

impl Service {
    pub(super) async fn intervene(
        &self,
        caller: &Caller,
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
        let mut audit = AuditLine::new(caller, action, Some(&id));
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
