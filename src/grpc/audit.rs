//! One log line for each use of a power over others' games.

use std::fmt::Display;

use tonic::Status;

use super::auth::{Caller, Holder};
use super::error::Error;
use super::methods::code_name;
use crate::logs;
use crate::runtime::{Applied, Failure};
use crate::table::GameId;

/// It is written when it is dropped, since a call that is cancelled may still take effect.
pub(super) struct AuditLine<'a> {
    caller: &'a Caller,
    action: &'static str,
    game: Option<&'a GameId>,
    detail: Option<String>,
    outcome: &'static str,
}

impl<'a> AuditLine<'a> {
    pub fn new(caller: &'a Caller, action: &'static str, game: Option<&'a GameId>) -> Self {
        AuditLine {
            caller,
            action,
            game,
            detail: None,
            outcome: "UNKNOWN",
        }
    }

    /// It must name no player, since erasure does not reach logs.
    pub fn detail(&mut self, detail: impl Display) {
        self.detail = Some(detail.to_string());
    }

    pub fn conclude<T>(mut self, result: Result<T, impl Into<Error>>) -> Result<T, Status> {
        let result = result.map_err(|error| Status::from(error.into()));
        self.outcome = result
            .as_ref()
            .map_or_else(|status| code_name(status.code()), |_| "OK");
        result
    }

    pub fn conclude_change(mut self, result: Result<Applied, Failure>) -> Result<Applied, Status> {
        if result.as_ref().is_ok_and(|applied| applied.replayed) {
            self.outcome = "REPLAYED";
            return Ok(result?);
        }
        self.conclude(result)
    }
}

impl Drop for AuditLine<'_> {
    fn drop(&mut self) {
        let agent = match &self.caller.holder {
            Holder::Agent(agent) => Some(agent),
            Holder::Player(_) | Holder::Trusted => None,
        };
        tracing::info!(
            target: logs::AUDIT,
            action = self.action,
            who = agent.and_then(|agent| agent.subject.as_deref()).unwrap_or("unnamed"),
            issuer = agent.and_then(|agent| agent.issuer.as_deref()),
            game_id = self.game.map(GameId::as_str),
            detail = self.detail,
            outcome = self.outcome,
            "audit"
        );
    }
}
