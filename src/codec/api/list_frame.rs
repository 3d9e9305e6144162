//! `FollowGamesResponse`, made of parts that are encoded already, so that a move is encoded once for
//! all of its watchers and followers.

use bytes::Bytes;
use prost::Message;

use super::{game, state};
use crate::table::{Game, State};

#[derive(Clone, Message)]
pub(crate) struct ListFrame {
    #[prost(message, repeated, tag = "1")]
    pub games: Vec<EncodedGame>,
    #[prost(bool, tag = "2")]
    pub caught_up: bool,
    #[prost(message, optional, tag = "3")]
    pub server_time: Option<prost_types::Timestamp>,
}

impl ListFrame {
    pub const MOST_GAMES: usize = 100;
    /// Small, since a stream that is not being read holds two messages.
    const FULL_BYTES: usize = 4096;

    /// As many of the games as fit, and at least one. It takes no others from the iterator.
    pub fn fill(mut games: impl Iterator<Item = EncodedGame>) -> Vec<EncodedGame> {
        let (mut taken, mut bytes) = (Vec::new(), 0);
        while taken.len() < ListFrame::MOST_GAMES
            && bytes < ListFrame::FULL_BYTES
            && let Some(game) = games.next()
        {
            bytes += game.encoded_len();
            taken.push(game);
        }
        taken
    }
}

/// A `ListedGame`.
#[derive(Clone, Message)]
pub(crate) struct EncodedGame {
    #[prost(bytes = "bytes", tag = "1")]
    pub game: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub state: Bytes,
}

impl EncodedGame {
    pub fn new(of: &Game, at: &State) -> EncodedGame {
        EncodedGame {
            game: game(of).encode_to_vec().into(),
            state: state(of, at).encode_to_vec().into(),
        }
    }
}
