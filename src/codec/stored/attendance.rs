use std::time::Duration;

use prost::Message;

use super::seats::micros;
use super::state::SEATS;
use crate::table::{Attendance, LeaseId, NotificationKey, Person, Reason, Time, Whereabouts};
use crate::vocabulary::stored::{Codes, Read, decode, ensure, need, record};

const REASONS: Codes<Reason> = Codes {
    first: 1,
    values: &Reason::ALL,
    what: "reason",
};

pub(crate) fn write_attendance(attendance: &Attendance) -> Vec<u8> {
    let person = |person: &Whereabouts| record::Whereabouts {
        hosts: person.leases.iter().map(|lease| lease.0).collect(),
        time_to_notice: micros(person.time_to_notice),
        present_until: person.present_until.0,
        seen_version: person.seen_version,
        extended_deadline: person.extended_deadline.0,
    };
    let key = |key: &NotificationKey| record::NewsKey {
        seat: key.seat.into(),
        reason: REASONS.write(key.reason),
        version: key.version,
    };
    let record = record::Attendance {
        revision: attendance.revision,
        time: attendance.time.0,
        last_return: attendance.last_return.0,
        extended_deadline: attendance.extended_deadline.0,
        people: attendance.people.iter().map(person).collect(),
        posted: attendance.posted.iter().map(key).collect(),
    };
    record.encode_to_vec()
}

/// A game has no record until its attendance first changes, which no bytes stand for.
pub(crate) fn read_attendance(bytes: &[u8]) -> Read<Attendance> {
    if bytes.is_empty() {
        return Ok(Attendance::default());
    }
    let record: record::Attendance = decode(bytes, "attendance record")?;
    let person = |person: record::Whereabouts| Whereabouts {
        leases: person.hosts.into_iter().map(LeaseId).collect(),
        time_to_notice: Duration::from_micros(person.time_to_notice),
        present_until: Time(person.present_until),
        seen_version: person.seen_version,
        extended_deadline: Time(person.extended_deadline),
    };
    let key = |key: record::NewsKey| {
        Ok(NotificationKey {
            seat: need(SEATS.read(key.seat)?, "seat")?,
            reason: REASONS.read(key.reason)?,
            version: key.version,
        })
    };
    ensure(record.people.len() <= Person::COUNT, "attendance")?;
    Ok(Attendance {
        revision: record.revision,
        time: Time(record.time),
        last_return: Time(record.last_return),
        extended_deadline: Time(record.extended_deadline),
        people: record.people.into_iter().map(person).collect(),
        posted: record.posted.into_iter().map(key).collect::<Read<_>>()?,
    })
}
