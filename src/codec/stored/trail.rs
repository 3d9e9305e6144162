//! A trail is its entries in a row. Each is a seat, a kind and a time in 8 bytes, so that a store can
//! drop a seat's oldest without decoding any.

use crate::table::{Parting, TRAIL_ENTRIES_A_SEAT, Time, TooLate, Trail, TrailEntry, TrailKind};
use crate::vocabulary::stored::{Codes, Read, ensure};

pub(crate) const TRAIL_ENTRY_BYTES: usize = 10;
/// The one more than is shown tells that some were dropped.
pub(crate) const TRAIL_ENTRIES_KEPT: usize = TRAIL_ENTRIES_A_SEAT + 1;

type Entry = [u8; TRAIL_ENTRY_BYTES];

const KINDS: Codes<TrailKind> = Codes {
    first: 1,
    values: &[
        TrailKind::Arrived,
        TrailKind::Left(Parting::Closed),
        TrailKind::Left(Parting::FellSilent),
        TrailKind::Left(Parting::CutOff),
        TrailKind::Refused(TooLate::VersionMismatch),
        TrailKind::Refused(TooLate::NotYourTurn),
        TrailKind::Refused(TooLate::GameOver),
        TrailKind::ActedFor,
    ],
    what: "trail",
};

pub(crate) fn write_trail(entries: &[TrailEntry]) -> Vec<u8> {
    let write = |entry: &TrailEntry| {
        let kind = KINDS.write(entry.kind) as u8;
        [entry.seat, kind]
            .into_iter()
            .chain(entry.time.0.to_be_bytes())
    };
    entries.iter().flat_map(write).collect()
}

/// It leaves out any kind that a later build has added.
pub(crate) fn read_trail(bytes: &[u8]) -> Read<Trail> {
    ensure(bytes.len().is_multiple_of(TRAIL_ENTRY_BYTES), "trail")?;
    let shown = latest_of_each_seat(bytes, TRAIL_ENTRIES_A_SEAT);
    let read = |&[seat, kind, time @ ..]: &Entry| {
        Some(TrailEntry {
            time: Time(u64::from_be_bytes(time)),
            seat,
            kind: KINDS.read(kind.into()).ok()?,
        })
    };
    Ok(Trail {
        entries: shown.as_chunks().0.iter().filter_map(read).collect(),
        is_partial: shown.len() < bytes.len(),
    })
}

pub(crate) fn latest_of_each_seat(trail: &[u8], most: usize) -> Vec<u8> {
    let (mut counts, mut kept) = ([0; 256], Vec::<Entry>::new());
    for entry in trail.as_chunks::<TRAIL_ENTRY_BYTES>().0.iter().rev() {
        let count = &mut counts[usize::from(entry[0])];
        *count += 1;
        if *count <= most {
            kept.push(*entry);
        }
    }
    kept.into_iter().rev().flatten().collect()
}
