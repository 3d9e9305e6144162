//! The jobs that a write queues, in the same step as its change to the game.

use crate::runtime::Snapshot;
use crate::store::QueueChange::{Add, AddNoLaterThan, BringForward, Remove};
use crate::store::{JobKind, LEASE, Listing, QueueChange, QueueEdit};
use crate::table::{Attendance, Event, EventKind, Time};

/// `index_check` is when to look for the listing's entries, if they may be missing.
pub(super) fn for_create(
    created: &Snapshot,
    listing: &Listing,
    index_check: Option<Time>,
) -> Vec<QueueEdit> {
    let (id, (queue, due)) = (&created.game.id, created.next_job());
    let mut edits = vec![
        queue.edit(id, Add(due)),
        JobKind::Unlisting.queue().edit(listing, Remove),
    ];
    let first_check = Attendance::default().next_check(created.lineup(), created.now);
    edits.extend(first_check.map(|due| created.checks_queue().edit(id, Add(due))));
    edits.extend(index_check.map(|due| JobKind::Indexing.queue().edit(listing, Add(due))));
    edits
}

pub(super) fn for_commit(before: &Snapshot, after: &Snapshot, events: &[Event]) -> Vec<QueueEdit> {
    let (id, (queue, due), (old_queue, _)) = (&after.game.id, after.next_job(), before.next_job());
    let mut edits = vec![queue.edit(id, Add(due))];
    if old_queue != queue {
        edits.push(old_queue.edit(id, Remove));
    }
    if after.game.tracks_presence() {
        let check = presence_check(before, after, events);
        edits.extend(check.map(|change| after.checks_queue().edit(id, change)));
        if before.checks_queue() != after.checks_queue() {
            edits.push(before.checks_queue().edit(id, Remove));
        }
    }
    if after.has_newcomer_since(before) {
        // This replica adds the newcomer's entries at once. The job is in case it dies.
        let indexing = JobKind::Indexing.queue();
        edits.push(indexing.edit(&before.listing(), Remove));
        edits.push(indexing.edit(&after.listing(), Add(after.now + LEASE)));
    }
    edits
}

/// A game has a check only while a player is away, so most commits just bring forward any that it has.
fn presence_check(before: &Snapshot, after: &Snapshot, events: &[Event]) -> Option<QueueChange> {
    let changes_who_is_awaited = |event: &Event| {
        matches!(
            event.kind,
            EventKind::SeatChanged { .. } | EventKind::Resumed
        )
    };
    let changes_queue = before.checks_queue() != after.checks_queue();
    if changes_queue || events.iter().any(changes_who_is_awaited) {
        Some(AddNoLaterThan(after.now))
    } else if after.state.has_ended() {
        Some(BringForward(after.now))
    } else {
        after.lineup().soonest_check(after.now).map(BringForward)
    }
}
