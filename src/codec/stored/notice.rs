use std::num::NonZeroU16;

use prost::Message;

use super::formats::check_format;
use super::{Storage, read_attendance, read_event, read_state};
use crate::table::{Attendance, Change, Game, Head, Signal, State, Tag};
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Read, decode, narrow, need, record};

/// What a game's channel carries.
#[derive(Debug)]
pub(crate) enum Heard {
    Commit(Notice),
    Attendance(Box<Attendance>),
    Signal(Signal),
}

impl Heard {
    pub fn write_attendance(record: &[u8]) -> Vec<u8> {
        let notice = record::Notice {
            attendance: record.to_vec(),
            ..Default::default()
        };
        notice.encode_to_vec()
    }

    pub fn write_signal(Signal { seat, code }: Signal) -> Vec<u8> {
        let (seat, code) = (seat.into(), code.get().into());
        let notice = record::Notice {
            signal: Some(record::Signal { seat, code }),
            ..Default::default()
        };
        notice.encode_to_vec()
    }

    pub fn read(bytes: &[u8]) -> Read<Heard> {
        let record: record::Notice = decode(bytes, "notice")?;
        if let Some(record::Signal { seat, code }) = record.signal {
            let code = u16::try_from(code).ok().and_then(NonZeroU16::new);
            let (seat, code) = (narrow(seat, "seat")?, need(code, "signal")?);
            return Ok(Heard::Signal(Signal { seat, code }));
        }
        if record.attendance.is_empty() {
            return Notice::from_record(record).map(Heard::Commit);
        }
        let attendance = read_attendance(&record.attendance)?;
        Ok(Heard::Attendance(attendance.into()))
    }
}

/// One commit, as its watchers' replicas hear of it.
#[derive(Debug)]
pub(crate) struct Notice {
    pub after: Head,
    pub head: Head,
    record: record::Notice,
}

impl Notice {
    pub fn write(
        format: Format,
        after: Head,
        tag: Tag,
        state: &[u8],
        events: &[Vec<u8>],
    ) -> Vec<u8> {
        let notice = record::Notice {
            format: format.0,
            after_version: after.version,
            after_tag: after.tag.get(),
            tag: tag.get(),
            state: state.to_vec(),
            events: events.to_vec(),
            ..Default::default()
        };
        notice.encode_to_vec()
    }

    fn from_record(record: record::Notice) -> Read<Notice> {
        check_format(Format(record.format))?;
        let count = u32::try_from(record.events.len())
            .ok()
            .filter(|&count| count > 0);
        let version = need(
            count.and_then(|count| record.after_version.checked_add(count)),
            "version",
        )?;
        Ok(Notice {
            after: Head {
                version: record.after_version,
                tag: need(Tag::new(record.after_tag), "tag")?,
            },
            head: Head {
                version,
                tag: need(Tag::new(record.tag), "tag")?,
            },
            record,
        })
    }

    /// How the game is stored after this commit, which left it in `state`.
    pub fn storage(&self, earlier: &Storage, state: &State) -> Storage {
        earlier.with_state(Format(self.record.format), &self.record.state, state)
    }

    pub fn change(&self, game: &Game) -> Read<Change> {
        let versions = self.after.version + 1..=self.head.version;
        let events = self.record.events.iter().zip(versions);
        Ok(Change {
            state: read_state(&self.record.state, game, self.head)?,
            events: events
                .map(|(bytes, version)| {
                    read_event(
                        bytes,
                        game.kind(),
                        Head {
                            version,
                            ..self.head
                        },
                    )
                })
                .collect::<Read<_>>()?,
        })
    }
}
