//! The job of a presence check, in a game with a player away. This is where an absence costs a player
//! their seat or their game: `table/absence.rs` judges the attendance, and this acts on it.

use std::sync::Arc;

use async_trait::async_trait;

use crate::runtime::games::Games;
use crate::runtime::jobs::{Assignment, Handler, Policy};
use crate::runtime::{ATTEMPTS, Failure};
use crate::store::AttendanceWritten;

pub(in crate::runtime) struct PresenceChecks(pub Arc<Games>);

#[async_trait]
impl Handler for PresenceChecks {
    fn policy(&self) -> Policy {
        Policy::FOR_PLAY
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(id) = assignment.item().await? else {
            return Ok(());
        };
        let (games, attendances) = (&self.0, &assignment.shared.attendances);
        for _ in 0..ATTEMPTS {
            let attended = attendances.load(&id).await?;
            let Some(outages) = assignment.outages(attended.snapshot.now) else {
                break;
            };
            let game = &attended.snapshot;
            if games.set_clock_back(game).await? {
                continue;
            }
            let mut attendance = attended.attendance_to_edit();
            attendance.excuse(game.lineup(), outages, game.now);
            let is_done = if let Some(seat) = attendance.returned_seat(game.lineup()) {
                games.hand_back(game, seat, Some(attended.record)).await?
            } else if let Some(leaving) = attendance.overdue(game.lineup(), game.now) {
                if game.lineup().is_waiting_for_move(game.now) {
                    // The job comes again when its lease ends.
                    break;
                }
                games.leave(game, leaving, attended.record, outages).await?
            } else {
                let saved = attendances.save(&attended, &mut attendance, None, &[]);
                saved.await? == AttendanceWritten::Done
            };
            if is_done {
                break;
            }
        }
        Ok(())
    }
}
