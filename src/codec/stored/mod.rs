//! The records kept in the store. Reading one checks all that the table relies on, so that bad
//! bytes make one game unreadable and nothing panics.

mod event;
mod fields;
mod game;
mod kos;
mod mangala;
mod notice;
mod receipt;
mod state;
#[cfg(test)]
mod tests;

#[allow(clippy::all, reason = "generated code")]
mod record {
    include!(concat!(env!("OUT_DIR"), "/meydan.stored.rs"));
}

pub(crate) use event::{read_event, write_event};
pub(crate) use fields::{FORMAT, Unreadable, check_format};
pub(crate) use game::{read_game, read_result, write_game, write_result};
pub(crate) use notice::Notice;
pub(crate) use receipt::{Receipt, request_key};
pub(crate) use state::{read_state, write_state};
