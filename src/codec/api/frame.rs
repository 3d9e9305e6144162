use bytes::Bytes;
use prost::Message;

use super::{event, events, game, maintenance, presence, state, timestamp};
use crate::table::{Absence, Event, Head, Lineup, Maintenance, Signal, Time};
use crate::v1;

/// An encoded `WatchGameResponse`, which any number of streams can send.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub bytes: Bytes,
    /// What it brings a stream up to, if it has events or a state.
    pub head: Option<Head>,
}

/// A `PlayGameResponse`, whose update is a [`Frame`].
#[derive(Clone, Message)]
pub(crate) struct PlayFrame {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub update: Option<Bytes>,
    #[prost(message, optional, tag = "2")]
    pub answer: Option<v1::Answer>,
}

impl Frame {
    pub const MOST_EVENTS: u32 = 256;

    /// It has the state too, unless `log` stops short of that.
    pub fn new(of: Lineup, is_first: bool, log: &[Event], now: Time) -> Frame {
        let head = log.last().map_or(of.state.head, Event::head);
        let reaches_state = head.version == of.state.head.version;
        let message = v1::WatchGameResponse {
            game: is_first.then(|| game(of.game)),
            events: events(of, log),
            state: reaches_state.then(|| state(of.game, of.state)),
            server_time: timestamp(now),
            ..Default::default()
        };
        let bytes = message.encode_to_vec().into();
        Frame {
            bytes,
            head: Some(head),
        }
    }

    /// Only the time.
    pub fn bare(now: Time) -> Frame {
        Frame::of_signals(&[], now)
    }

    pub fn of_signals(signals: &[Signal], now: Time) -> Frame {
        let message_of = |signal: &Signal| v1::Signal {
            seat: signal.seat.into(),
            code: signal.code.get().into(),
        };
        let message = v1::WatchGameResponse {
            server_time: timestamp(now),
            signals: signals.iter().map(message_of).collect(),
            ..Default::default()
        };
        let bytes = message.encode_to_vec().into();
        Frame { bytes, head: None }
    }

    pub fn with_presence(&self, absences: &[Absence]) -> Frame {
        self.with(v1::WatchGameResponse::default().with_presence(presence(absences)))
    }

    pub fn with_maintenance(&self, current: Maintenance) -> Frame {
        self.with(v1::WatchGameResponse::default().with_maintenance(maintenance(current)))
    }

    /// Encoded messages merge when they are joined.
    fn with(&self, addition: v1::WatchGameResponse) -> Frame {
        Frame {
            bytes: [&self.bytes[..], &addition.encode_to_vec()].concat().into(),
            head: self.head,
        }
    }

    /// Its encoded `GameState`, without a copy.
    pub fn state(&self) -> Bytes {
        self.parts().state
    }

    fn parts(&self) -> Parts {
        Parts::decode(self.bytes.clone()).expect("a frame that this process encoded")
    }
}

#[derive(Message)]
struct Parts {
    #[prost(bytes = "bytes", repeated, tag = "2")]
    events: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "3")]
    state: Bytes,
}

/// The response of any call that changes a game, since they all have these fields.
#[derive(Clone, Message)]
pub(crate) struct ChangeReply {
    #[prost(bytes = "bytes", tag = "1")]
    state: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    events: Vec<Bytes>,
    #[prost(bool, tag = "3")]
    replayed: bool,
}

impl ChangeReply {
    pub fn new(of: Lineup, log: &[Event], replayed: bool) -> ChangeReply {
        let encoded = |each| event(of, each).encode_to_vec().into();
        ChangeReply {
            state: state(of.game, of.state).encode_to_vec().into(),
            events: log.iter().map(encoded).collect(),
            replayed,
        }
    }

    /// For a change that has just been made, from the frame of its commit.
    pub fn sharing(frame: &Frame) -> ChangeReply {
        let Parts { events, state } = frame.parts();
        ChangeReply {
            state,
            events,
            replayed: false,
        }
    }
}
