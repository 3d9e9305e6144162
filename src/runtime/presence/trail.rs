//! What a change of a game's attendance adds to its trail.

use super::open_streams::PendingWrite;
use crate::runtime::Snapshot;
use crate::table::{Attendance, Parting, TrailEntry, TrailKind};

/// `own` is the write of this replica's streams, if it is that and not the end of another's lease.
pub(super) fn comings_and_goings(
    game: &Snapshot,
    [before, after]: [&Attendance; 2],
    own: Option<&PendingWrite>,
) -> Vec<TrailEntry> {
    let (lineup, time) = (game.lineup(), game.now);
    let mut entries = Vec::new();
    for seat in lineup.players_seats().filter(|_| !lineup.state.has_ended()) {
        let person = lineup.person_in(seat);
        let (had_stream, has_stream) = (before.has_stream(person), after.has_stream(person));
        let mut note = |kind| entries.push(TrailEntry { time, seat, kind });
        // A phone that comes back before its dead stream has been noticed shows only by its new one.
        let has_new_stream = own.is_some_and(|write| write.arriving.contains(&person));
        if has_new_stream || (has_stream && !had_stream) {
            note(TrailKind::Arrived);
        }
        if (had_stream || has_new_stream) && !has_stream {
            let parting = own.and_then(|write| write.streams.parting_of(person));
            note(TrailKind::Left(parting.unwrap_or(Parting::CutOff)));
        }
    }
    entries
}
