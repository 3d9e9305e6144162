//! The records kept in the store. Reading one checks all that the table relies on, so that bad
//! bytes make one game unreadable and nothing panics.

mod annulment;
mod attendance;
mod event;
mod formats;
mod game;
mod log;
mod notice;
mod receipt;
mod result;
mod seats;
mod state;
mod storage;
mod trail;
mod unknown;

pub(crate) use annulment::{read_annulment, write_annulment};
pub(crate) use attendance::{read_attendance, write_attendance};
pub(crate) use event::{read_event, read_events, write_event};
pub(crate) use formats::known_formats;
pub(crate) use game::{read_game, write_game};
pub(crate) use log::{LogWriter, TaggedEvents, read_log};
pub(crate) use notice::{Heard, Notice};
pub(crate) use receipt::{Receipt, request_key};
pub(crate) use result::{GameResult, bytes_naming, read_result, rename_in_result};
pub(crate) use state::{read_state, write_state};
pub(crate) use storage::{Storage, read_records};
pub(crate) use trail::{
    TRAIL_ENTRIES_KEPT, TRAIL_ENTRY_BYTES, latest_of_each_seat, read_trail, write_trail,
};
