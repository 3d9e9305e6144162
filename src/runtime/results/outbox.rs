//! The job of a result: publishing it, and then retiring its game.

use async_trait::async_trait;

use crate::runtime::Failure;
use crate::runtime::jobs::{Assignment, Handler, Policy, Work};
use crate::store::{Ended, Scope};

pub(in crate::runtime) struct Outbox;

#[async_trait]
impl Handler for Outbox {
    fn policy(&self) -> Policy {
        Policy {
            most_running: 16_384,
            fails_together: true,
            delays_stop: true,
            shown_as: Some(Work::Result),
            ..Policy::USUAL
        }
    }

    /// The game leaves the outbox last, so a crash on the way repeats its result and loses nothing.
    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let found = match assignment.written_game.take() {
            None => assignment.load_if_next_job().await?,
            written => written,
        };
        let outcome = found.as_ref().and_then(|found| found.state.outcome());
        let Some((found, outcome)) = found.zip(outcome) else {
            return Ok(());
        };
        assignment.waiting_since = Some(outcome.end_time);
        let shared = &assignment.shared;
        let (store, id) = (&shared.store, &found.game.id);
        let ended = Ended {
            listing: &found.listing(),
            format: found.storage.format(),
            head: found.state.head,
        };
        // First, so that the archive does not wait for the results' shard.
        if shared.attachment.is_archiving() {
            store.hold(ended).await?;
        }
        store.confirm(id, ended.head, found.copies_needed()).await?;
        let result = found.storage.write_result(found.lineup(), &outcome, None);
        store.append_result(&result).await?;

        // Not worth repeating the result for: readers skip ended games, and expiry removes the entry.
        let _ = store.remove_entries(ended.listing, Scope::Running).await;
        if found.game.terms.notifications.is_some() {
            // The game's check would do this too, but a short retention can end before it comes.
            let _ = shared.attendances.post_notifications(id).await;
        }
        let expiry = store.now() + shared.settings.retention;
        Ok(store.retire(ended, expiry).await?)
    }
}
