//! Maintenance and the trail.

use std::time::Duration;

use super::time::FORTNIGHT;
use super::{parse_duration, timestamp};
use crate::table::{Maintenance, Parting, Time, TooLate, Trail, TrailEntry, TrailKind};
use crate::v1::{self, ErrorReason};
use crate::vocabulary::api::{InvalidField, Parsed};

pub(crate) fn maintenance(Maintenance { until }: Maintenance) -> v1::Maintenance {
    v1::Maintenance {
        until: timestamp(until).filter(|_| until < Time::NEVER),
    }
}

/// `None` turns maintenance off, and [`Duration::MAX`] has no limit.
pub(crate) fn parse_maintenance(request: v1::SetMaintenanceRequest) -> Parsed<Option<Duration>> {
    match (request.on, request.limit) {
        (false, None) => Ok(None),
        (false, Some(_)) => Err(InvalidField::new("limit", "needs on")),
        (true, None) => Ok(Some(Duration::MAX)),
        (true, Some(limit)) => {
            parse_duration("limit", limit, Duration::from_secs(1)..=FORTNIGHT).map(Some)
        }
    }
}

pub(crate) fn trail(trail: Trail) -> v1::GetTrailResponse {
    v1::GetTrailResponse {
        entries: trail.entries.into_iter().map(trail_entry).collect(),
        is_partial: trail.is_partial,
    }
}

fn trail_entry(entry: TrailEntry) -> v1::TrailEntry {
    let kind = match entry.kind {
        TrailKind::Arrived => v1::TrailKind::Arrived,
        TrailKind::Left(Parting::Closed) => v1::TrailKind::Closed,
        TrailKind::Left(Parting::FellSilent) => v1::TrailKind::FellSilent,
        TrailKind::Left(Parting::CutOff) => v1::TrailKind::CutOff,
        TrailKind::Refused(_) => v1::TrailKind::Refused,
        TrailKind::ActedFor => v1::TrailKind::ActedFor,
    };
    let reason = match entry.kind {
        TrailKind::Refused(TooLate::VersionMismatch) => ErrorReason::VersionMismatch,
        TrailKind::Refused(TooLate::NotYourTurn) => ErrorReason::NotYourTurn,
        TrailKind::Refused(TooLate::GameOver) => ErrorReason::GameOver,
        _ => ErrorReason::Unspecified,
    };
    v1::TrailEntry {
        time: timestamp(entry.time),
        seat: entry.seat.into(),
        kind: kind.into(),
        reason: reason.into(),
    }
}
