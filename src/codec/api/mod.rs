//! The API's messages. Functions named for a message build it; `parse_` ones check a caller's.

mod action;
mod analysis;
mod event;
mod frame;
mod game;
mod json;
mod list_frame;
mod notification;
mod opening;
mod operator;
mod presence;
mod reflection;
mod ruling;
mod seats;
mod state;
mod terms;
mod time;

pub(crate) use action::{parse_entropy, parse_move, parse_signal_code, parse_think_time};
pub(crate) use analysis::{reviewed_move, scored_move, seat_review};
pub(crate) use event::{event, events};
pub(crate) use frame::{ChangeReply, Frame, PlayFrame};
pub(crate) use game::game;
pub(crate) use json::{from_json, request_from_json, to_json};
pub(crate) use list_frame::{EncodedGame, ListFrame};
pub(crate) use notification::notification;
pub(crate) use opening::{Subject, parse_subject};
pub(crate) use operator::{maintenance, parse_maintenance, trail};
pub(crate) use presence::presence;
pub(crate) use reflection::DESCRIPTORS;
pub(crate) use ruling::{
    annulment, parse_adjudication, parse_adjustment, parse_change, parse_note, parse_pause,
    parse_replacement,
};
pub(crate) use seats::seat_state;
pub(crate) use state::{outcome, past_state, state};
pub(crate) use terms::{parse_group, parse_terms};
pub(crate) use time::{DAY, duration, parse_duration, parse_time, timestamp};
