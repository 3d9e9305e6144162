//! What one player may use on a replica, across all their tokens and connections. Their bulk reads are
//! counted apart from their other calls, so that reading never costs them a move.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body::Frame;
use http_body_util::BodyExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::body::Body;

use super::error::Error;
use crate::room::{Room, Taken};
use crate::runtime::Account;

/// A read's cost is known only afterwards. This bounds how far their reads can run past their credit.
const BULK_READS_AT_ONCE: usize = 4;
const CALLS_BEFORE_A_BURST: usize = 8;
/// Or all that were refused would come back for each call that there is credit for.
const SHORTEST_RETRY: Duration = Duration::from_millis(250);
const MOST_UNREAD_BYTES: usize = 16 << 20;
/// In place of that, while all players together have left too much unread.
const FEW_UNREAD_BYTES: usize = 256 << 10;
/// What HTTP/2 keeps beside a message.
const BYTES_A_MESSAGE: usize = 1024;

/// The sizes of one player's limits.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub calls_a_second: NonZeroU32,
    /// Of bulk reads, and again of other calls.
    pub calls_in_flight: usize,
    pub streams: usize,
    pub followed_games: usize,
}

pub(super) struct PlayerLimits {
    pub reading: Account,
    pub streams: Arc<Room>,
    pub followed_games: Arc<Room>,
    playing: Account,
    calls_in_flight: Arc<Room>,
    bulk_reads_in_flight: Arc<Room>,
    bulk_reads_at_work: Arc<Semaphore>,
    unread_bytes: Arc<Room>,
    everyones_unread_bytes: Arc<Room>,
}

impl PlayerLimits {
    pub fn new(quota: Quota, everyones_unread_bytes: Arc<Room>) -> PlayerLimits {
        PlayerLimits {
            reading: Account::new(quota.calls_a_second),
            streams: Room::new(quota.streams),
            followed_games: Room::new(quota.followed_games),
            calls_in_flight: Room::new(quota.calls_in_flight),
            playing: Account::new(quota.calls_a_second),
            bulk_reads_in_flight: Room::new(quota.calls_in_flight),
            bulk_reads_at_work: Arc::new(Semaphore::new(BULK_READS_AT_ONCE)),
            unread_bytes: Room::new(MOST_UNREAD_BYTES),
            everyones_unread_bytes,
        }
    }

    /// Whether new ones would be the same, given that no call is in flight.
    pub fn are_unused(&self) -> bool {
        let is_paid = self.reading.owed().is_zero() && self.playing.owed().is_zero();
        is_paid && self.streams.used() == 0 && self.unread_bytes.used() == 0
    }

    /// From its headers on, so that a player cannot hold many calls back and then release them together.
    pub fn start_call(&self, is_bulk_read: bool) -> Result<Taken, Error> {
        let is_short_of_room =
            self.everyones_unread_bytes.is_full() && self.unread_bytes.used() > FEW_UNREAD_BYTES;
        if self.unread_bytes.is_full() || is_short_of_room {
            return Err(Error::too_many("answers that this player has not read"));
        }
        let in_flight = if is_bulk_read {
            &self.bulk_reads_in_flight
        } else {
            charge_call(&self.playing, "calls a second from this player")?;
            &self.calls_in_flight
        };
        let taken = in_flight.take(1);
        taken.ok_or_else(|| Error::too_many("calls in flight from this player"))
    }

    /// Then their calls wait in the lane, so that they cannot all come ahead of another's move.
    pub fn is_in_a_burst(&self) -> bool {
        self.calls_in_flight.used() > CALLS_BEFORE_A_BURST
    }

    pub async fn start_bulk_read(&self) -> Result<OwnedSemaphorePermit, Error> {
        let permit = self.bulk_reads_at_work.clone().acquire_owned().await;
        if self.unread_bytes.is_crowded() {
            return Err(Error::too_many("answers that this player has not read"));
        }
        if self.everyones_unread_bytes.is_full() {
            return Err(Error::too_many("unread answers on this replica"));
        }
        charge_call(&self.reading, "games and events read by this player")?;
        permit.map_err(|_| Error::SHUTTING_DOWN)
    }

    /// For a message, until it has been written to the socket.
    pub fn count_as_unread(&self, bytes: usize) -> [Taken; 2] {
        [&self.unread_bytes, &self.everyones_unread_bytes]
            .map(|room| room.overfill(bytes + BYTES_A_MESSAGE))
    }

    pub fn count_until_read(self: Arc<Self>, answer: Body) -> Body {
        let count = move |bytes: Bytes| {
            let _taken = self.count_as_unread(bytes.len());
            Bytes::from_owner(Unread { bytes, _taken })
        };
        Body::new(answer.map_frame(move |frame: Frame<Bytes>| frame.map_data(&count)))
    }
}

fn charge_call(account: &Account, what: &'static str) -> Result<(), Error> {
    let charged = account.charge_call();
    charged.map_err(|wait| Error::LimitReached {
        what,
        retry_after: wait.max(SHORTEST_RETRY),
    })
}

struct Unread {
    bytes: Bytes,
    _taken: [Taken; 2],
}

impl AsRef<[u8]> for Unread {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn while_too_much_is_unread_only_those_who_read_their_answers_play_on() {
        let quota = Quota {
            calls_a_second: NonZeroU32::MAX,
            calls_in_flight: 1,
            streams: 1,
            followed_games: 1,
        };
        let everyones = Room::new(FEW_UNREAD_BYTES);
        let [deaf, other] = [(); 2].map(|()| Arc::new(PlayerLimits::new(quota, everyones.clone())));
        let answer = Body::new("x".repeat(FEW_UNREAD_BYTES));
        let unread = deaf.clone().count_until_read(answer).frame().await;
        assert!(deaf.start_call(false).is_err() && other.start_call(false).is_ok());
        assert!(other.start_bulk_read().await.is_err());
        drop(unread);
        assert!(deaf.start_call(false).is_ok() && other.start_bulk_read().await.is_ok());
    }
}
