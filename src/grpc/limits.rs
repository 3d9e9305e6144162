//! What one replica lets its callers use. Past a limit the refusal is immediate.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

use super::error::Error;
use super::peer::Peer;
use super::player_limits::{PlayerLimits, Quota};
use crate::room::{Room, Taken};
use crate::runtime::Overload;
use crate::table::PlayerId;

const CALLS_IN_FLIGHT_A_PLAYER: usize = 128;
/// Four streams of the longest list.
const FOLLOWED_GAMES_A_PLAYER: usize = 20_000;
/// Of all players' answers.
const MOST_UNREAD_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub request_bytes: usize,
    pub calls_in_flight: usize,
    pub calls_per_player: NonZeroU32,
    pub streams: usize,
    pub streams_per_connection: usize,
    pub streams_per_player: usize,
    pub followed_games: usize,
}

/// What a call or a stream is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A game may depend on it, so to refuse it is an outage.
    Play,
    /// It is refused while there is still room for play.
    Reading,
}

pub(super) struct Limiter {
    pub limits: Limits,
    calls: Arc<Room>,
    streams: Arc<Room>,
    unread_bytes: Arc<Room>,
    players: Mutex<HashMap<PlayerId, Arc<PlayerLimits>>>,
    open_streams: Gauge,
    overload: Arc<Overload>,
}

impl Limiter {
    pub fn new(limits: Limits, open_streams: Gauge, overload: Arc<Overload>) -> Limiter {
        Limiter {
            calls: Room::new(limits.calls_in_flight),
            streams: Room::new(limits.streams),
            unread_bytes: Room::new(MOST_UNREAD_BYTES),
            players: Mutex::default(),
            limits,
            open_streams,
            overload,
        }
    }

    pub fn of_player(&self, player: &PlayerId) -> Arc<PlayerLimits> {
        let mut players = self.players.lock();
        if let Some(known) = players.get(player) {
            return known.clone();
        }
        if players.len() == players.capacity() {
            players.retain(|_, limits| Arc::strong_count(limits) > 1 || !limits.are_unused());
            // So that it is cleared out again only after as many more players.
            let kept = players.len();
            players.reserve(kept);
        }
        let limits = Arc::new(PlayerLimits::new(self.quota(), self.unread_bytes.clone()));
        players.insert(player.clone(), limits.clone());
        limits
    }

    /// It is a part of each limit of the replica's, however low those are set.
    fn quota(&self) -> Quota {
        let limits = &self.limits;
        Quota {
            calls_a_second: limits.calls_per_player,
            calls_in_flight: CALLS_IN_FLIGHT_A_PLAYER.min(limits.calls_in_flight.div_ceil(4)),
            streams: limits.streams_per_player.min(limits.streams.div_ceil(2)),
            followed_games: FOLLOWED_GAMES_A_PLAYER.min(limits.followed_games.div_ceil(2)),
        }
    }

    fn take(&self, room: &Arc<Room>, purpose: Purpose, what: &'static str) -> Result<Taken, Error> {
        let taken = room.take(1);
        if taken.is_none() && purpose == Purpose::Play {
            self.overload.note(what);
        }
        let fits = purpose == Purpose::Play || !room.is_crowded();
        taken.filter(|_| fits).ok_or_else(|| Error::too_many(what))
    }

    pub fn start_call(&self, purpose: Purpose) -> Result<Taken, Error> {
        self.take(&self.calls, purpose, "calls in flight on this replica")
    }

    pub fn open_stream(
        &self,
        peer: &Peer,
        player: Option<&PlayerLimits>,
        purpose: Purpose,
    ) -> Result<StreamPermit, Error> {
        let take = |room: &Arc<Room>, what| room.take(1).ok_or_else(|| Error::too_many(what));
        let of_player = player.map(|player| take(&player.streams, "streams for this player"));
        let _taken = (
            of_player.transpose()?,
            take(&peer.streams, "streams on this connection")?,
            self.take(&self.streams, purpose, "streams on this replica")?,
        );
        self.open_streams.inc();
        let open_streams = self.open_streams.clone();
        Ok(StreamPermit {
            open_streams,
            _taken,
        })
    }

    /// For a stream that was opened for play, and has turned out to be a spectator's.
    pub fn admit_spectator(&self, peer: &Peer) -> Result<(), Error> {
        if !self.streams.is_crowded() {
            return Ok(());
        }
        // Its connection would take a player's room too.
        peer.retire_unless_useful();
        Err(Error::too_many("spectators on this replica"))
    }
}

pub(super) struct StreamPermit {
    open_streams: Gauge,
    _taken: (Option<Taken>, Taken, Taken),
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        self.open_streams.dec();
    }
}
