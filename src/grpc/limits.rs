//! What one replica lets its callers use. Past a limit the refusal is immediate: nothing queues.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use quick_cache::sync::Cache;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::error::Error;
use crate::runtime::Overload;
use crate::table::PlayerId;

/// A player may use this many seconds' worth of calls at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// Far fewer than fill a replica, which would stop every clock.
const CALLS_IN_FLIGHT_A_PLAYER: usize = 128;
/// Health and reflection streams on one connection.
const TOKENLESS_STREAMS: usize = 16;
const RECENT_SUCCESS: Duration = Duration::from_secs(1);
const PLAYERS_RATED: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub request_bytes: usize,
    pub calls_in_flight: usize,
    pub calls_per_player: NonZeroU32,
    pub streams: usize,
    pub streams_per_connection: usize,
    pub streams_per_player: usize,
}

/// One client connection.
pub(crate) struct Peer {
    streams: Arc<Semaphore>,
    tokenless_streams: Arc<Semaphore>,
    /// It is past the limit on connections, and is open only to be told so.
    pub(super) is_surplus: bool,
    /// Has the client make its next calls on a new connection.
    pub(super) closing: CancellationToken,
    /// Ends its streams, because it is too old or the replica is stopping.
    pub(super) ending: CancellationToken,
    last_success: Mutex<Instant>,
}

impl Peer {
    pub fn new(
        limits: &Limits,
        is_surplus: bool,
        closing: CancellationToken,
        ending: CancellationToken,
    ) -> Peer {
        let [streams, tokenless_streams] = [limits.streams_per_connection, TOKENLESS_STREAMS]
            .map(Semaphore::new)
            .map(Arc::new);
        Peer {
            streams,
            tokenless_streams,
            is_surplus,
            closing,
            ending,
            last_success: Mutex::new(Instant::now()),
        }
    }

    pub(super) fn note_success(&self) {
        *self.last_success.lock() = Instant::now();
    }

    /// For a player who cannot be served here, and would retry on this connection for ever. A proxy's
    /// connection stays while it serves others, as when only one shard is away.
    pub(super) fn retire_unless_useful(&self) {
        if self.last_success.lock().elapsed() >= RECENT_SUCCESS {
            self.closing.cancel();
        }
    }

    pub(super) fn open_tokenless_stream(&self) -> Result<OwnedSemaphorePermit, Error> {
        let permit = self.tokenless_streams.clone().try_acquire_owned();
        permit.map_err(|_| Error::too_many("health and reflection streams on this connection"))
    }
}

struct PlayerCalls {
    rate: DefaultDirectRateLimiter,
    in_flight: Arc<Semaphore>,
}

pub(super) struct Limiter {
    pub limits: Limits,
    calls: Semaphore,
    player_calls: Cache<PlayerId, Arc<PlayerCalls>>,
    streams: Arc<Semaphore>,
    player_streams: Mutex<HashMap<PlayerId, usize>>,
    open_streams: Gauge,
    overload: Arc<Overload>,
}

impl Limiter {
    pub fn new(limits: Limits, open_streams: Gauge, overload: Arc<Overload>) -> Limiter {
        Limiter {
            calls: Semaphore::new(limits.calls_in_flight),
            player_calls: Cache::new(PLAYERS_RATED),
            streams: Arc::new(Semaphore::new(limits.streams)),
            player_streams: Mutex::default(),
            limits,
            open_streams,
            overload,
        }
    }

    /// For a limit of the whole replica, which the caller may have done nothing to reach.
    fn turn_away(&self, what: &'static str) -> Error {
        self.overload.note(what);
        Error::too_many(what)
    }

    pub fn start_call(&self) -> Result<SemaphorePermit<'_>, Error> {
        self.calls
            .try_acquire()
            .map_err(|_| self.turn_away("calls in flight on this replica"))
    }

    /// From its headers on, so that a player cannot hold many calls back and then release them together.
    pub fn start_players_call(&self, player: &PlayerId) -> Result<OwnedSemaphorePermit, Error> {
        let rate = self.limits.calls_per_player;
        let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        let calls = self.player_calls.get_or_insert_with(player, || {
            Ok::<_, Error>(Arc::new(PlayerCalls {
                rate: RateLimiter::direct(quota),
                in_flight: Arc::new(Semaphore::new(CALLS_IN_FLIGHT_A_PLAYER)),
            }))
        })?;
        calls.rate.check().map_err(|denied| Error::LimitReached {
            what: "calls a second from this player",
            retry_after: denied.wait_time_from(calls.rate.clock().now()),
        })?;
        let permit = calls.in_flight.clone().try_acquire_owned();
        permit.map_err(|_| Error::too_many("calls in flight from this player"))
    }

    pub fn open_stream(
        self: &Arc<Self>,
        peer: &Peer,
        player: Option<&PlayerId>,
    ) -> Result<StreamPermit, Error> {
        let take = |from: &Arc<Semaphore>| from.clone().try_acquire_owned();
        let _permits = [
            take(&peer.streams).map_err(|_| Error::too_many("streams on this connection"))?,
            take(&self.streams).map_err(|_| self.turn_away("streams on this replica"))?,
        ];
        if let Some(player) = player {
            let mut players = self.player_streams.lock();
            let open = players.entry(player.clone()).or_default();
            if *open >= self.limits.streams_per_player {
                return Err(Error::too_many("streams for this player"));
            }
            *open += 1;
        }
        self.open_streams.inc();
        Ok(StreamPermit {
            limiter: self.clone(),
            player: player.cloned(),
            _permits,
        })
    }
}

pub(super) struct StreamPermit {
    limiter: Arc<Limiter>,
    player: Option<PlayerId>,
    _permits: [OwnedSemaphorePermit; 2],
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        self.limiter.open_streams.dec();
        let Some(player) = &self.player else { return };
        let mut players = self.limiter.player_streams.lock();
        match players.get_mut(player) {
            Some(open @ 2..) => *open -= 1,
            _ => _ = players.remove(player),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_not_retired_while_it_serves_other_calls() {
        let limits = Limits {
            request_bytes: 1,
            calls_in_flight: 1,
            calls_per_player: NonZeroU32::MIN,
            streams: 1,
            streams_per_connection: 1,
            streams_per_player: 1,
        };
        let peer = Peer::new(&limits, false, Default::default(), Default::default());
        for has_served in [true, true, false] {
            tokio::time::sleep(RECENT_SUCCESS).await;
            has_served.then(|| peer.note_success());
            peer.retire_unless_useful();
            assert_eq!(peer.closing.is_cancelled(), !has_served);
        }
    }
}
