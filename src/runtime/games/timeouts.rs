//! The job of a deadline: acting for a player whose time has run out, or ending a pause.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::Games;
use crate::runtime::Failure;
use crate::runtime::jobs::{Assignment, Handler, Policy};
use crate::table::{Event, EventKind};

pub(in crate::runtime) struct Timeouts(pub Arc<Games>);

#[async_trait]
impl Handler for Timeouts {
    fn policy(&self) -> Policy {
        Policy {
            // Short, so that a timeout comes within a second even if the replica that claimed it dies.
            lease: Duration::from_millis(500),
            ..Policy::FOR_PLAY
        }
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(game) = self.0.load_if_due(assignment).await? else {
            return Ok(());
        };
        let Some(outages) = assignment.outages(game.now) else {
            return Ok(());
        };
        let (_, deadline) = game.next_job();
        let applied = self.0.time_out(game, outages).await?;
        let is_timeout =
            |event: &Event| matches!(event.kind, EventKind::Board(_) | EventKind::Ended(_));
        if applied.is_some_and(|applied| applied.events.iter().any(is_timeout)) {
            let lateness = assignment.shared.store.now().since(deadline);
            assignment.shared.metrics.timeout(lateness);
        }
        Ok(())
    }
}
